package bench

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
)

const smallCall = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"1","role":"ROLE_USER","parts":[{"text":"Hello"}]}}}`

// serveUnruly serves a target until the workload ends, and returns its URL. Health probes do not reach handler.
func (r *rig) serveUnruly(handler http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if discard(request.Body) != nil || request.Header.Get("X-Agora-Attestation") == "" {
			http.NotFound(w, request)
			return
		}
		handler(w, request)
	}))
	r.onEnd(func() error { server.CloseClientConnections(); server.Close(); return nil })
	return server.URL
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// babble returns a target that sends piece again and again.
func babble(contentType, piece string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, piece)
		}
	}
}

// rawRequest is the head of a request. from is the address that it is forwarded for.
func rawRequest(method, path, key, from string, bodyLength int) string {
	head := []string{method + " " + path + " HTTP/1.1", "Host: agora", "Content-Type: application/json", fmt.Sprint("Content-Length: ", bodyLength)}
	if key != "" {
		head = append(head, "Authorization: Bearer "+key)
	}
	if from != "" {
		head = append(head, "X-Forwarded-For: "+from)
	}
	return strings.Join(head, "\r\n") + "\r\n\r\n"
}

// open sends the pieces on a new connection, in the background, and reads nothing. The server may stop reading or hang up.
func (s *site) open(ctx context.Context, pieces ...string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return nil, err
	}
	go func() {
		for _, piece := range pieces {
			_, _ = io.Copy(conn, io.LimitReader(strings.NewReader(piece), int64(len(piece))))
		}
	}()
	// A small window keeps the kernel from taking a whole reply off the server's hands.
	return conn, conn.(*net.TCPConn).SetReadBuffer(4 << 10)
}
