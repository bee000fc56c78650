package agora_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"uuid"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

func TestMiddleware(t *testing.T) {
	const body = `{"jsonrpc":"2.0"}`
	target, caller, now := uuid.New(), uuid.New(), time.Now().Unix()
	sign := func(method jwt.SigningMethod, key any, edit func(jwt.MapClaims)) string {
		claims := jwt.MapClaims{
			"sub": caller.String(), "aud": target.String(), "jti": "request", "iat": now, "exp": now + 60,
			"caller_slug": "planner", "trust_level": "connected", "body_sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(body))),
		}
		edit(claims)
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return token
	}
	keyed := func(secret string) string {
		return sign(jwt.SigningMethodHS256, []byte(secret), func(jwt.MapClaims) {})
	}
	with := func(claim string, value any) string {
		return sign(jwt.SigningMethodHS256, []byte("new"), func(c jwt.MapClaims) { c[claim] = value })
	}
	handler := agora.NewVerifier(target, "new\n", "old", "").Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from, _ := agora.CallerFrom(r.Context())
		assert.Equal(t, agora.Caller{ID: caller, Slug: "planner", Trust: agora.TrustConnected, RequestID: "request"}, from)
		_, _ = io.Copy(w, r.Body)
	}))
	serve := func(token string) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set(agora.AttestationHeader, token)
		handler.ServeHTTP(reply, request)
		return reply
	}

	for _, token := range []string{keyed("new"), keyed("old"), with("iat", now+10)} {
		assert.JSONEq(t, body, serve(token).Body.String())
	}
	for name, token := range map[string]string{
		"missing": "", "garbled": "a.b.c", "another secret": keyed("other"), "the empty secret": keyed(""),
		"unsigned":       sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, func(jwt.MapClaims) {}),
		"another target": with("aud", uuid.New().String()), "expired": with("exp", now-31), "endless": with("exp", nil),
		"from the future": with("iat", now+600), "another body": with("body_sha256", strings.Repeat("0", 64)), "no caller": with("sub", ""),
	} {
		reply := serve(token)
		assert.Equal(t, http.StatusUnauthorized, reply.Code, name)
		assert.Contains(t, reply.Body.String(), "invalid_attestation", name)
	}
}
