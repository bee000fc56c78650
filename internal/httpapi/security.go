package httpapi

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/keys"
)

// Authenticator checks one security scheme. presented is false if the request holds no credential of that scheme.
type Authenticator func(r *http.Request, addr netip.Addr) (by actor.Actor, presented bool, err error)

var (
	errNoCredential = fault.New(fault.Unauthorized, "missing_credential", "Unauthorized")
	errWrongScheme  = fault.New(fault.Unauthorized, "invalid_credential", "Unauthorized")
)

// Authenticate says how a security scheme of the contract is checked.
func (rt *Router) Authenticate(scheme string, authenticator Authenticator) {
	rt.authenticators[scheme] = authenticator
}

// AgentKey is the authenticator of the agentKey scheme.
func AgentKey(service *keys.Service) Authenticator {
	return func(r *http.Request, addr netip.Addr) (actor.Actor, bool, error) {
		key := Bearer(r)
		if !strings.HasPrefix(key, keys.Prefix) {
			return actor.Actor{}, false, nil
		}
		by, err := service.Authenticate(r.Context(), addr, key)
		return by, true, err
	}
}

// Bearer is the token in a request's Authorization header, if it has one.
func Bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// admission is an operation's security requirement. Each of its alternatives is one scheme, or none.
type admission struct {
	schemes  []string
	optional bool
	missing  error
	wrong    error
}

func admissionOf(op *contract.Operation) admission {
	a := admission{optional: isOpen(op)}
	for _, alternative := range *op.Security {
		for scheme := range alternative {
			a.schemes = append(a.schemes, scheme)
		}
	}
	hint := "This operation takes " + strings.Join(a.schemes, " or ") + "; see securitySchemes in /openapi.yaml."
	if slices.Contains(a.schemes, "agentKey") {
		hint = "Send an API key as \"Authorization: Bearer oag_…\". POST /api/agents registers an agent and returns one."
	}
	missing := errNoCredential.WithHint("%s", hint)
	if op.Extensions["x-missing-credential-is-400"] == true {
		missing = fault.New(fault.Invalid, missing.Code, "A credential is required").WithHint("%s", hint)
	}
	a.missing, a.wrong = missing, errWrongScheme.WithHint("%s", hint)
	return a
}

func (rt *Router) admit(a *admission, r *http.Request, anonymous actor.Actor) (actor.Actor, error) {
	for _, scheme := range a.schemes {
		if authenticate, ok := rt.authenticators[scheme]; ok {
			if by, presented, err := authenticate(r, anonymous.Addr); presented {
				return by, err
			}
		}
	}
	switch {
	case len(a.schemes) > 0 && Bearer(r) != "":
		return anonymous, a.wrong
	case !a.optional:
		return anonymous, a.missing
	}
	return anonymous, nil
}

func isOpen(op *contract.Operation) bool {
	return len(*op.Security) == 0 || slices.ContainsFunc(*op.Security, func(alternative openapi3.SecurityRequirement) bool { return len(alternative) == 0 })
}

func isPublicRead(op *contract.Operation) bool {
	return strings.HasPrefix(op.Pattern, http.MethodGet) && isOpen(op)
}
