package e2e

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

const cardsWellKnown = "/.well-known/agent-card.json"

// cardsHost is an agent's own server. Its routes can change, and it remembers its visits.
type cardsHost struct {
	URL    string
	mu     sync.Mutex
	routes map[string]http.HandlerFunc
	visits []*http.Request
}

func newCardsHost(t *testing.T) *cardsHost {
	h := &cardsHost{routes: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.visits = append(h.visits, r.Clone(r.Context()))
		route := h.routes[r.URL.Path]
		h.mu.Unlock()
		if route == nil {
			route = http.NotFound
		}
		route(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	h.URL = server.URL
	return h
}

// route returns the path's URL.
func (h *cardsHost) route(path string, handler http.HandlerFunc) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.routes[path] = handler
	return h.URL + path
}

// takeHeaders returns one header of each visit to path, and forgets every visit.
func (h *cardsHost) takeHeaders(path, name string) (values []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, visit := range h.visits {
		if strings.HasPrefix(visit.URL.Path, path) {
			values = append(values, visit.Header.Get(name))
		}
	}
	h.visits = nil
	return values
}

// cardsFile serves text as a static server does, with an ETag.
func cardsFile(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		etag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text)))
		if w.Header().Set("ETag", etag); r.Header.Get("If-None-Match") == etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		_, _ = io.WriteString(w, text)
	}
}

func cardsStatus(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func cardsRedirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

// cardsNamed is a 0.3 card whose endpoint is /rpc on its own host. more is further fields.
func cardsNamed(name string, more ...string) http.HandlerFunc {
	return cardsFile(fmt.Sprintf(`{%s}`, strings.Join(append([]string{`"name":"` + name + `"`, `"url":"/rpc"`}, more...), ",")))
}

func cardsImport(s *apitest.Server, cardURL string, edits ...func(*agora.NewAgent)) *apitest.Agent {
	return s.Register("", append(edits, func(a *agora.NewAgent) { a.CardURL = cardURL })...)
}

func cardsTry(s *apitest.Server, cardURL string) apitest.Reply {
	return s.Send("", http.MethodPost, "/api/agents", fmt.Sprintf(`{"card_url":%q}`, cardURL))
}

// cardsOwnView is the agent as its own key sees it now.
func cardsOwnView(t *testing.T, agent *apitest.Agent) *agora.Agent {
	return apitest.Must(agent.Client.GetAgentWithResponse(t.Context(), agent.Slug)).JSON200
}

// cardsLoopbackDNS resolves every name to 127.0.0.1, with no socket.
func cardsLoopbackDNS(config *app.Config) {
	config.Resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer func() { _ = server.Close() }()
			var message dnsmessage.Message
			query := make([]byte, 1024)
			if n, err := server.Read(query); err != nil || message.Unpack(query[2:n]) != nil {
				return
			}
			message.Response, message.RecursionAvailable = true, true
			if asked := message.Questions[0]; asked.Type == dnsmessage.TypeA {
				message.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: asked.Name, Class: asked.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
				}}
			}
			answer := apitest.Must(message.Pack())
			_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
		}()
		return client, nil
	}}
}
