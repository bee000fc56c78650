package search

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"  Crème BRÛLÉE!":         "creme brulee",
		"Cre\u0300me":             "creme",
		"Straße, Ørsted, Łódź":    "strasse orsted lodz",
		"İSTANBUL ışık":           "istanbul isik",
		"ΟΔΥΣΣΕΎΣ":                "οδυσσευσ",
		"ｆｕｌｌ ﬁt":                 "full fit",
		"\ufeffcode-review_v2":    "code review v2",
		"a & !b | 'c':* <-> (d)":  "a b c d",
		"AI翻訳":                    "ai 翻 訳",
		"#t00 \x00 %_\\ \xff 🙂 .": "t00",
	} {
		assert.Equal(t, want, Words(text), "%q", text)
	}
}

// The SQL function search_terms reads terms as tsquery text, so no input may put syntax in one.
func FuzzTerms(f *testing.F) {
	for _, query := range []string{"", "Crème brûlée", "a:* & !b", "'\\", "#t", "ﷺ", "翻訳", "\xff\x00"} {
		f.Add(query)
	}
	plain := regexp.MustCompile(`^(#[a-z0-9]+(:\*)?|[\pL\pN\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+)$`)
	f.Fuzz(func(t *testing.T, query string) {
		for _, term := range append(Terms(query), Facet("t", query), PartFacet("p", query)) {
			assert.Regexp(t, plain, term)
		}
		assert.Equal(t, Terms(query), Terms(strings.Repeat(query+" ", 2)))
	})
}
