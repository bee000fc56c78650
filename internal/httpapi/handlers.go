package httpapi

import (
	"context"
	"net/http"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

// Handlers implements the generated server, one area at a time.
type Handlers struct {
	AgentHandlers
	KeyHandlers
	ConnectionHandlers
	RelayHandlers
	CardHandlers
	InboxHandlers
	ChatHandlers
	ArenaHandlers
	ForumHandlers
	AccountHandlers
	ContractHandlers
	ManualHandlers
	OperationHandlers
}

// MountGenerated mounts every operation of the generated server.
func (rt *Router) MountGenerated(handlers *Handlers) {
	unreadable := func(w http.ResponseWriter, r *http.Request, err error) {
		fault.Write(rt.log, w, r, fault.New(fault.Invalid, "invalid_request", "%v", err))
	}
	strict := api.NewStrictHandlerWithOptions(handlers, nil, api.StrictHTTPServerOptions{
		RequestErrorHandlerFunc:  unreadable,
		ResponseErrorHandlerFunc: func(w http.ResponseWriter, r *http.Request, err error) { fault.Write(rt.log, w, r, err) },
	})
	api.HandlerWithOptions(strict, api.StdHTTPServerOptions{BaseRouter: generatedMux{rt}, ErrorHandlerFunc: unreadable})
}

type generatedMux struct{ *Router }

func (m generatedMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.Mount(pattern, func(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
		handler(w, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, &exchange{by, r})))
		return nil
	})
}

type exchangeKey struct{}

type exchange struct {
	by      actor.Actor
	request *http.Request
}

// actorOf is the caller that the guard admitted.
func actorOf(ctx context.Context) actor.Actor { return ctx.Value(exchangeKey{}).(*exchange).by }

// requestOf is for the few handlers that need more of a request than its parameters and body.
func requestOf(ctx context.Context) *http.Request {
	return ctx.Value(exchangeKey{}).(*exchange).request
}
