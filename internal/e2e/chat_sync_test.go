package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestChatSyncPagesByCountAndBySize(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room := s.Host(host)
	chatFill(t, s, room, 1005, 1)
	chatFill(t, s, room, 70, 1<<16)

	for _, c := range []struct {
		index        int64
		limit, count int
		more         bool
	}{{0, 1000, 1000, true}, {1, 2, 2, true}, {1006, 1000, 64, true}, {1070, 6, 6, false}, {1076, 10, 0, false}, {1 << 50, 10, 0, false}} {
		page := chatPage(t, host.Client, agora.SyncChatParams{Channel: room.Channel, Index: &c.index, Limit: &c.limit})
		require.Len(t, page.Messages, c.count, "from %d", c.index)
		for i, m := range page.Messages {
			require.Equal(t, max(c.index, 1)+int64(i), m.Index)
		}
		page.Messages = nil
		assert.Equal(t, agora.ChatPage{Count: c.count, HasMore: c.more, LastIndex: 1075}, page)
	}
}

func TestChatLongPollEndsWithNews(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room, other := s.Host(host), s.Replica()
	poll := func(index int64, seconds int) <-chan *agora.ChatPage {
		answer, client := make(chan *agora.ChatPage, 1), other.Client(host.APIKey)
		go func() {
			answer <- apitest.Must(client.SyncChatWithResponse(t.Context(), &agora.SyncChatParams{Channel: room.Channel, Index: &index, Wait: &seconds})).JSON200
		}()
		return answer
	}

	first, second := poll(1, 60), poll(2, 60)
	assert.Equal(t, &agora.ChatPage{Messages: []agora.ChatMessage{}}, <-poll(1, 1), "a wait that runs out is an empty page")
	chatSay(t, host.Client, room.Channel, "", "news")
	assert.Equal(t, "news", (<-first).Messages[0].Content)
	room.End()
	assert.Equal(t, &agora.ChatPage{Messages: []agora.ChatMessage{}, LastIndex: 1, Ended: true}, <-second)
}
