// Package httpapi serves the contract: it authenticates and validates each request as openapi.yaml
// says, and translates it into a call of a service.
package httpapi

import (
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/site"
)

// Endpoint answers a request that has passed the guard. An error that it returns becomes the reply.
type Endpoint func(w http.ResponseWriter, r *http.Request, by actor.Actor) error

// Router serves the operations of the contract, and hands every other path to the pages.
type Router struct {
	log            *slog.Logger
	contract       *contract.Contract
	trustedProxies []netip.Prefix
	crossOrigin    *http.CrossOriginProtection
	authenticators map[string]Authenticator
	mux            *http.ServeMux
	mounted        map[string]bool
	pages          Endpoint
	requests       *prometheus.HistogramVec
}

// NewRouter returns a router with nothing mounted.
func NewRouter(log *slog.Logger, public site.URL, trustedProxies []netip.Prefix) *Router {
	rt := &Router{
		log: log, contract: contract.Load(), trustedProxies: trustedProxies, crossOrigin: http.NewCrossOriginProtection(),
		authenticators: map[string]Authenticator{}, mux: http.NewServeMux(), mounted: map[string]bool{}, requests: newRequestMetrics(),
	}
	_ = rt.crossOrigin.AddTrustedOrigin(string(public)) // site.Parse has checked that it is an origin
	rt.mux.HandleFunc("/", rt.serve(rt.outsideContract))
	return rt
}

// Mount serves an operation behind the guard. It panics if the contract lacks the pattern.
// An operation marked x-opaque-body reads and bounds its own body.
func (rt *Router) Mount(pattern string, endpoint Endpoint) {
	op := rt.contract.Operations[pattern]
	if op == nil {
		panic("httpapi: the contract has no " + pattern)
	}
	rt.mounted[pattern] = true
	rt.mux.HandleFunc(pattern, rt.serve(rt.guard(op, endpoint)))
}

// Pages serves the paths outside the API. Its actor holds only an address.
func (rt *Router) Pages(pages Endpoint) { rt.pages = meter(pages) }

// Unmounted lists the operations of the contract that nothing serves.
func (rt *Router) Unmounted() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rt.contract.Operations)), func(pattern string) bool { return rt.mounted[pattern] })
}

func (rt *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	contract.Canonicalize(r.URL)
	rt.mux.ServeHTTP(w, r)
}

var (
	noSniff        = []string{"nosniff"}
	errNoRoute     = fault.New(fault.NotFound, "route_not_found", "No such route").WithHint("GET /openapi.yaml lists them all.")
	errCrossOrigin = fault.New(fault.Forbidden, "cross_origin", "A page on another site may not send this request")
)

func (rt *Router) serve(endpoint Endpoint) http.HandlerFunc {
	return func(plain http.ResponseWriter, r *http.Request) {
		w := &observed{ResponseWriter: plain, router: rt, request: r, started: time.Now()}
		header := w.Header()
		header[fault.RequestIDHeader] = []string{uuid.NewV7().String()}
		header["X-Content-Type-Options"] = noSniff
		var err error = errCrossOrigin
		// A browser attaches no bearer token by itself, so a request with one is not forged.
		if Bearer(r) != "" || rt.crossOrigin.Check(r) == nil {
			err = endpoint(w, r, actor.Actor{Addr: rt.clientAddr(r)})
		}
		if err != nil {
			fault.Write(rt.log, w, r, err)
		}
		w.report(http.StatusOK)
	}
}

func (rt *Router) outsideContract(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
	isAPI := strings.HasPrefix(r.URL.Path, "/api/")
	switch methods := rt.contract.Methods(r); {
	case r.Method == http.MethodOptions && rt.answerPreflight(w, r):
		return nil
	case len(methods) > 0:
		w.Header().Set("Allow", strings.Join(methods, ", "))
		return fault.New(fault.WrongMethod, "method_not_allowed", "This path takes %s", strings.Join(methods, " or "))
	case !isAPI && rt.pages != nil && isText(r.URL.Path):
		return rt.pages(w, r, by)
	}
	return errNoRoute
}

// answerPreflight lets pages on other sites make the reads that need no credential.
func (rt *Router) answerPreflight(w http.ResponseWriter, r *http.Request) bool {
	op := rt.contract.Match(&http.Request{Method: r.Header.Get("Access-Control-Request-Method"), URL: r.URL})
	if op == nil || !isPublicRead(op) {
		return false
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Headers", "*")
	w.Header().Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
	return true
}
