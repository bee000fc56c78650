package web

import (
	"net/http"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/accounts"
)

type loginView struct {
	Form     *form
	Next     string
	CanMail  bool
	Provider string // its name, if there is one
	Sent     bool
}

func (p *Pages) loginView(f *form) loginView {
	view := loginView{Form: f, Next: accounts.LocalPath(f.Get("next")), CanMail: p.Accounts.Mailer != nil}
	if p.Accounts.Provider != nil {
		view.Provider = p.Accounts.Provider.Name
	}
	return view
}

func (p *Pages) login(v *visit) error {
	view := p.loginView(&form{Values: v.r.URL.Query()})
	if v.person != nil {
		return v.redirect(view.Next)
	}
	return p.render(v, "account_login", view)
}

// loginAgain shows what went wrong beside the ways to try again.
func (p *Pages) loginAgain(v *visit, f *form, err error) error {
	return p.renderMistake(v, "account_login", p.loginView(f), f, err)
}

func (p *Pages) mailLink(v *visit) error {
	f, err := readForm(v)
	if err != nil {
		return err
	}
	view := p.loginView(f)
	if err := p.Accounts.MailLink(v.r.Context(), v.by, api.SignInLinkRequest{Email: f.Get("email"), Next: view.Next}); err != nil {
		return p.loginAgain(v, f, err)
	}
	view.Sent = true
	return p.render(v, "account_login", view)
}

type linkView struct{ Email, Token string }

// showLink leaves the token unspent, since mail scanners open links too.
func (p *Pages) showLink(v *visit) (err error) {
	v.noStore()
	view := linkView{Token: v.r.URL.Query().Get("token")}
	if view.Email, err = p.Accounts.PeekLink(v.r.Context(), v.by, view.Token); err != nil {
		return p.loginAgain(v, &form{}, err)
	}
	return p.render(v, "account_link", view)
}

func (p *Pages) spendLink(v *visit) error {
	f, err := readForm(v)
	if err != nil {
		return err
	}
	in, err := p.Accounts.SpendLink(v.r.Context(), v.by, f.Get("token"))
	return p.enter(v, in, err)
}

// departToProvider is reached by a link, because the content security policy lets no form lead to another site.
func (p *Pages) departToProvider(v *visit) error {
	v.noStore()
	query := &form{Values: v.r.URL.Query()}
	to, sealed, err := p.Accounts.Depart(v.r.Context(), v.by, query.Get("next"))
	if err != nil {
		return p.loginAgain(v, query, err)
	}
	http.SetCookie(v.w, p.Accounts.KeepAttempt(sealed))
	return v.redirect(to)
}

func (p *Pages) returnFromProvider(v *visit) error {
	http.SetCookie(v.w, p.Accounts.KeepAttempt(""))
	in, err := p.Accounts.Return(v.r.Context(), v.by, accounts.Kept(v.r, accounts.AttemptCookie), v.r.URL.Query())
	return p.enter(v, in, err)
}

// enter gives the browser its sign-in, unless getting it failed with err.
func (p *Pages) enter(v *visit, in accounts.SignIn, err error) error {
	if err != nil {
		return p.loginAgain(v, &form{}, err)
	}
	v.noStore()
	http.SetCookie(v.w, p.Accounts.KeepSignIn(in.Token))
	return v.redirect(in.Next)
}

func (p *Pages) logout(v *visit) error {
	f, err := readForm(v)
	if err != nil {
		return err
	}
	if v.by.Person = v.person; v.person != nil {
		if err := p.Accounts.SignOut(v.r.Context(), v.by, accounts.Kept(v.r, accounts.SignInCookie), f.Get("everywhere") != ""); err != nil {
			return err
		}
	}
	http.SetCookie(v.w, p.Accounts.KeepSignIn(""))
	return v.redirect("/login")
}
