// Package search folds text the same way for the index and for queries, whatever the database's locale.
package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Letters that carry their accent inside, so that Unicode does not decompose them.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// Fold removes case, accents and outer space.
func Fold(text string) string {
	decomposed := cases.Fold().String(norm.NFKD.String(strings.ToValidUTF8(text, " ")))
	return strings.TrimSpace(plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, decomposed)))
}

// Words folds texts to their words, with single spaces between, for the SQL function
// search_words. In scripts that use no spaces, each character is a word.
func Words(texts ...string) string {
	var b strings.Builder
	for _, r := range Fold(strings.Join(texts, " ")) {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			b.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			b.WriteRune(r)
		case !unicode.IsMark(r):
			b.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}
