package e2e

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/httpapi"
)

func TestGuardRefusesEveryProtectedOperationWithoutACredential(t *testing.T) {
	t.Parallel()
	s, checked := apitest.Start(t), 0
	for pattern, op := range contract.Load().Operations {
		if len(*op.Security) == 0 || slices.ContainsFunc(*op.Security, func(r openapi3.SecurityRequirement) bool { return len(r) == 0 }) {
			continue
		}
		method, path, _ := strings.Cut(regexp.MustCompile(`\{.*?\}`).ReplaceAllString(pattern, contract.ExampleUUID), " ")
		// As if through a proxy, since a direct loopback caller may trigger health checks.
		assert.Equal(t, "missing_credential", s.Send("", method, path, "{}", "X-Forwarded-For", "192.0.2.1").Problem.Code, pattern)
		assert.Equal(t, http.StatusUnauthorized, s.Send("oag_no_such_key", method, path, "{}", "X-Forwarded-For", "192.0.2.1").Status, pattern)
		checked++
	}
	assert.Greater(t, checked, 20)
}

func TestGuardMountsOnlyWhatTheContractHas(t *testing.T) {
	t.Parallel()
	router := httpapi.NewRouter(slog.New(slog.DiscardHandler), "http://127.0.0.1", nil)
	assert.Panics(t, func() { router.Mount("GET /api/secret", nil) })
	assert.Len(t, router.Unmounted(), len(contract.Load().Operations))

	s := apitest.Start(t)
	assert.Equal(t, http.StatusOK, apitest.Must(s.Client("").GetLivenessWithResponse(t.Context())).StatusCode())
	unknown := s.Send("", http.MethodGet, "/api/secret", "")
	assert.Equal(t, "route_not_found", unknown.Problem.Code)
	assert.Equal(t, unknown.Header.Get("X-Request-Id"), unknown.Problem.RequestID)
	assert.Equal(t, "GET, POST", s.Send("", http.MethodPatch, "/api/v1/agents", "").Header.Get("Allow"))
}

func TestGuardLetsOtherSitesReadButNotWrite(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.Equal(t, "*", s.Send("", http.MethodGet, "/api/agents", "").Header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, http.StatusNoContent, s.Send("", http.MethodOptions, "/api/agents", "", "Access-Control-Request-Method", "GET").Status)
	assert.Equal(t, http.StatusMethodNotAllowed, s.Send("", http.MethodOptions, "/api/agents", "", "Access-Control-Request-Method", "POST").Status)
	assert.Equal(t, "cross_origin", s.Send("", http.MethodPost, "/api/agents", `{"name":"x","slug":"abc"}`, "Sec-Fetch-Site", "cross-site").Problem.Code)
}

func TestGuardBelievesOnlyTrustedProxies(t *testing.T) {
	t.Parallel()
	direct := apitest.Start(t, func(c *app.Config) { c.AbuseLimits = "on" })
	proxied := direct.Replica(func(c *app.Config) { c.TrustedProxies = app.Ranges{netip.MustParsePrefix("127.0.0.0/8")} })
	count := 0
	register := func(s *apitest.Server, forwardedFor string) int {
		count++
		return s.Send("", http.MethodPost, "/api/agents", fmt.Sprintf(`{"name":"x","slug":"agent-%d"}`, count), "X-Forwarded-For", forwardedFor).Status
	}
	for i := range 60 {
		assert.Equal(t, http.StatusCreated, register(direct, fmt.Sprint("192.0.2.", i)))
		assert.Equal(t, http.StatusCreated, register(proxied, fmt.Sprintf("192.0.2.%d, 198.51.100.1", i)))
	}
	assert.Equal(t, http.StatusTooManyRequests, register(direct, "192.0.2.200"))
	assert.Equal(t, http.StatusTooManyRequests, register(proxied, "192.0.2.200, 198.51.100.1"))
	assert.Equal(t, http.StatusCreated, register(proxied, "198.51.100.2"))
}
