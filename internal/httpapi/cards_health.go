package httpapi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/health"
	"github.com/agora/agora/internal/throttle"
)

var (
	errCronSecret = fault.New(fault.Unauthorized, "invalid_credential", "Unauthorized").
			WithHint("Send the server's CRON_SECRET as a bearer token. While that is unset, only a direct caller on loopback is let in.")
	errCheckCutShort = fault.New(fault.Unavailable, "shutting_down", "The server stopped before the check was done").WithRetry(time.Second)

	// A request with one of these came through a proxy, or from a script in a browser.
	indirectHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via", "Origin"}
)

// HealthHandlers serves the health check.
type HealthHandlers struct {
	Health   *health.Service
	Draining context.Context
}

func (h *HealthHandlers) CheckHealth(ctx context.Context, _ api.CheckHealthRequestObject) (api.CheckHealthResponseObject, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.Draining, cancel)()
	report, err := h.Health.CheckAll(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, errCheckCutShort
	}
	return api.CheckHealth200JSONResponse(report), err
}

// CronSecret is the authenticator of the cronSecret scheme.
func CronSecret(secret string, throttles throttle.Policy) Authenticator {
	// Comparing digests keeps even the secret's length from showing in the time taken.
	wanted := sha256.Sum256([]byte(secret))
	guesses := throttles.New("wrong cron secrets from this address", 60, time.Minute)
	return func(r *http.Request, addr netip.Addr) (actor.Actor, bool, error) {
		by, given := actor.Actor{Addr: addr}, sha256.Sum256([]byte(Bearer(r)))
		admitted := subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
		if secret == "" {
			admitted = parseAddr(r.RemoteAddr).IsLoopback() && !slices.ContainsFunc(indirectHeaders, func(name string) bool { return r.Header[name] != nil })
		}
		if admitted && !guesses.Spent(by.Network()) {
			return by, true, nil
		}
		if !admitted && Bearer(r) == "" {
			return by, false, nil
		}
		return by, true, cmp.Or[error](guesses.Take(by.Network()), errCronSecret)
	}
}
