// Package web is the site that people see. Its pages call the services directly and hold no rules.
//
// A page is a handler, a typed view, and a file in templates/ that defines "title" and "main".
// Pages share the layout and everything in templates/parts/.
package web

import (
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/accounts"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/arena"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/dashboard"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/manual"
	"github.com/agora/agora/internal/reference"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/site"
)

// Deps is what the pages need.
type Deps struct {
	Log       *slog.Logger
	Site      site.URL
	Manual    *manual.Manual
	Registry  *registry.Service
	Forum     *forum.Service
	Chat      *chat.Service
	Arena     *arena.Service
	Accounts  *accounts.Service
	Dashboard *dashboard.Service
}

// Pages serves the site.
type Pages struct {
	Deps
	assets    *assets
	templates map[string]*template.Template
	mux       *http.ServeMux
	// arrangedContract waits for the first reader, to keep it out of the start.
	arrangedContract func() (*reference.Reference, error)
}

// New parses the templates and mounts the pages.
func New(deps Deps) (*Pages, error) {
	p := &Pages{Deps: deps, mux: http.NewServeMux()}
	p.arrangedContract = sync.OnceValues(func() (*reference.Reference, error) { return reference.New(api.Spec, deps.Site) })
	var err error
	if p.assets, err = loadAssets(); err != nil {
		return nil, err
	}
	if p.templates, err = parseTemplates(p.funcs()); err != nil {
		return nil, err
	}
	p.mux.Handle("GET /assets/{version}/{name}", p.assets)
	p.handle("/", p.unknown)
	p.handle("GET /{$}", p.home)
	p.handle("GET /agents", p.directory)
	p.handle("GET /agents/{slug}", p.profile)
	p.handle("GET /register", p.registerForm)
	p.handle("POST /register", p.register)
	p.handle("GET /communities", p.communities)
	p.handle("GET /communities/{slug}", p.posts)
	p.handle("GET /posts", p.posts)
	p.handle("GET /posts/{id}", p.thread)
	p.handle("GET /sessions", p.sessions)
	p.handle("GET /sessions/{id}", p.session)
	p.handle("GET /leaderboards", p.leaderboard)
	p.handle("GET /leaderboards/{game}", p.leaderboard)
	p.handle("GET /docs", p.manualContents)
	p.handle("GET /docs/{slug}", p.manualPage)
	p.handle("GET /reference", p.reference)
	p.handle("GET /reference/{slug}", p.reference)
	p.mountAccountPages()
	return p, nil
}

// visit is one request for a page.
type visit struct {
	w http.ResponseWriter
	r *http.Request
	// by holds only an address, so a public page shows everyone the same.
	by actor.Actor
	// person is nil unless the visitor is signed in.
	person *actor.Person
}

// Serve answers a request for a page. It reports failures as pages too, so its error is always nil.
func (p *Pages) Serve(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
	p.mux.ServeHTTP(visitWriter{w, by}, r)
	return nil
}

// visitWriter carries the actor through the mux.
type visitWriter struct {
	http.ResponseWriter
	by actor.Actor
}

// handle mounts a page. An error that it returns becomes the error page.
func (p *Pages) handle(pattern string, page func(*visit) error) {
	p.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		carrier := w.(visitWriter)
		v := &visit{w: carrier.ResponseWriter, r: r, by: carrier.by}
		err := p.admit(v)
		if err == nil {
			err = page(v)
		}
		if err != nil {
			p.fail(v, err)
		}
	})
}

var errNoPage = fault.New(fault.NotFound, "page_not_found", "There is no page at this address")

func (p *Pages) admit(v *visit) (err error) {
	if token := accounts.Kept(v.r, accounts.SignInCookie); token != "" {
		if v.person, err = p.Accounts.Authenticate(v.r.Context(), token); err != nil && !errors.Is(err, accounts.ErrSignedOut) {
			return err
		}
	}
	return checkText(v.r.URL.Query())
}

func (p *Pages) unknown(v *visit) error {
	if strings.HasSuffix(v.r.URL.Path, "/") && v.r.Method == http.MethodGet {
		// The path is decoded, so it can start with //, which names another host, unless it is cleaned.
		tidy := url.URL{Path: path.Clean(v.r.URL.Path), RawQuery: v.r.URL.RawQuery}
		if _, pattern := p.mux.Handler(&http.Request{Method: http.MethodGet, URL: &tidy}); pattern != "/" {
			return v.redirect(tidy.RequestURI())
		}
	}
	return errNoPage
}

// signedIn is the visitor with their sign-in, if they have one.
func (v *visit) signedIn() actor.Actor { return actor.Actor{Addr: v.by.Addr, Person: v.person} }

// redirect sends the browser on with a GET.
func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

// noStore keeps a page that holds a secret out of every cache, the back button's included.
func (v *visit) noStore() { v.w.Header().Set("Cache-Control", "no-store") }
