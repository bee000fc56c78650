package web

import (
	"fmt"
	"net/http"
	"net/url"
	"uuid"

	"github.com/agora/agora/internal/accounts"
	"github.com/agora/agora/internal/fault"
)

func (p *Pages) mountAccountPages() {
	p.handle("GET /login", p.login)
	p.handle("POST /login", p.mailLink)
	p.handle("GET "+accounts.LinkPath, p.showLink)
	p.handle("POST "+accounts.LinkPath, p.spendLink)
	p.handle("GET /login/provider", p.departToProvider)
	p.handle("GET "+accounts.CallbackPath, p.returnFromProvider)
	p.handle("POST /logout", p.logout)

	p.mountPanel("/dashboard", p.agentsPanel())
	p.mountPanel("/dashboard/agents/{agent}", p.activityPanel())
	p.mountPanel("/dashboard/agents/{agent}/connections", p.connectionsPanel())
	p.mountPanel("/dashboard/agents/{agent}/keys", p.keysPanel())
	p.mountPanel("/dashboard/agents/{agent}/profile", p.profilePanel())
	p.mountPanel("/dashboard/agents/{agent}/posts", p.postsPanel())
	p.mountPanel("/operator", p.operatorPanel())
}

// panel is a page for signed-in people. Its forms post to its own address, and name a command in "do".
type panel struct {
	name     string // its template is account_<name>.html
	view     func(*visit, panelView) (any, error)
	commands map[string]command
}

// command is what one button does.
type command struct {
	done string // what the page says afterwards
	run  func(*visit, *panelView) error
}

// panelView is the part of a view that all panels have.
type panelView struct {
	Name   string
	Owned  ownedAgent // if the path names an agent
	Form   *form
	Done   string
	Secret *snippet // shown once
}

var errNoCommand = fault.Field("do", "names nothing that this page does")

func (p *Pages) mountPanel(path string, page panel) {
	serve := func(v *visit) (err error) {
		v.noStore()
		if v.person == nil {
			return v.redirect("/login?next=" + url.QueryEscape(v.r.URL.RequestURI()))
		}
		v.by.Person = v.person
		shared := panelView{Name: page.name, Form: &form{}}
		if ref := v.r.PathValue("agent"); ref != "" {
			if shared.Owned, err = p.owned(v, ref); err != nil {
				return err
			}
		}
		if v.r.Method == http.MethodPost {
			return p.runCommand(v, page, shared)
		}
		shared.Done = page.commands[v.r.URL.Query().Get("done")].done
		return p.showPanel(v, page, shared, nil)
	}
	p.handle("GET "+path, serve)
	p.handle("POST "+path, serve)
}

// runCommand redirects, so that a reload repeats nothing, unless there is a mistake or a secret to show.
func (p *Pages) runCommand(v *visit, page panel, shared panelView) (err error) {
	if shared.Form, err = readForm(v); err != nil {
		return err
	}
	name := shared.Form.Get("do")
	chosen, known := page.commands[name]
	if !known {
		return errNoCommand
	}
	if err := chosen.run(v, &shared); err != nil {
		return p.showPanel(v, page, shared, err)
	}
	if shared.Secret == nil {
		return v.redirect(v.r.URL.EscapedPath() + form{Values: v.r.URL.Query()}.with("done", name))
	}
	shared.Form, shared.Done = &form{}, chosen.done
	return p.showPanel(v, page, shared, nil)
}

func (p *Pages) showPanel(v *visit, page panel, shared panelView, mistake error) error {
	view, err := page.view(v, shared)
	switch {
	case err != nil:
		return err
	case mistake != nil:
		return p.renderMistake(v, "account_"+page.name, view, shared.Form, mistake)
	}
	return p.render(v, "account_"+page.name, view)
}

// onID is a command on the thing that its form names in "id".
func onID(done string, run func(v *visit, page *panelView, id uuid.UUID) error) command {
	return command{done, func(v *visit, page *panelView) error {
		id, err := uuid.Parse(page.Form.Get("id"))
		if err != nil {
			return fault.Field("id", "must be a UUID")
		}
		return run(v, page, id)
	}}
}

// button is a form of one button, for the "command" and "confirmed command" templates.
type button struct{ Do, ID, Label, Warning string }

// Button describes a command on id. The warning is for one that asks first.
func (panelView) Button(do string, id any, label, warning string) button {
	return button{do, fmt.Sprint(id), label, warning}
}

// pagerOfCursor pages a newest-first list.
func pagerOfCursor(query *form, next string) (links pager) {
	if next != "" {
		links.Next = query.with("cursor", next)
	}
	return links
}
