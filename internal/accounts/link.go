package accounts

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

const (
	// LinkPath is the page that a sign-in link opens.
	LinkPath = "/login/confirm"

	linkLifetime = 15 * time.Minute
)

var (
	errSpentLink = fault.New(fault.Unauthorized, "invalid_link", "This sign-in link has been used or has expired").WithHint("Ask for a new one.")
	errNoMailer  = fault.New(fault.Conflict, "mail_not_configured", "This site sends no mail").
			WithHint("Its operator can print a link with `agora admin sign-in-link EMAIL`.")
	errMailFailed = fault.New(fault.Unavailable, "mail_failed", "The mail server did not take the message").
			WithHint("Check the address, or try again in a minute.")
)

// NewLink returns a link that signs its holder in as email, with no check of who asks.
func (s *Service) NewLink(ctx context.Context, email, next string) (string, error) {
	email, err := TidyEmail(email)
	if err != nil {
		return "", err
	}
	token := rand.Text()
	err = s.Store.SignInLinkCreate(ctx, db.SignInLinkCreateParams{TokenHash: hash(token), Email: email, NextPath: LocalPath(next), Lifetime: linkLifetime})
	return s.Site.Path(LinkPath + "?token=" + token), err
}

// MailLink sends a link to an address. It does the same whether or not the address has an account.
func (s *Service) MailLink(ctx context.Context, by actor.Actor, wanted api.SignInLinkRequest) error {
	email, err := TidyEmail(wanted.Email)
	if err != nil {
		return err
	}
	if s.Mailer == nil {
		return errNoMailer
	}
	if err := s.mailsFrom.Take(by.Network()); err != nil {
		return err
	}
	if err := s.mailsTo.Take(email); err != nil {
		return err
	}
	link, err := s.NewLink(ctx, email, wanted.Next)
	if err != nil {
		return err
	}
	if err := s.Mailer.sendLink(ctx, email, link); err != nil {
		return errMailFailed.WithCause(err)
	}
	return nil
}

// PeekLink returns the address that a link's token would sign in, and leaves it unspent.
func (s *Service) PeekLink(ctx context.Context, by actor.Actor, token string) (string, error) {
	if err := s.attempts.Take(by.Network()); err != nil {
		return "", err
	}
	email, err := s.Store.SignInLinkPeek(ctx, hash(token))
	return email, store.OrMissing(err, errSpentLink)
}

// SpendLink trades a link's token for a sign-in, once.
func (s *Service) SpendLink(ctx context.Context, by actor.Actor, token string) (in SignIn, err error) {
	if err := s.attempts.Take(by.Network()); err != nil {
		return in, err
	}
	err = s.Store.Tx(ctx, func(tx *store.Tx) error {
		link, err := tx.SignInLinkSpend(ctx, hash(token))
		if err != nil {
			return store.OrMissing(err, errSpentLink)
		}
		in, err = begin(ctx, tx.Queries, link.Email, link.NextPath)
		return err
	})
	return in, err
}
