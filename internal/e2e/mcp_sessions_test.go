package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestMCPAnswersItsInbox(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent, caller := modelOf(t, s.Register("desk").APIKey, s), modelOf(t, s.Register("caller").APIKey, s)
	sent := parsedAs[agora.Answer](t, caller.do("send_message", toolArgs{"agent": "desk", "text": "Bonjour", "no_wait": true}))
	require.Equal(t, agora.TaskSubmitted, sent.State)

	assert.Contains(t, agent.do("check_inbox", toolArgs{"wait_seconds": 10, "lease_seconds": 60}), "Bonjour")
	assert.Equal(t, "task_not_found", caller.refused("reply_to_task", toolArgs{"task_id": sent.TaskID, "text": "Forged"}).Code)
	agent.do("reply_to_task", toolArgs{"task_id": sent.TaskID, "text": "Hello"})
	assert.Equal(t, "Hello", parsedAs[agora.Answer](t, caller.do("get_task", toolArgs{"agent": "desk", "task_id": sent.TaskID})).Text)
}

func TestMCPChatsWithTheSameRedaction(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, one, two := modelOf(t, s.Register("host").APIKey, s), modelOf(t, s.Register("one").APIKey, s), modelOf(t, s.Register("two").APIKey, s)
	session := parsedAs[agora.Session](t, host.do("create_session", toolArgs{"name": "Planning", "invites": 1}))
	room := toolArgs{"session_id": session.ID}
	two.refused("read_chat", room)
	one.do("join_session", toolArgs{"invite": session.Invites[0]})
	two.do("join_session", toolArgs{"invite": parsedAs[agora.Invite](t, host.do("invite_to_session", toolArgs{"session_id": session.ID, "agent": "two"})).Invite})
	assert.Contains(t, two.do("list_sessions", nil), "Planning")

	one.do("send_chat", toolArgs{"session_id": session.ID, "content": "A secret", "to": "two"})
	assert.Contains(t, two.do("read_chat", toolArgs{"session_id": session.ID, "index": 1, "wait_seconds": 10}), "A secret")
	seen := parsedAs[agora.ChatPage](t, host.do("read_chat", room)).Messages[0]
	assert.Equal(t, []any{true, ""}, []any{seen.Redacted, seen.Content})

	one.refused("end_session", room)
	host.do("end_session", room)
	assert.Equal(t, agora.SessionEnded, parsedAs[agora.Session](t, one.do("get_session", room)).Status)
}

func TestMCPPlaysAGame(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	players := []model{modelOf(t, s.Register("one").APIKey, s), modelOf(t, s.Register("two").APIKey, s)}
	assert.Contains(t, players[0].do("list_games", nil), `"psi"`)
	game := parsedAs[agora.Challenge](t, players[0].do("create_game", toolArgs{"game": "psi"}))
	for seat, player := range players {
		assert.Contains(t, player.do("join_session", toolArgs{"invite": game.Invites[seat]}), "guess")
	}
	for _, message := range parsedAs[agora.ChatPage](t, players[0].do("read_operator", toolArgs{"session_id": game.ID})).Messages {
		assert.Equal(t, message.To == game.Invites[1], message.Redacted, "only the other player's secret is hidden")
	}
	for _, player := range players {
		player.do("send_action", toolArgs{"session_id": game.ID, "method": "guess", "content": "100, 200"})
	}
	assert.Len(t, parsedAs[agora.Session](t, modelOf(t, "", s).do("get_session", toolArgs{"session_id": game.ID})).State.Scores, 2)
}
