package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// chatPatience bounds a wait for something that must happen. A stream's first ping comes later.
const chatPatience = 25 * time.Second

func chatSay(t require.TestingT, from *agora.ClientWithResponses, channel, to, content string) agora.SentMessage {
	reply, err := from.SendChatWithResponse(context.Background(), nil, agora.NewChatMessage{Channel: channel, To: to, Content: content})
	require.NoError(t, err)
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	return *reply.JSON200
}

func chatPage(t require.TestingT, by *agora.ClientWithResponses, params agora.SyncChatParams) agora.ChatPage {
	reply, err := by.SyncChatWithResponse(context.Background(), &params)
	require.NoError(t, err)
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	return *reply.JSON200
}

// chatFill stores so many messages from seat 0 behind the server's back, and so with no hint.
func chatFill(t *testing.T, s *apitest.Server, room *apitest.Room, count, bytes int) {
	_, err := s.DB().Exec(t.Context(), `
		SELECT append_messages(array_fill(chat_channel_id, $2), array_fill(0, $2), array_fill(-2, $2), array_fill(repeat('x', $3), $2), array_fill(''::text, $2), now())
		FROM sessions WHERE id = $1`, room.ID, []int{count}, bytes)
	require.NoError(t, err)
}

// chatEvent is a frame of a stream, with its data decoded.
type chatEvent struct {
	name, id string
	Type     string
	Messages []agora.ChatMessage
	Message  agora.ChatMessage
	Data     agora.SessionState
}

type chatStream struct {
	t       require.TestingT
	header  http.Header
	lines   *bufio.Reader
	pending []agora.ChatMessage
	close   context.CancelFunc
}

func chatOpen(t *testing.T, by *agora.ClientWithResponses, channel string, params agora.StreamChatParams) *chatStream {
	stream := chatDial(t, by, channel, params)
	t.Cleanup(stream.close)
	return stream
}

func chatDial(t require.TestingT, by *agora.ClientWithResponses, channel string, params agora.StreamChatParams) *chatStream {
	ctx, cancel := context.WithTimeout(context.Background(), chatPatience)
	response, err := by.StreamChat(ctx, channel, &params) //nolint:bodyclose // close does it
	stream := &chatStream{t: t, close: cancel}
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode)
	stream.header, stream.lines = response.Header, bufio.NewReader(response.Body)
	return stream
}

func (s *chatStream) event() (e chatEvent) {
	for {
		line, err := s.lines.ReadString('\n')
		require.NoError(s.t, err)
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "event":
			e.name = value
		case "id":
			e.id = value
		case "data":
			require.NoError(s.t, json.Unmarshal([]byte(value), &e))
		default:
			require.Equal(s.t, "\n", line)
			return e
		}
	}
}

// message is the next one, whichever kind of event holds it.
func (s *chatStream) message() (m agora.ChatMessage) {
	for len(s.pending) == 0 {
		e := s.event()
		require.NotEqual(s.t, "game_ended", e.Type)
		if s.pending = e.Messages; e.Type == "new_message" {
			return e.Message
		}
	}
	m, s.pending = s.pending[0], s.pending[1:]
	return m
}

// rest is what comes until the server closes the stream.
func (s *chatStream) rest() string {
	rest, err := io.ReadAll(s.lines)
	require.NoError(s.t, err)
	return string(rest)
}
