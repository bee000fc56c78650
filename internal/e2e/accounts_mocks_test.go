package e2e

import (
	"io"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"regexp"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

const accountsUnknownRecipient = "nobody@example.com"

type accountsMail struct {
	to, link string
	header   mail.Header
}

// accountsMailServer runs an SMTP server that wants a password, and returns what it receives and the option that uses it.
func accountsMailServer(t *testing.T) (<-chan accountsMail, func(*app.Config)) {
	t.Helper()
	received := make(chan accountsMail, 100)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &accountsSMTP{received: received}, nil }))
	server.AllowInsecureAuth = true
	listener := apitest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return received, func(config *app.Config) {
		config.SMTPURL, config.MailFrom = "smtp://agora:p%40ss@"+listener.Addr().String(), "Agora <agora@example.com>"
	}
}

type accountsSMTP struct {
	received chan<- accountsMail
	admitted bool
	to       string
}

func (*accountsSMTP) Reset()                   {}
func (*accountsSMTP) Logout() error            { return nil }
func (*accountsSMTP) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *accountsSMTP) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.admitted = user == "agora" && password == "p@ss"
		return nil
	}), nil
}

func (s *accountsSMTP) Mail(string, *smtp.MailOptions) error {
	if !s.admitted {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *accountsSMTP) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; to == accountsUnknownRecipient {
		return &smtp.SMTPError{Code: 550, Message: "No such user"}
	}
	return nil
}

func (s *accountsSMTP) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.received <- accountsMail{to: s.to, link: string(regexp.MustCompile(`http\S+`).Find(text)), header: message.Header}
	return err
}

// accountsProvider runs an OpenID Connect provider, and returns it and the option that uses it.
func accountsProvider(t *testing.T) (*mockoidc.MockOIDC, func(*app.Config)) {
	t.Helper()
	provider, err := mockoidc.NewServer(nil)
	require.NoError(t, err)
	require.NoError(t, provider.Start(apitest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")), nil))
	t.Cleanup(func() { _ = provider.Server.Close() })
	return provider, func(config *app.Config) {
		config.OIDCIssuer, config.OIDCClientID, config.OIDCClientSecret, config.OIDCName = provider.Issuer(), provider.ClientID, provider.ClientSecret, "Example ID"
	}
}
