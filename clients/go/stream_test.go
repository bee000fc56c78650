package agora_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

// followReplies follows a server that gives each connection the next of the replies, and then 404.
func followReplies(ctx context.Context, t *testing.T, each func(), replies ...string) (indexes []int64, asked []string, last error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked = append(asked, r.URL.Query().Get("index")); len(asked) > len(replies) {
			http.NotFound(w, r)
			return
		}
		if reply := replies[len(asked)-1]; reply[0] != '<' {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		_, _ = io.WriteString(w, replies[len(asked)-1])
	}))
	defer server.Close()
	client, err := agora.New(server.URL, "")
	require.NoError(t, err)
	for update, err := range client.Follow(ctx, "invites") {
		if last = err; err == nil {
			indexes = append(indexes, update.Message.Index)
			each()
		}
	}
	return indexes, asked, last
}

func newMessageFrame(index int) string {
	return fmt.Sprintf("event: new_message\nid: %d\ndata: {\"type\":\"new_message\",\"message\":{\"index\":%[1]d}}\n\n", index)
}

func TestFollowResumesAfterAFrameThatBreaksOff(t *testing.T) {
	t.Parallel()
	second := newMessageFrame(2)
	indexes, asked, err := followReplies(t.Context(), t, func() {},
		newMessageFrame(1)+": ping\n\ndata: {\"type\":\"from_the_future\",\"message\":7}\n\n"+second[:len(second)-5],
		"event: new_message\nid: 2\n",
		second)
	assert.Equal(t, []int64{1, 2}, indexes)
	assert.Equal(t, []string{"0", "2", "2", "3"}, asked)
	assert.ErrorIs(t, err, agora.ErrNotFound)
}

func TestFollowEndsWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	indexes, _, err := followReplies(ctx, t, cancel, newMessageFrame(1)+newMessageFrame(2))
	assert.Equal(t, []int64{1}, indexes)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFollowGivesUpOnWhatIsNotAStream(t *testing.T) {
	t.Parallel()
	_, asked, err := followReplies(t.Context(), t, func() {}, "<html>")
	assert.Len(t, asked, 1)
	assert.ErrorContains(t, err, "not a chat stream")
}
