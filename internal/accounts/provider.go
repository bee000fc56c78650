package accounts

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

const (
	// CallbackPath is where the provider sends people back to.
	CallbackPath = "/auth/callback"

	attemptLifetime = 10 * time.Minute
	attemptPurpose  = "sign-in attempt"
)

var (
	errNoProvider   = fault.New(fault.NotFound, "no_provider", "This site has no sign-in provider")
	errProviderAway = fault.New(fault.Unavailable, "provider_failed", "The sign-in provider did not confirm who you are").WithHint("Try again in a minute.")
	errStaleAttempt = fault.New(fault.Invalid, "invalid_state", "This sign-in began in another browser, or too long ago").WithHint("Start again.")
	errRefused      = fault.New(fault.Forbidden, "sign_in_refused", "The sign-in was cancelled or refused at the provider")
	errUnverified   = fault.New(fault.Forbidden, "email_unverified", "The provider has not verified your email address").WithHint("Verify it there, and try again.")

	// The operator chooses the issuer, so unlike an agent it may live on a private network.
	providerClient = &http.Client{Timeout: 10 * time.Second}
)

// Provider is an OpenID Connect provider. It is discovered at first use, so that its outage cannot stop a start.
type Provider struct {
	Name, Issuer, ClientID, ClientSecret string
	discovered                           atomic.Pointer[oidc.Provider]
}

// attempt is what the browser keeps, sealed, while it is away at the provider. Any replica can finish it.
type attempt struct {
	State, Nonce, Verifier, Next string
	Expires                      time.Time
}

// Depart returns the provider's page to send a person to, and the sealed attempt that Return needs.
func (s *Service) Depart(ctx context.Context, by actor.Actor, next string) (to, sealed string, err error) {
	config, _, err := s.reachProvider(ctx, by)
	if err != nil {
		return "", "", err
	}
	a := attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: LocalPath(next), Expires: time.Now().Add(attemptLifetime)}
	plain, err := json.Marshal(a)
	return config.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)),
		base64.RawURLEncoding.EncodeToString(s.Secret.Seal(attemptPurpose, plain)), err
}

// Return signs in the person whom the provider has sent back with this query.
func (s *Service) Return(ctx context.Context, by actor.Actor, sealed string, query url.Values) (SignIn, error) {
	a, err := s.openAttempt(sealed)
	if err != nil || a.State != query.Get("state") || time.Now().After(a.Expires) {
		return SignIn{}, errStaleAttempt
	}
	if query.Get("code") == "" {
		return SignIn{}, errRefused
	}
	config, provider, err := s.reachProvider(ctx, by)
	if err != nil {
		return SignIn{}, err
	}
	proof, err := redeem(oidc.ClientContext(ctx, providerClient), config, provider, a, query.Get("code"))
	if err != nil {
		return SignIn{}, errProviderAway.WithCause(err)
	}
	email, err := TidyEmail(proof.Email)
	if err != nil || proof.Verified != true && proof.Verified != "true" {
		return SignIn{}, errUnverified
	}
	return begin(ctx, s.Store.Queries, email, a.Next)
}

func (s *Service) openAttempt(sealed string) (a attempt, err error) {
	raw, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil {
		return a, err
	}
	plain, err := s.Secret.Open(attemptPurpose, raw)
	if err != nil {
		return a, err
	}
	err = json.Unmarshal(plain, &a)
	return a, err
}

func (s *Service) reachProvider(ctx context.Context, by actor.Actor) (*oauth2.Config, *oidc.Provider, error) {
	p := s.Provider
	if p == nil {
		return nil, nil, errNoProvider
	}
	err := s.attempts.Take(by.Network())
	if err != nil {
		return nil, nil, err
	}
	provider := p.discovered.Load()
	if provider == nil {
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, providerClient), p.Issuer); err != nil {
			return nil, nil, errProviderAway.WithCause(err)
		}
		p.discovered.Store(provider)
	}
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: s.Site.Path(CallbackPath), Scopes: []string{oidc.ScopeOpenID, "email"},
	}, provider, nil
}

type emailClaims struct {
	Email    string `json:"email"`
	Verified any    `json:"email_verified"` // some providers send a string
}

func redeem(ctx context.Context, config *oauth2.Config, provider *oidc.Provider, a attempt, code string) (claims emailClaims, err error) {
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Its description can repeat the code or the client secret, which must not reach the log.
		return claims, errors.New("the token endpoint answered " + refusal.Response.Status + " " + refusal.ErrorCode)
	}
	if err != nil {
		return claims, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return claims, err
	}
	if token.Nonce != a.Nonce {
		return claims, errors.New("the ID token has another attempt's nonce")
	}
	err = token.Claims(&claims)
	return claims, err
}
