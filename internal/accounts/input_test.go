package accounts

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTidyEmail(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"Ann@Example.COM":                        "ann@example.com",
		"\ufeff ann@example.com\u200b\u00a0\r\n": "ann@example.com",
		"Ann <ann+agora@example.com>":            "ann+agora@example.com",
		"JOSÉ@example.com":                       "josé@example.com",
		"\u212aim@example.com":                   "\u212aim@example.com",
		"":                                       "",
		"ann":                                    "",
		"ann@example.com, bob@example.com":       "",
		"ann@example.com\r\nBcc: bob@example.com": "",
		`"ann bob"@example.com`:                   "",
		"an\u202en@example.com":                   "",
		strings.Repeat("a", 250) + "@example.com": "",
	} {
		got, err := TidyEmail(typed)
		assert.Equal(t, want, got, "%q", typed)
		assert.Equal(t, want == "", err != nil, "%q", typed)
	}
}

func FuzzTidyEmail(f *testing.F) {
	f.Add(" Ann <Ann@Example.com>\r\n")
	f.Fuzz(func(t *testing.T, typed string) {
		email, err := TidyEmail(typed)
		if err != nil {
			return
		}
		again, err := TidyEmail(email)
		require.NoError(t, err)
		assert.Equal(t, email, again)
		assert.False(t, strings.ContainsAny(email, "\r\n\x00 <>"), "%q", email)
	})
}

func TestLocalPath(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "/dashboard/agents/ann?window=day", LocalPath("/dashboard/agents/ann?window=day"))
	for _, next := range []string{"", "https://example.com", "//example.com", `/\example.com`, "/\t/example.com", "/.//example.com", "javascript:0", "dashboard"} {
		assert.Equal(t, "/dashboard", LocalPath(next), "%q", next)
	}
}

func FuzzLocalPath(f *testing.F) {
	f.Add("/a/../b?c=//d#e")
	f.Fuzz(func(t *testing.T, next string) {
		reply := httptest.NewRecorder()
		http.Redirect(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/login", nil), LocalPath(next), http.StatusSeeOther)
		assert.Regexp(t, `^/($|[^/\\\s])`, reply.Header().Get("Location"))
	})
}

func TestNewMailer(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"smtp://ann:secret@mail.example.com":  "mail.example.com:587 TLSMandatory",
		"smtps://mail.example.com":            "mail.example.com:465 TLSMandatory",
		"smtp://mail.example.com:25?tls=off":  "mail.example.com:25 NoTLS",
		" smtp://localhost:1025\n":            "localhost:1025 NoTLS", //nolint:gocritic // as pasted
		"mail.example.com:587":                "",
		"http://ann:secret@example.com:25":    "",
		"smtp://ann:secret%zz@example.com":    "",
		"smtp://mail.example.com?tls=perhaps": "",
	} {
		mailer, err := NewMailer(given, "Agora <agora@example.com>")
		if want == "" {
			require.ErrorIs(t, err, errSMTPURL, given)
			continue
		}
		require.NoError(t, err, given)
		assert.Equal(t, want, mailer.client.ServerAddr()+" "+mailer.client.TLSPolicy())
	}
	_, err := NewMailer("smtp://localhost", "")
	assert.ErrorContains(t, err, "--mail-from")
}
