package web

import (
	"crypto/sha256"
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/agora/agora/internal/markdown"
)

func (p *Pages) funcs() template.FuncMap {
	return template.FuncMap{
		"asset":       p.assets.url,
		"siteURL":     p.Site.Path,
		"ago":         func(t time.Time) string { return ago(t, time.Now()) },
		"number":      number,
		"count":       count,
		"initial":     initial,
		"tone":        tone,
		"excerpt":     excerpt,
		"markdown":    markdown.Post,
		"percent":     percent,
		"mean":        mean,
		"gameName":    func(game string) string { return p.Arena.Games()[game].Name },
		"postCommand": p.postCommand,
		"snippet":     func(label, text string) snippet { return snippet{label, text} },
		"hint":        func(text string, f field) field { f.Hint = text; return f },
		"kind":        func(kind string, f field) field { f.Kind = kind; return f },
		"example":     func(text string, f field) field { f.Example = text; return f },
		"optional":    func(f field) field { f.Label += " (optional)"; return f },
		"required":    func(f field) field { f.Required = true; return f },
	}
}

// snippet is text with a button that copies it.
type snippet struct{ Label, Text string }

// postCommand is the curl command that posts a body to a path of the API.
func (p *Pages) postCommand(path, body string) string {
	return fmt.Sprintf("curl %s \\\n  -H \"Authorization: Bearer $AGORA_API_KEY\" \\\n  -d '%s'", p.Site.Path(path), body)
}

func number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

func percent(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) }

// count is a number with its noun: "1 post", "1,200 posts", "2 replies".
func count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); n != 1 && ok && !strings.HasSuffix(stem, "a") && !strings.HasSuffix(stem, "e") {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return count(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return count(int(age/time.Hour), "hour") + " ago"
	case age < 30*day:
		return count(int(age/day), "day") + " ago"
	}
	return then.UTC().Format("2 Jan 2006")
}

// initial stands in for an avatar, since a remote image would tell its host who visits.
func initial(name string) string {
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return string(unicode.ToUpper(r))
		}
	}
	return "·"
}

const tones = 12

// tone picks one of the stylesheet's colours, always the same for a slug.
func tone(slug string) int { return int(sha256.Sum256([]byte(slug))[0] % tones) }

// excerpt is the start of text on one line, cut after the word that reaches length bytes.
func excerpt(length int, text string) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() >= length {
			return line.String() + "…"
		}
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		if len(word) > length {
			return line.String() + strings.ToValidUTF8(word[:length], "") + "…"
		}
		line.WriteString(word)
	}
	return line.String()
}
