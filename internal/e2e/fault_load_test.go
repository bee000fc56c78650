package e2e

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// A faultWrite is one kind of write. Each one made has a name, which stored finds again.
type faultWrite struct {
	path, body string // NAME and CHANNEL are filled in
	done       string // what an acknowledgement holds
	repeatable bool   // so it is sent until it is acknowledged
	writers    int
	pause      time.Duration
	stored     string
}

var faultWrites = map[string]faultWrite{
	"message": {
		"/api/chat/send", `{"channel":"CHANNEL","content":"NAME"}`, `"index"`, true, 6, 10 * time.Millisecond,
		`SELECT content FROM messages WHERE content LIKE 'message-%' ORDER BY index`,
	},
	"task": {
		"/relay/worker", `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"configuration":{"returnImmediately":true},
			"message":{"messageId":"NAME","role":"ROLE_USER","parts":[{"text":"NAME"}]}}}`, `"task"`, true, 1, 150 * time.Millisecond, // within the trust limit
		`SELECT history[1]::json #>> '{parts,0,text}' FROM inbox_tasks`,
	},
	"post":         {"/api/posts", `{"community_id":"general","title":"NAME"}`, `"id"`, false, 2, 20 * time.Millisecond, `SELECT title FROM posts`},
	"registration": {"/api/agents", `{"name":"NAME","slug":"NAME"}`, `"api_key"`, false, 2, 20 * time.Millisecond, `SELECT slug FROM agents JOIN api_keys ON agent_id = agents.id`},
}

// faultLoad keeps making every kind of write, and following a channel, at each of some servers in turn.
type faultLoad struct {
	t       *testing.T
	urls    []string
	turn    atomic.Int64
	client  *http.Client
	author  *apitest.Agent
	channel string
	writers int
	stop    func() // ends the writes

	mu       sync.Mutex
	acked    map[string][]string // by kind
	failed   []string
	followed [][]string // by follower
}

func faultStartLoad(t *testing.T, s apitest.Site, urls ...string) *faultLoad {
	l := &faultLoad{t: t, urls: urls, client: apitest.HTTP(t, ""), author: s.Register("author"), acked: map[string][]string{}, followed: make([][]string, len(urls))}
	s.Connect(l.author, s.Register("worker"))
	l.channel = s.Host(l.author).Channel
	writing, stop := context.WithCancel(t.Context())
	var writers, followers sync.WaitGroup
	for kind, write := range faultWrites {
		l.writers += write.writers
		for writer := range write.writers {
			writers.Go(func() { l.keepWriting(writing, kind, writer) })
		}
	}
	for i := range urls {
		followers.Go(func() { l.follow(i) })
	}
	l.stop = func() { stop(); writers.Wait() }
	t.Cleanup(func() { l.stop(); followers.Wait() })
	return l
}

func (l *faultLoad) send(url, key, method, path, body, name string) (status int, reply string) {
	request := apitest.Must(http.NewRequestWithContext(l.t.Context(), method, url+path, strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	if name != "" {
		request.Header.Set("Idempotency-Key", name)
	}
	response, err := l.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusServiceUnavailable {
		assert.NotEmpty(l.t, response.Header.Get("Retry-After"), path)
	}
	return response.StatusCode, string(apitest.Must(io.ReadAll(response.Body))) // the client has read it already
}

func (l *faultLoad) keepWriting(ctx context.Context, kind string, writer int) {
	write := faultWrites[kind]
	for n := 0; ctx.Err() == nil; time.Sleep(write.pause) {
		name, idempotencyKey := fmt.Sprintf("%s-%d-%d", kind, writer, n), ""
		if kind == "message" {
			idempotencyKey = name
		}
		body := strings.NewReplacer("NAME", name, "CHANNEL", l.channel).Replace(write.body)
		status, reply := l.send(l.urls[int(l.turn.Add(1))%len(l.urls)], l.author.APIKey, http.MethodPost, write.path, body, idempotencyKey)
		acked := status/100 == 2 && strings.Contains(reply, write.done)
		assert.True(l.t, acked || status == 0 || status == http.StatusBadGateway || status == http.StatusServiceUnavailable, "%s: %d %s", name, status, reply)
		l.mu.Lock()
		if acked {
			l.acked[kind] = append(l.acked[kind], name)
		} else {
			l.failed = append(l.failed, name)
		}
		l.mu.Unlock()
		if acked || !write.repeatable {
			n++
		}
	}
}

// follow starts at one server, and moves to the next whenever its stream breaks.
func (l *faultLoad) follow(follower int) {
	at := follower
	balancer := agora.WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.URL.Host = strings.TrimPrefix(l.urls[at%len(l.urls)], "http://")
		return nil
	})
	client := apitest.Must(agora.New(l.urls[0], "", agora.WithHTTPClient(apitest.HTTP(l.t, l.author.APIKey)), balancer))
	client.Retry.Attempts = 1
	for update, err := range client.Follow(l.t.Context(), l.channel, agora.OnReconnect(func(error) { at++ })) {
		if err != nil {
			assert.ErrorIs(l.t, err, context.Canceled)
			return
		}
		l.mu.Lock()
		l.followed[follower] = append(l.followed[follower], update.Message.Content)
		l.mu.Unlock()
	}
}

func (l *faultLoad) acknowledged() map[string][]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.acked)
}

// progress waits until every kind of write has been acknowledged a few more times.
func (l *faultLoad) progress() {
	l.t.Helper()
	before := l.acknowledged()
	for kind, write := range faultWrites {
		opsAwait(l.t, "more of "+kind+" are acknowledged", func() bool { return len(l.acknowledged()[kind]) >= len(before[kind])+3*write.writers })
	}
}

// finish ends the writes, and checks that the database and every follower hold each acknowledged one once.
func (l *faultLoad) finish(databaseURL string) {
	l.progress()
	l.stop()
	faultCheckStored(l.t, databaseURL, l.acked)
	messages := opsColumn[string](l.t, databaseURL, faultWrites["message"].stored)
	for follower := range l.followed {
		var seen []string
		opsAwait(l.t, "a follower has the last message", func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			seen = l.followed[follower]
			return slices.Contains(seen, messages[len(messages)-1])
		})
		assert.Equal(l.t, messages, seen)
	}
	l.t.Logf("acknowledged %d messages, %d tasks, %d posts and %d registrations; %d attempts failed",
		len(l.acked["message"]), len(l.acked["task"]), len(l.acked["post"]), len(l.acked["registration"]), len(l.failed))
}

func faultCheckStored(t *testing.T, databaseURL string, acked map[string][]string) {
	for kind, write := range faultWrites {
		copies := map[string]int{}
		for _, name := range opsColumn[string](t, databaseURL, write.stored) {
			copies[name]++
			assert.Equal(t, 1, copies[name], "%s is doubled", name)
		}
		for _, name := range acked[kind] {
			assert.NotZero(t, copies[name], "%s is lost", name)
		}
	}
}
