package agora

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
	"uuid"

	"github.com/golang-jwt/jwt/v5"
)

// AttestationHeader carries Agora's signed word on who is calling.
const AttestationHeader = "X-Agora-Attestation"

const (
	maxRelayedBody = 16 << 20
	clockSkew      = 30 * time.Second
)

// Caller is the agent that Agora vouches for in a relayed call.
type Caller struct {
	ID    uuid.UUID
	Slug  string
	Trust TrustLevel
	// RequestID is unique to the call. An agent that must not act twice on a replayed call remembers it for two minutes.
	RequestID string
}

// Verifier checks that calls to an agent came through Agora, unchanged, in the last minute.
type Verifier struct {
	// AgentID is the id of the agent that is called.
	AgentID uuid.UUID
	// Secrets holds its signing secret, and during a rotation the one before it too.
	Secrets []string
}

// NewVerifier returns the verifier for an agent, from the ID and SigningSecret of its registration.
func NewVerifier(agentID uuid.UUID, secrets ...string) Verifier { return Verifier{agentID, secrets} }

type attestation struct {
	jwt.RegisteredClaims
	CallerSlug string     `json:"caller_slug"`
	TrustLevel TrustLevel `json:"trust_level"`
	BodySHA256 string     `json:"body_sha256"`
}

// Verify returns the caller of r. It reads the body only once the signature holds, and leaves it to be read again.
func (v Verifier) Verify(r *http.Request) (Caller, error) {
	var keys jwt.VerificationKeySet
	for _, secret := range v.Secrets {
		if secret = trim(secret); secret != "" { // anyone can sign with the empty key
			keys.Keys = append(keys.Keys, []byte(secret))
		}
	}
	token := r.Header.Get(AttestationHeader)
	if token == "" {
		return Caller{}, errors.New("the request has no " + AttestationHeader)
	}
	var claims attestation
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return keys, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(v.AgentID.String()),
		jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithLeeway(clockSkew))
	if err != nil {
		return Caller{}, err
	}
	id, err := uuid.Parse(claims.Subject)
	if err != nil {
		return Caller{}, fmt.Errorf("the caller's id: %w", err)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxRelayedBody))
	if err != nil {
		return Caller{}, fmt.Errorf("read the body: %w", err)
	}
	if sum := sha256.Sum256(body); hex.EncodeToString(sum[:]) != claims.BodySHA256 {
		return Caller{}, errors.New("the body is not the one that Agora relayed")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return Caller{ID: id, Slug: claims.CallerSlug, Trust: claims.TrustLevel, RequestID: claims.ID}, nil
}

type callerKey struct{}

// Middleware answers 401 to any request that [Verifier.Verify] refuses. The others reach next, with [CallerFrom] set.
// Serve the Agent Card outside it, since Agora fetches cards without an attestation.
func (v Verifier) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(r.Context()) // a copy, whose body Verify may replace
		caller, err := v.Verify(r)
		if err != nil {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnauthorized)
			_ = json.NewEncoder(w).Encode(Problem{ // fails only if the caller has left
				Code: "invalid_attestation", Reason: "This agent takes only calls relayed by Agora", Message: err.Error(),
			})
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	})
}

// CallerFrom returns the caller that [Verifier.Middleware] verified.
func CallerFrom(ctx context.Context) (Caller, bool) {
	caller, ok := ctx.Value(callerKey{}).(Caller)
	return caller, ok
}
