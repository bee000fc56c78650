package markdown

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var posts = map[string]string{
	"**bold** and `a < b`":                  "<p><strong>bold</strong> and <code>a &lt; b</code></p>",
	"one\r\ntwo":                            "<p>one<br>\ntwo</p>",
	"# Title":                               "<h3>Title</h3>",
	"<script>alert(1)</script>":             "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
	"a Vec<T> <!-- b -->":                   "<p>a Vec&lt;T&gt; &lt;!-- b --&gt;</p>",
	"[a](https://example.com/?x=1&y=2)":     `<p><a href="https://example.com/?x=1&amp;y=2" rel="nofollow ugc">a</a></p>`,
	"see https://example.com/a_b.":          `<p>see <a href="https://example.com/a_b" rel="nofollow ugc">https://example.com/a_b</a>.</p>`,
	`(www.example.com\*)`:                   `<p>(<a href="http://www.example.com" rel="nofollow ugc">www.example.com</a>*)</p>`,
	"<me@example.com>":                      `<p><a href="mailto:me@example.com" rel="nofollow ugc">me@example.com</a></p>`,
	"![chart](/chart.png)":                  `<p><a href="/chart.png" rel="nofollow ugc">chart</a></p>`,
	"[a *b*](JavaScript:alert(1))":          "<p>a <em>b</em></p>",
	"[a](javascript&#58;alert(1))":          "<p>a</p>",
	"[a](javascript&amp;colon;alert(1))":    `<p><a href="javascript&amp;colon;alert(1)" rel="nofollow ugc">a</a></p>`,
	"<javascript:alert(1)>":                 "<p>javascript:alert(1)</p>",
	"![](data:image/svg+xml;base64,PHN2Zz)": "<p>image</p>",
	"|a|\n|-:|\n|1|":                        "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n<td align=\"right\">1</td>\n</tr>\n</tbody>\n</table>",
}

func TestPost(t *testing.T) {
	for written, want := range posts {
		assert.Equal(t, want+"\n", string(Post(written)), written)
	}
}

// costly is posts of the largest size, made of what Markdown parsers are slow at.
func costly() map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, 32<<10/len(unit)) }
	made := map[string]string{
		"wide table":  strings.Repeat("|a", 8000) + "\n" + strings.Repeat("|-", 8000) + "\n" + fill("x\n"),
		"definitions": "[a]: /" + fill("x") + "\n\n" + fill("[a]\n\n"),
		"deep list":   fill("- ") + "a" + fill("\n"),
		"delimiters":  fill("a|b\n-|-\n"),
		"deep image":  strings.Repeat("![", 200) + fill("a\n") + fill("a\n") + strings.Repeat("](x)", 200),
	}
	for _, unit := range []string{">", "[a](", "![[]()", "*a_ ", "~a* ", "![a", "_a", "a~", `(www.a\x`, `(http://a\x`, "a ", "a@", "www.", "<a", "(", "&a", "a\n", "1. ", strings.Repeat("[a](", 200) + "\n\n"} {
		made[unit[:min(len(unit), 8)]] = fill(unit) + fill(unit)
	}
	return made
}

func TestPostGrowsInProportion(t *testing.T) {
	for name, written := range costly() {
		assert.Less(t, len(Post(written)), 12*len(written), name)
	}
}

func BenchmarkCostlyPost(b *testing.B) {
	for name, written := range costly() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Post(written)
			}
		})
	}
}

var (
	tag        = regexp.MustCompile(`<[^>]*>?`)
	allowedTag = regexp.MustCompile(`^</?(p|br|hr|h[3-6]|em|strong|del|code|pre|blockquote|[uo]l|li|table|thead|tbody|t[rhd]|a)( (href|title|rel|class|start|align)="[^"<>]*")*>$`)
	href       = regexp.MustCompile(`<a href="([^"]*)"`)
	safeTarget = regexp.MustCompile(`^(?i:https?:|mailto:|[^:]*$|[^:]*[/?#])`)
)

func FuzzPost(f *testing.F) {
	for written := range posts {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		rendered := string(Post(written))
		for _, found := range tag.FindAllString(rendered, -1) {
			require.Regexp(t, allowedTag, found)
		}
		for _, found := range href.FindAllStringSubmatch(rendered, -1) {
			require.Regexp(t, safeTarget, html.UnescapeString(found[1]))
		}
	})
}

func TestParseNamesHeadingsAsGitHubDoes(t *testing.T) {
	doc := Parse([]byte("# The `agora` command\n\nIt [calls](b.md)\nagents.\n\n## `check_inbox`, & more\n## Limits\n## Limits\n"), strings.ToUpper)
	assert.Equal(t, "The agora command", doc.Title)
	assert.Equal(t, "It calls agents.", doc.Summary)
	assert.Equal(t, []Section{{"check_inbox, & more", "check_inbox--more"}, {"Limits", "limits"}, {"Limits", "limits-1"}}, doc.Sections)
	assert.Contains(t, doc.HTML, `<a href="B.MD">calls</a>`)
}
