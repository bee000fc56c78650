package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

type relayStream struct {
	*http.Response
	t     *testing.T
	lines *bufio.Reader
	emit  chan string   // to the target, which writes each text at once
	left  chan struct{} // closed when the target's request ends

	caller, target *apitest.Agent
}

func openRelayStream(t *testing.T, s *apitest.Server, silenceSeconds int) *relayStream {
	stream := &relayStream{t: t, emit: make(chan string), left: make(chan struct{})}
	stream.caller, stream.target = relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		defer close(stream.left)
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			w.(http.Flusher).Flush()
			select {
			case text := <-stream.emit:
				_, _ = io.WriteString(w, text)
			case <-r.Context().Done():
				return
			}
		}
	}, func(a *agora.NewAgent) { a.RelayTimeoutSeconds = silenceSeconds })
	var err error
	stream.Response, err = stream.caller.Client.CallAgent(t.Context(), "target", nil, agora.RPCRequest{ID: "s", Method: "SendStreamingMessage"}) //nolint:bodyclose // at cleanup
	require.NoError(t, err)
	t.Cleanup(func() { _ = stream.Body.Close() })
	stream.lines = bufio.NewReader(stream.Body)
	return stream
}

// next is the next line that is not blank.
func (s *relayStream) next() string {
	for {
		line, err := s.lines.ReadString('\n')
		require.NoError(s.t, err)
		if line = strings.TrimSpace(line); line != "" {
			return line
		}
	}
}

func (s *relayStream) nextData() string {
	for {
		if line := s.next(); line != ": ping" {
			return line
		}
	}
}

func TestRelayStreamFlushesEachEventAndEndsWithItsCaller(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	stream := openRelayStream(t, s, 600)
	assert.Equal(t, "no", stream.Header.Get("X-Accel-Buffering"))
	assert.Equal(t, "no-cache", stream.Header.Get("Cache-Control"))

	const first = `data: {"result":{"task":{"id":"t","contextId":"c","status":{}}}}`
	stream.emit <- first + "\r\n\r\n"
	assert.Equal(t, first, stream.nextData())
	var recorded int
	require.NoError(t, s.DB().QueryRow(t.Context(), `SELECT count(*) FROM task_owners`).Scan(&recorded))
	assert.Equal(t, 2, recorded, "the task and its context are on record before the caller sees them")

	large := `data: {"result":"` + strings.Repeat("x", 10<<20) + `"}`
	stream.emit <- large + "\n\n"
	assert.Len(t, stream.nextData(), len(large))

	require.NoError(t, stream.Body.Close())
	<-stream.left
}

func TestRelayStreamTimesOutOnSilenceNotOnLength(t *testing.T) {
	t.Parallel()
	stream := openRelayStream(t, apitest.Start(t), 2)
	// A ping comes after a quarter of the timeout, so five rounds outlast it. Each ping falls inside a split event.
	for range 5 {
		stream.emit <- `data: {"res`
		assert.Equal(t, ": ping", stream.next())
		stream.emit <- "ult\":1}\n\n"
		assert.Equal(t, `data: {"result":1}`, stream.nextData())
	}
	last := stream.nextData()
	assert.Contains(t, last, `"code":-32603`)
	assert.Contains(t, last, `"id":"s"`)
	assert.Contains(t, last, "sent nothing for 2 s")
	<-stream.left
}

func TestRelayStreamCannotNameTasksWithoutEnd(t *testing.T) {
	t.Parallel()
	stream := openRelayStream(t, apitest.Start(t), 600)
	name := func(task int) string {
		stream.emit <- fmt.Sprintf(`data: {"result":{"task":{"id":"%d","status":{}}}}`+"\n\n", task)
		return stream.nextData()
	}
	for task := range 100 {
		assert.Contains(t, name(task), `"result"`)
		assert.Contains(t, name(0), `"result"`)
	}
	assert.Contains(t, name(100), "at most 100 tasks")
	<-stream.left
}
