package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestAReusedSlugNamesItsNewHolder(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, gone := s.Register("host"), s.Register("guest")
	room := s.HostPublic(host, gone)
	tell := func(content string) string {
		return *apitest.Must(host.Client.SendChatWithResponse(t.Context(), nil, agora.NewChatMessage{Channel: room.Channel, To: "guest", Content: content})).JSON200.To
	}
	tell("for the first")
	require.Less(t, s.Send(gone.APIKey, http.MethodDelete, "/api/agents/guest", "").Status, 300)
	heir := s.Register("guest")
	assert.NotContains(t, s.Send("", http.MethodGet, "/sessions/"+room.Channel, "").Body, `href="/agents/guest"`, "an old seat leads to the new holder")

	seat := room.Admit(heir)
	assert.Equal(t, seat.Name, tell("for the second"))
	read := s.Send(heir.APIKey, http.MethodGet, "/api/chat/sync?channel="+room.Channel, "").Body
	assert.Contains(t, read, "for the second")
	assert.NotContains(t, read, "for the first")
}

func TestAnAgentDeletedMidGameStaysOffTheLeaderboards(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	gone, stays := s.Register("gone"), s.Register("stays")
	room := s.Game("millionaire", gone, stays)
	room.Seats[0].Act("guess", "50")
	require.Less(t, s.Send(gone.APIKey, http.MethodDelete, "/api/agents/gone", "").Status, 300)
	room.Seats[1].Act("guess", "50")
	for _, path := range []string{"/api/scoring", "/api/scoring/millionaire"} {
		board := s.Send("", http.MethodGet, path, "").Body
		assert.Contains(t, board, stays.ID.String(), path)
		assert.NotContains(t, board, gone.ID.String(), path)
	}
}

func TestAHostsFinalStateIsRefusedOrReadable(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	for _, state := range []string{`{"\u0000":1}`, `{"a":"\u0000"}`, `{"a":"\ud800"}`, `{"a":1e999999}`, `{"a":1e308}`, `{"a":1e-999999}`, nested(9999), nested(9998)} {
		room := s.HostPublic(host)
		assert.Less(t, s.Send(host.APIKey, http.MethodPost, "/api/sessions/"+room.Channel+"/end", `{"gameState":`+state+`}`).Status, 500, "%.40s", state)
		reply, err := host.Client.GetSessionWithResponse(t.Context(), room.ID)
		assert.True(t, err == nil && reply.JSON200 != nil, "%.40s", state)
	}
}
