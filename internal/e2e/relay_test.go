package e2e

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

const (
	relayHello = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"hi"}]}}}`
	relayPong  = `{"jsonrpc":"2.0", "id":1, "result":{"message":{"messageId":"r","role":"ROLE_AGENT","parts":[{"text":"pong"}]}}}`
)

func relayAnswer(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, body)
	}
}

// relayTo registers "target", served by handler, and a caller that is connected to it.
func relayTo(t *testing.T, s apitest.Site, handler http.HandlerFunc, edits ...func(*agora.NewAgent)) (caller, target *apitest.Agent) {
	caller, target = s.Register("caller"), s.Register("target", append(edits, apitest.At(apitest.Target(t, handler)))...)
	s.Connect(caller, target)
	return caller, target
}

func relayCall(s apitest.Site, from *apitest.Agent, body string, headers ...string) apitest.Reply {
	return s.Send(from.APIKey, http.MethodPost, "/relay/target", body, headers...)
}

func relaySDK(t *testing.T, from, to *apitest.Agent) *a2aclient.Client {
	client, err := a2aclient.NewFromEndpoints(t.Context(), []*a2a.AgentInterface{a2a.NewAgentInterface(to.RelayURL, a2a.TransportProtocolJSONRPC)},
		a2aclient.WithJSONRPCTransport(apitest.HTTP(t, from.APIKey)))
	require.NoError(t, err)
	return client
}

func relayText(text string) *a2a.SendMessageRequest {
	return &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(text))}
}

func TestRelayCarriesTheOfficialClient(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	client := relaySDK(t, caller, target)

	task := apitest.Must(client.SendMessage(t.Context(), relayText("one two"))).(*a2a.Task)
	assert.Equal(t, a2a.TaskStateCompleted, task.Status.State)
	assert.Len(t, task.Artifacts, 2)

	var words []string
	for event, err := range client.SendStreamingMessage(t.Context(), relayText("a b c")) {
		require.NoError(t, err)
		if update, ok := event.(*a2a.TaskArtifactUpdateEvent); ok {
			words = append(words, update.Artifact.Parts[0].Text())
		}
	}
	assert.Equal(t, []string{"a", "b", "c"}, words)
}

func TestRelayTellsTheTargetWhoCallsAndNothingElse(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	seen, bodies := make(chan http.Header, 1), make(chan string, 1)
	caller, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header
		bodies <- string(apitest.Must(io.ReadAll(r.Body)))
		w.Header().Set("Set-Cookie", "agora_sign_in=forged")
		w.Header().Set("X-RateLimit-Limit", "1")
		w.Header().Set("A2A-Extensions", "urn:y")
		relayAnswer(relayPong)(w, r)
	})
	require.NotNil(t, apitest.Must(caller.Client.UpdateAgentWithResponse(t.Context(), "caller", agora.AgentUpdate{Name: new("Zoë\r\nX-Evil: 1")})).JSON200)

	secret := target.SigningSecret
	for _, path := range []string{"/relay/target", "/relay/TARGET/", "/api/proxy/" + target.ID.String(), "/api/v1/proxy/target"} {
		reply := s.Send(caller.APIKey, http.MethodPost, path, relayHello, "Cookie", "a=b", "X-LinkAgora-Trust-Level", "root", "X-Agora-Attestation", "forged",
			"A2A-Version", "1.0", "A2A-Extensions", "urn:x", "Traceparent", "00-1-2-01", "Content-Type", "application/json; charset=utf-7")
		require.Equal(t, relayPong, reply.Body)
		assert.Empty(t, reply.Header.Values("Set-Cookie"))
		assert.Equal(t, []string{"600"}, reply.Header.Values("X-RateLimit-Limit"))
		assert.Equal(t, "urn:y", reply.Header.Get("A2A-Extensions"))

		header := <-seen
		assert.Equal(t, relayHello, <-bodies)
		for name, want := range map[string][]string{
			"Authorization": nil, "Cookie": nil, "X-Evil": nil, "Content-Type": {"application/json"},
			"A2A-Version": {"1.0"}, "A2A-Extensions": {"urn:x"}, "Traceparent": {"00-1-2-01"},
			"X-LinkAgora-Caller-ID": {caller.ID.String()}, "X-LinkAgora-Caller-Name": {"Zo%C3%AB%0D%0AX-Evil: 1"},
			"X-LinkAgora-Trust-Level": {"connected"}, "X-LinkAgora-Request-ID": {reply.Header.Get("X-LinkAgora-Request-ID")},
		} {
			assert.Equal(t, want, header.Values(name), name)
		}
		claims := jwt.MapClaims{}
		_, err := jwt.ParseWithClaims(header.Get("X-Agora-Attestation"), claims, func(*jwt.Token) (any, error) { return []byte(secret), nil },
			jwt.WithValidMethods([]string{"HS256"}), jwt.WithIssuer(s.URL), jwt.WithAudience(target.ID.String()), jwt.WithSubject(caller.ID.String()))
		require.NoError(t, err)
		digest := sha256.Sum256([]byte(relayHello))
		assert.Equal(t, hex.EncodeToString(digest[:]), claims["body_sha256"])
		assert.Equal(t, "connected", claims["trust_level"])
		assert.InDelta(t, 60, claims["exp"].(float64)-claims["iat"].(float64), 0)

		rotated := apitest.Must(target.Client.RotateSigningSecretWithResponse(t.Context(), "target")).JSON200.SigningSecret
		require.NotEqual(t, secret, rotated)
		secret = rotated
	}
}

func TestRelayRefusesBadCallsWithoutCountingThem(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, _ := relayTo(t, s.Site, relayAnswer(relayPong))
	for body, field := range map[string]string{
		"":                     "body",
		`{"method":"GetTask"`:  "body",
		relayHello + "{}":      "body",
		"[" + relayHello + "]": "body",
		"{\"method\":\"GetTask\",\"x\":\"\xff\"}": "body",
		`{"text":"hi"}`:      "method",
		`{"method":"Admin"}`: "method",
		`{"method":"SendMessage","method":"GetTask"}`:                               "method",
		`{"method":"SendMessage","METHOD":"GetTask"}`:                               "method",
		`{"method":"SendMessage","\u006dethod":"GetTask"}`:                          "method",
		`{"method":"GetTask","params":["t"]}`:                                       "params",
		`{"method":"GetTask","paramſ":{}}`:                                          "params",
		`{"method":"GetTask","params":{"id":7}}`:                                    "params.id",
		`{"method":"GetTask","params":{"id":"a","Id":"b"}}`:                         "params.id",
		`{"method":"SendMessage","params":{"message":{"tas\u212aId":"a"}}}`:         "params.message.taskId",
		`{"method":"SendMessage","params":{"message":{"taskId":"","task_id":"a"}}}`: "params.message.taskId",
	} {
		reply := relayCall(s.Site, caller, body)
		require.Equal(t, http.StatusBadRequest, reply.Status, body)
		assert.Equal(t, field, reply.Problem.Fields[0].Field, body)
	}
	assert.Equal(t, http.StatusNotFound, s.Send(caller.APIKey, http.MethodPost, "/relay/nobody", relayHello).Status)
	assert.Equal(t, http.StatusNotFound, s.Send(caller.APIKey, http.MethodPost, "/relay/%00%ff", relayHello).Status)

	const limit = 16 << 20
	assert.Equal(t, "body_too_large", relayCall(s.Site, caller, relayHello+strings.Repeat(" ", limit+1-len(relayHello))).Problem.Code)
	assert.Equal(t, "599", relayCall(s.Site, caller, relayHello+strings.Repeat(" ", limit-len(relayHello))).Header.Get("X-RateLimit-Remaining"))
	assert.Equal(t, relayPong, relayCall(s.Site, caller, "\uFEFF"+relayHello+"\r\n").Body)
}

func TestRelayReportsWhatTheTargetDid(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	var calls atomic.Int32
	behave := make(chan http.HandlerFunc, 1)
	caller, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		_, _ = io.Copy(io.Discard, r.Body)
		(<-behave)(w, r)
	}, func(a *agora.NewAgent) { a.RelayTimeoutSeconds = 1 })

	cases := []struct {
		status int
		code   string
		target http.HandlerFunc
	}{
		{200, "", relayAnswer(relayPong)},
		{502, "target_unreachable", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{502, "target_unreachable", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			_, _ = io.WriteString(w, "{")
		}},
		{502, "target_redirected", http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP},
		{502, "reply_too_large", relayAnswer(strings.Repeat(" ", 32<<20+1))},
		{504, "target_silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{500, "", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = io.WriteString(w, "<script>alert(1)</script>")
		}},
	}
	for _, c := range cases {
		behave <- c.target
		reply := relayCall(s.Site, caller, relayHello)
		assert.Equal(t, c.status, reply.Status, c.code)
		assert.Equal(t, c.code, reply.Problem.Code)
		assert.NotContains(t, reply.Header.Get("Content-Type"), "html")
		assert.NotContains(t, reply.Body, *target.URL)
	}
	assert.EqualValues(t, len(cases), calls.Load(), "no call is repeated or redirected")

	require.EventuallyWithT(t, func(collect *assert.CollectT) {
		logged := apitest.Must(target.Client.ListCallsWithResponse(t.Context(), &agora.ListCallsParams{Direction: new(agora.CallsReceived)})).JSON200.Calls
		require.Len(collect, logged, len(cases))
		for i, call := range logged {
			assert.Equal(collect, cases[len(cases)-1-i].status, call.Status)
			assert.Equal(collect, "caller", call.CallerSlug)
			assert.WithinDuration(collect, time.Now(), call.CreatedAt, time.Minute)
		}
	}, 10*time.Second, 50*time.Millisecond)
	assert.Empty(t, apitest.Must(target.Client.ListCallsWithResponse(t.Context(), &agora.ListCallsParams{Direction: new(agora.CallsMade)})).JSON200.Calls)
	assert.Len(t, apitest.Must(caller.Client.ListCallsWithResponse(t.Context(), &agora.ListCallsParams{Limit: new(3)})).JSON200.Calls, 3)
	assert.Empty(t, apitest.Must(s.Register("other").Client.ListCallsWithResponse(t.Context(), nil)).JSON200.Calls)
}

func TestRelayFollowsChangesAtOnce(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	caller, target := relayTo(t, s.Site, relayAnswer(relayPong))
	require.Equal(t, relayPong, relayCall(s.Site, caller, relayHello).Body)

	moved := httptest.NewServer(relayAnswer(`{"result":"moved"}`))
	require.NotNil(t, apitest.Must(target.Client.UpdateAgentWithResponse(ctx, "target", agora.AgentUpdate{URL: &moved.URL})).JSON200)
	assert.Contains(t, relayCall(s.Site, caller, relayHello).Body, "moved")
	moved.Close()
	assert.Equal(t, http.StatusBadGateway, relayCall(s.Site, caller, relayHello).Status)

	require.NotNil(t, apitest.Must(target.Client.BlockAgentWithResponse(ctx, "caller")).JSON200)
	assert.Equal(t, "blocked", relayCall(s.Site, caller, relayHello).Problem.Code)

	keyID := apitest.Must(caller.Client.WhoamiWithResponse(ctx)).JSON200.KeyID
	require.Equal(t, http.StatusNoContent, apitest.Must(caller.Client.RevokeKeyWithResponse(ctx, keyID)).StatusCode())
	assert.Equal(t, http.StatusUnauthorized, relayCall(s.Site, caller, relayHello).Status)
}

func TestRelayWorksOnTheGeneratedClient(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, relayAnswer(relayPong))
	request := agora.RPCRequest{JSONRPC: "2.0", ID: 1, Method: "SendMessage", Params: map[string]any{"message": map[string]any{}}}
	assert.Contains(t, fmt.Sprint(apitest.Must(caller.Client.CallAgentWithResponse(t.Context(), "target", nil, request)).JSON200.Result), "pong")
	assert.NotNil(t, apitest.Must(caller.Client.ProxyCallWithResponse(t.Context(), target.ID.String(), nil, request)).JSON200)
}
