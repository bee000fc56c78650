package httpapi

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/chat"
)

type handedStream struct {
	sinks  chan chat.Sink
	closed chan struct{}
}

func (s handedStream) Start(sink chat.Sink) { s.sinks <- sink }
func (s handedStream) Close()               { s.closed <- struct{}{} }

func TestChatStreamWorksOverEachTransport(t *testing.T) {
	stream := handedStream{make(chan chat.Sink, 1), make(chan struct{}, 1)}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, chatStream{stream, r}.VisitStreamChatResponse(w))
	})
	overHTTP2 := func(h http.Handler) *httptest.Server {
		server := httptest.NewUnstartedServer(h)
		server.EnableHTTP2 = true
		server.StartTLS()
		return server
	}
	plain := httptest.NewServer(handler)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: plain.Listener.Addr().String()})

	for name, server := range map[string]*httptest.Server{"HTTP/1": plain, "HTTP/2": overHTTP2(handler), "proxy": overHTTP2(proxy)} {
		t.Cleanup(server.Close)
		for _, serverEnds := range []bool{true, false} {
			response, err := server.Client().Get(server.URL)
			require.NoError(t, err, name)
			sink, body := <-stream.sinks, bufio.NewReader(response.Body)
			require.NoError(t, sink.SetWriteDeadline(time.Now().Add(time.Minute)))
			_, err = io.WriteString(sink, "data: 1\n")
			require.NoError(t, err, name)
			line, err := body.ReadString('\n')
			require.NoError(t, err, name)
			assert.Equal(t, "data: 1\n", line, name)

			if serverEnds {
				require.NoError(t, sink.Close())
				_, err = body.ReadByte()
				assert.ErrorIs(t, err, io.EOF, name)
			}
			require.NoError(t, response.Body.Close())
			<-stream.closed
			_ = sink.Close()
		}
	}
}
