package httpapi

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/accounts"
	"github.com/agora/agora/internal/actor"
)

// AccountHandlers serves sign-in and the dashboard.
type AccountHandlers struct {
	Accounts *accounts.Service
	DashboardHandlers
}

// SignInCookie is the authenticator of the signIn scheme.
func SignInCookie(service *accounts.Service) Authenticator {
	return func(r *http.Request, addr netip.Addr) (actor.Actor, bool, error) {
		token := accounts.Kept(r, accounts.SignInCookie)
		if token == "" {
			return actor.Actor{}, false, nil
		}
		person, err := service.Authenticate(r.Context(), token)
		return actor.Actor{Addr: addr, Person: person}, true, err
	}
}

func (h *AccountHandlers) MailSignInLink(ctx context.Context, r api.MailSignInLinkRequestObject) (api.MailSignInLinkResponseObject, error) {
	return api.MailSignInLink204Response{}, h.Accounts.MailLink(ctx, actorOf(ctx), *r.Body)
}

func (h *AccountHandlers) SignIn(ctx context.Context, r api.SignInRequestObject) (api.SignInResponseObject, error) {
	in, err := h.Accounts.SpendLink(ctx, actorOf(ctx), r.Body.Token)
	return api.SignIn200JSONResponse{Body: in.SignedIn, Headers: api.SignIn200ResponseHeaders{SetCookie: h.Accounts.KeepSignIn(in.Token).String()}}, err
}

func (h *AccountHandlers) SignOut(ctx context.Context, r api.SignOutRequestObject) (api.SignOutResponseObject, error) {
	err := h.Accounts.SignOut(ctx, actorOf(ctx), accounts.Kept(requestOf(ctx), accounts.SignInCookie), r.Params.Everywhere)
	return api.SignOut204Response{Headers: api.SignOut204ResponseHeaders{SetCookie: h.Accounts.KeepSignIn("").String()}}, err
}
