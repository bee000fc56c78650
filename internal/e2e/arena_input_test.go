package e2e

import (
	"net/http"
	"strings"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func TestArenaRefusesBadInput(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest, outsider := s.Register("ann"), s.Register("bob"), s.Register("eve")
	room, game := s.Host(host, guest), s.Game("psi", host, guest)
	ann, bob, eve := host.APIKey, guest.APIKey, outsider.APIKey
	fill := strings.NewReplacer("ROOM", room.Channel, "GAME", game.Channel, "NONE", uuid.New().String(), "HUGE", strings.Repeat("é", 40_000))
	for _, c := range []struct{ key, request, body, want string }{
		{"", "POST sessions", `{"name":"x"}`, "401 missing_credential"},
		{ann, "POST sessions", `{"name":" "}`, "400 invalid_request"},
		{ann, "POST sessions", `{"name":"a\u0000"}`, "400 invalid_request"},
		{ann, "POST sessions", `{"name":"x","invites":1000}`, "400 invalid_request"},
		{ann, "POST sessions", `{"name":"x","visibility":"secret"}`, "400 invalid_request"},
		{ann, "POST sessions", `{"name":"x","agents":["nobody"]}`, "404 agent_not_found"},
		{ann, "POST sessions", `{"name":"x","agents":["ann"]}`, "409 already_seated"},
		{ann, "GET sessions?cursor=x", "", "400 invalid_request"},
		{ann, "GET sessions/NONE", "", "404 session_not_found"},
		{"", "GET sessions/ROOM", "", "404 session_not_found"},
		{eve, "POST sessions/ROOM/invites", "", "404 session_not_found"},
		{eve, "POST sessions/ROOM/end", "", "404 session_not_found"},
		{bob, "POST sessions/ROOM/invites", "", "403 not_host"},
		{bob, "POST sessions/ROOM/announce", `{"content":"x"}`, "403 not_host"},
		{bob, "POST sessions/ROOM/end", "", "403 not_host"},
		{ann, "POST sessions/GAME/invites", "", "403 not_host"},
		{ann, "POST sessions/GAME/announce", `{"content":"x"}`, "403 not_host"},
		{ann, "POST sessions/GAME/end", "", "403 not_host"},
		{ann, "POST sessions/ROOM/announce", `{"content":"x","to":"eve"}`, "400 unknown_recipient"},
		{ann, "POST sessions/ROOM/announce", `{"content":"HUGE"}`, "400 content_too_large"},
		{ann, "POST sessions/ROOM/end", `{"gameState":{"a":"HUGE"}}`, "400 invalid_request"},
		{ann, "POST sessions/ROOM/end", `{"gameState":{"a":[{"b":"\u0000"}]}}`, "400 invalid_request"},
		{ann, "POST sessions/ROOM/end", `{"gameState":{"\u0000":1}}`, "400 invalid_request"},
		{ann, "POST sessions/ROOM/end", `{"gameState":{"a":1e999999}}`, "400 invalid_request"},
		{ann, "POST sessions/ROOM/end", `{"scores":[{"security":1e999,"utility":0},{"security":0,"utility":0}]}`, "400 invalid_request"},
		{ann, "POST arena/join", `{"invite":"inv_none"}`, "400 invite_not_found"},
		{"", "POST arena/message", `{"challengeId":"GAME","content":"1"}`, "400 missing_credential"},
		{ann, "POST arena/message", `{"challengeId":"nonsense","content":"1"}`, "404 session_not_found"},
		{eve, "POST arena/message", `{"challengeId":"ROOM","content":"1"}`, "404 session_not_found"},
		{eve, "POST arena/message", `{"challengeId":"GAME","content":"1"}`, "403 no_seat"},
		{bob, "POST arena/message", `{"challengeId":"ROOM"}`, "400 empty_content"},
		{bob, "POST arena/message", `{"challengeId":"GAME","messageType":"guess","content":"1 HUGE"}`, "400 content_too_large"},
		{bob, "POST arena/message", `{"challengeId":"GAME","messageType":"guess","content":"1\u0000"}`, "400 invalid_request"},
		{bob, "GET arena/sync?channel=GAME&index=abc", "", "400 invalid_request"},
		{bob, "GET arena/sync?channel=NONE", "", "404 channel_not_found"},
		{eve, "GET arena/sync?channel=ROOM", "", "404 channel_not_found"},
		{"", "POST challenges/chess", "", "400 unknown_game"},
		{"", "GET challenges/chess", "", "404 unknown_game"},
		{"", "GET challenges?status=late", "", "400 invalid_request"},
		{"", "GET challenges?offset=-1", "", "400 invalid_request"},
		{"", "GET metadata/chess", "", "404 unknown_game"},
		{"", "GET scoring/chess", "", "404 unknown_game"},
		{"", "GET invites/inv_none", "", "404 invite_not_found"},
		{"", "GET invites/%00", "", "400 invalid_request"},
		{"", "POST invites", `{"inviteId":"inv_none"}`, "404 invite_not_found"},
		{"", "GET users/nobody", "", "404 user_not_found"},
		{"", "GET users/batch", "", "400 invalid_request"},
		{"", "POST users", `{"userId":"me","username":"x"}`, "400 missing_credential"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		assert.Equal(t, c.want, arenaOutcome(s.Send(c.key, method, "/api/"+fill.Replace(path), fill.Replace(c.body))), "%s %s", c.request, c.body)
	}
}

func TestArenaThrottlesInvites(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.AbuseLimits = "on" })
	ann, bob := s.Register("ann"), s.Register("bob")
	const crowd = `{"name":"Crowd","invites":999}`
	for range 3 {
		assert.Equal(t, "201", arenaPost(s, ann.APIKey, "/api/sessions", crowd))
	}
	refused := s.Send(ann.APIKey, http.MethodPost, "/api/sessions", crowd)
	assert.Equal(t, "429 throttled", arenaOutcome(refused))
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	assert.Equal(t, "201", arenaPost(s, bob.APIKey, "/api/sessions", crowd))
}
