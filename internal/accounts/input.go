package accounts

import (
	"net/mail"
	"net/url"
	"strings"
	"unicode"

	"github.com/agora/agora/internal/fault"
)

const (
	maxEmailLength = 254
	maxNextLength  = 1000
	defaultNext    = "/dashboard"
)

// TidyEmail returns the one spelling of an address that names its account.
func TidyEmail(typed string) (string, error) {
	parsed, err := mail.ParseAddress(strings.TrimFunc(typed, isInvisible))
	if err == nil {
		email := strings.Map(lower, parsed.Address)
		// An address that needed quotes does not parse again without them.
		if again, err := mail.ParseAddress(email); err == nil && again.Address == email &&
			len(email) <= maxEmailLength && !strings.ContainsFunc(email, isInvisible) {
			return email, nil
		}
	}
	return "", fault.Field("email", "must be one address such as name@example.com, of at most %d bytes", maxEmailLength)
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }

// lower leaves the few letters that would turn into ASCII, such as the Kelvin sign, so that no address becomes another's.
func lower(r rune) rune {
	if small := unicode.ToLower(r); (small > unicode.MaxASCII) == (r > unicode.MaxASCII) {
		return small
	}
	return r
}

// LocalPath returns next if every browser reads it as a path on this site, and otherwise the dashboard's.
func LocalPath(next string) string {
	unsafe := func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }
	u, err := url.Parse(next)
	if err != nil || len(next) > maxNextLength || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") ||
		strings.Contains(u.Path, "//") || strings.ContainsFunc(next, unsafe) {
		return defaultNext
	}
	return next
}
