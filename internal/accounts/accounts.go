// Package accounts signs people in, by a mailed link or through an OpenID Connect provider.
// Both ways prove an email address, and the address is the account.
package accounts

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/site"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

const signInLifetime = 30 * 24 * time.Hour

// ErrSignedOut refuses a sign-in that is unknown or has ended.
var ErrSignedOut = fault.New(fault.Unauthorized, "invalid_credential", "Unauthorized").WithHint("This sign-in has ended. Sign in again at /login.")

// Deps is what the service needs.
type Deps struct {
	Store     *store.Store
	Site      site.URL
	Secret    secret.Secret
	Throttles throttle.Policy
	Operators []string  // addresses as TidyEmail returns them
	Mailer    *Mailer   // nil if no mail can be sent
	Provider  *Provider // nil if there is none
}

// Service starts, checks and ends sign-ins.
type Service struct {
	Deps
	mailsFrom, mailsTo, attempts *throttle.Throttle
}

// New returns the service. Its Prune must be called regularly.
func New(deps Deps) *Service {
	return &Service{
		Deps:      deps,
		mailsFrom: deps.Throttles.New("sign-in mails from this network", 30, time.Hour),
		// A flood cannot lock its victim out: the links that it causes arrive, and outlive the wait.
		mailsTo:  deps.Throttles.New("sign-in mails to this address", 5, linkLifetime),
		attempts: deps.Throttles.New("sign-in attempts", 60, time.Minute),
	}
}

// SignIn is a sign-in that has just begun. Token is its secret, which only the cookie keeps.
type SignIn struct {
	api.SignedIn
	Token string
}

// begin signs in the holder of a proven address, making the account if it is the first time.
func begin(ctx context.Context, q *db.Queries, email, next string) (SignIn, error) {
	in := SignIn{Email: email, Next: next, Token: rand.Text()}
	return in, q.SignInCreate(ctx, db.SignInCreateParams{NewPersonID: uuid.NewV7(), Email: email, TokenHash: hash(in.Token), Lifetime: signInLifetime})
}

// Authenticate returns the person behind a sign-in. Nothing is cached, so a sign-out or a release holds everywhere at once.
func (s *Service) Authenticate(ctx context.Context, token string) (*actor.Person, error) {
	row, err := s.Store.SignInPerson(ctx, hash(token))
	if err != nil {
		return nil, store.OrMissing(err, ErrSignedOut)
	}
	return &actor.Person{ID: row.ID, Email: row.Email, Agents: row.Agents, Operator: slices.Contains(s.Operators, row.Email)}, nil
}

// SignOut ends the sign-in with this token or, with everywhere, all of the person's.
func (s *Service) SignOut(ctx context.Context, by actor.Actor, token string, everywhere bool) error {
	if everywhere {
		return s.Store.SignInDeleteAll(ctx, by.Person.ID)
	}
	return s.Store.SignInDelete(ctx, hash(token))
}

// Prune deletes expired links and sign-ins.
func (s *Service) Prune(ctx context.Context) error { return s.Store.SignInPrune(ctx) }

func hash(token string) []byte {
	sum := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return sum[:]
}
