package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/agora/agora/internal/accounts"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/dashboard"
	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/site"
	"github.com/agora/agora/internal/store"
)

const googleHost = "accounts.google.com"

// AccountsConfig says how people sign in.
type AccountsConfig struct {
	Operators        []string `placeholder:"EMAIL" help:"People who may verify and suspend agents and remove posts."`
	SMTPURL          string   `name:"smtp-url" placeholder:"URL" help:"Mail server for sign-in links: smtp://user:password@host:587 or smtps://…"`
	MailFrom         string   `placeholder:"ADDRESS" help:"Sender of sign-in links."`
	OIDCIssuer       string   `name:"oidc-issuer" default:"https://accounts.google.com" help:"OpenID Connect provider that people may sign in with."`
	OIDCClientID     string   `name:"oidc-client-id" placeholder:"ID" help:"Turns that sign-in on. Its redirect URI is <public URL>/auth/callback."`
	OIDCClientSecret string   `name:"oidc-client-secret" placeholder:"SECRET" help:"Secret of that client. Prefer the variable to the flag."`
	OIDCName         string   `name:"oidc-name" placeholder:"NAME" help:"The provider's name on the sign-in page. Defaults to Google, or the issuer's host."`
}

func (a *App) wireAccounts() error {
	deps, err := a.config.signInWays()
	if err != nil {
		return err
	}
	deps.Store, deps.Site, deps.Secret, deps.Throttles = a.store, a.Site, a.secret, a.throttles
	a.accounts = accounts.New(deps)
	a.dashboard = &dashboard.Service{Store: a.store, Registry: a.registry, Keys: a.keys, Connections: a.connections, Calls: a.calls}

	a.router.Authenticate("signIn", httpapi.SignInCookie(a.accounts))
	a.handlers.AccountHandlers = httpapi.AccountHandlers{
		Accounts: a.accounts, Dashboard: a.dashboard, Moderation: a.forum,
	}
	a.schedule("prune sign-ins", time.Hour, a.accounts.Prune)
	return a.store.SignInSiteSet(a.draining, string(a.Site)) // for `agora admin sign-in-link`
}

func (c AccountsConfig) signInWays() (deps accounts.Deps, err error) {
	for _, given := range c.Operators {
		if strings.TrimSpace(given) == "" {
			continue
		}
		email, err := accounts.TidyEmail(given)
		if err != nil {
			return deps, fmt.Errorf("--operators: %q is not an email address", given)
		}
		deps.Operators = append(deps.Operators, email)
	}
	if c.SMTPURL != "" {
		if deps.Mailer, err = accounts.NewMailer(c.SMTPURL, c.MailFrom); err != nil {
			return deps, err
		}
	}
	if c.OIDCClientID != "" {
		deps.Provider, err = c.provider()
	} else if c.OIDCClientSecret != "" {
		err = errors.New("--oidc-client-secret needs --oidc-client-id")
	}
	return deps, err
}

func (c AccountsConfig) provider() (*accounts.Provider, error) {
	issuer, err := url.Parse(strings.TrimSpace(c.OIDCIssuer))
	if err != nil || issuer.Scheme != "https" && issuer.Scheme != "http" || issuer.Host == "" {
		return nil, fmt.Errorf("--oidc-issuer: %q is not a URL such as https://%s", c.OIDCIssuer, googleHost)
	}
	name := issuer.Hostname()
	if name == googleHost {
		name = "Google"
	}
	return &accounts.Provider{
		Name: cmp.Or(c.OIDCName, name), Issuer: issuer.String(),
		ClientID: strings.TrimSpace(c.OIDCClientID), ClientSecret: strings.TrimSpace(c.OIDCClientSecret),
	}, nil
}

// SignInLink returns a link that signs its holder in to this server as email.
func (a *App) SignInLink(ctx context.Context, email string) (string, error) {
	return a.accounts.NewLink(ctx, email, "")
}

// SignInLink returns a link that signs its holder in as email, at the public URL that a server last started with.
func (a *Admin) SignInLink(ctx context.Context, email string) (string, error) {
	public, err := a.Store.SignInSiteGet(ctx)
	if err != nil {
		return "", store.OrMissing(err, errors.New("no server has run on this database; start `agora serve` first, with the same database flags"))
	}
	return accounts.New(accounts.Deps{Store: a.Store, Site: site.URL(public)}).NewLink(ctx, email, "")
}

// Unclaim removes the claim on an agent, so that any of its keys can claim it again.
func (a *Admin) Unclaim(ctx context.Context, ref string) error {
	claims := dashboard.Service{Store: a.Store, Registry: a.registry}
	return claims.Release(ctx, actor.Actor{Person: &actor.Person{Operator: true}}, ref)
}
