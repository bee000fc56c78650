package validate

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

const hidden = "…"

var (
	// Keys, tokens and invite codes are long, mix digits with letters, or carry a prefix.
	plainName = regexp.MustCompile(`^(?:[$.]?[A-Za-z][A-Za-z_.-]{0,29}\d{0,2}|\d{0,7})$`)
	keyPrefix = regexp.MustCompile(`(?i)oag_|inv_`)
	plainHost = regexp.MustCompile(`^[A-Za-z0-9.:\[\]-]{0,100}$`)
)

// showName hides a name from the traffic, such as a field or a path segment, unless it is plainly no credential.
func showName(name string) string {
	if !plainName.MatchString(name) || keyPrefix.MatchString(name) {
		return hidden
	}
	return strings.Clone(name)
}

// showPointer needs none of a JSON pointer's escapes, since showName hides what would take them.
func showPointer(path []string) string {
	const deepest = 32
	var pointer strings.Builder
	for _, name := range path[:min(len(path), deepest)] {
		pointer.WriteString("/" + showName(name))
	}
	return pointer.String()
}

func showPath(path string) string {
	return showPointer(strings.Split(strings.TrimPrefix(path, "/"), "/"))
}

func showHost(u *url.URL) string {
	if !plainHost.MatchString(u.Host) {
		return hidden
	}
	return strings.Clone(u.Host)
}

// Printable replaces whatever a terminal would act on.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
