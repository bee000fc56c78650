package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
)

const (
	mailTimeout = 15 * time.Second

	linkMessage = `Open this link to sign in to Agora:

%s

It works once, for %.0f minutes. If you did not ask for it, ignore this message.
`
)

// The message leaves out what was given, which can hold a password.
var errSMTPURL = errors.New("--smtp-url must look like smtp://user:password@host:587 or smtps://user:password@host:465, with the user and password percent-encoded")

// Mailer sends mail through one SMTP server.
type Mailer struct {
	client *mail.Client
	from   *netmail.Address
}

// NewMailer reads the mail settings. It makes no connection.
func NewMailer(smtpURL, from string) (*Mailer, error) {
	sender, err := netmail.ParseAddress(strings.TrimSpace(from))
	if err != nil {
		return nil, errors.New(`--smtp-url needs --mail-from, such as "Agora <agora@example.com>"`)
	}
	u, err := url.Parse(strings.TrimSpace(smtpURL))
	if err != nil {
		return nil, errSMTPURL
	}
	port, err := strconv.Atoi(cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]))
	if err != nil {
		return nil, errSMTPURL
	}
	options := []mail.Option{mail.WithPort(port), mail.WithTimeout(mailTimeout)}
	auth := mail.SMTPAuthAutoDiscover
	// A link is a credential, so STARTTLS is required unless the mail stays on this machine or the URL waives it.
	switch tls := u.Query().Get("tls"); {
	case u.Scheme == "smtps" && tls == "":
		options = append(options, mail.WithSSL())
	case u.Scheme != "smtp" || tls != "" && tls != "off":
		return nil, errSMTPURL
	case tls == "off" || isLoopback(u.Hostname()):
		options, auth = append(options, mail.WithTLSPolicy(mail.NoTLS)), mail.SMTPAuthPlainNoEnc
	}
	if password, ok := u.User.Password(); ok {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(u.User.Username()), mail.WithPassword(password))
	}
	client, err := mail.NewClient(u.Hostname(), options...)
	if err != nil {
		return nil, errSMTPURL
	}
	return &Mailer{client: client, from: sender}, nil
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}

func (m *Mailer) sendLink(ctx context.Context, to, link string) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(m.from)
	message.ToMailAddress(&netmail.Address{Address: to})
	message.Subject("Sign in to Agora")
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(mail.TypeTextPlain, fmt.Sprintf(linkMessage, link, linkLifetime.Minutes()))
	return m.client.DialAndSendWithContext(ctx, message)
}
