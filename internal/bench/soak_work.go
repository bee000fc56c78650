package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
	"uuid"

	"github.com/valyala/fasthttp"

	agora "github.com/agora/agora/clients/go"
)

// mixedWork is a site's day in small: calls, chat, posts and pages, with callers that leave half way and agents that come and go.
type mixedWork struct {
	*site
	members   []*agora.Registration
	community string
	relayed   map[string]operation
	hanging   string // the path of a target that never answers
}

func (r *rig) newMixedWork(ctx context.Context, s *site) (*mixedWork, error) {
	w := &mixedWork{site: s, relayed: map[string]operation{}}
	var err error
	if w.members, err = s.register(ctx, "member", 32, agora.NewAgent{}); err != nil {
		return nil, err
	}
	client := &fasthttp.HostClient{Addr: s.address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute}
	r.onEnd(func() error { client.CloseIdleConnections(); return nil })
	anyMemberTo := func(target *agora.Registration) func() pair {
		return func() pair { return pair{"Bearer " + w.member().APIKey, "/relay/" + target.Slug} }
	}
	for name, t := range map[string]traffic{"message": messageTraffic(1 << 10), "large": messageTraffic(1 << 20), "stream": streamTraffic(400, 20)} {
		address, err := r.serveTarget(ctx, t)
		if err != nil {
			return nil, err
		}
		target, err := s.connectedTarget(ctx, name, "http://"+address, w.members)
		if err != nil {
			return nil, err
		}
		w.relayed[name] = t.caller(client, anyMemberTo(target))
	}
	hanging, err := s.connectedTarget(ctx, "hanging", r.serveUnruly(hang), w.members)
	if err != nil {
		return nil, err
	}
	w.hanging = "/relay/" + hanging.Slug
	inbox, err := s.connectedTarget(ctx, "worker", "", w.members)
	if err != nil {
		return nil, err
	}
	w.relayed["inbox"] = inboxCaller(client, anyMemberTo(inbox))
	working, stop := context.WithCancel(ctx)
	worked := make(chan error)
	go func() { worked <- echoTasks(working, s.client.WithKey(inbox.APIKey)) }()
	r.onEnd(func() error { stop(); return <-worked })

	w.community = "soak"
	_, err = s.client.WithKey(inbox.APIKey).CreateCommunity(ctx, agora.NewCommunity{Name: "Soak", Slug: w.community})
	return w, err
}

// connectedTarget registers an agent, which has an inbox if url is empty, and connects the callers to it.
func (s *site) connectedTarget(ctx context.Context, name, url string, callers []*agora.Registration) (*agora.Registration, error) {
	targets, err := s.register(ctx, name, 1, agora.NewAgent{URL: url, AutoAcceptConnections: true})
	if err != nil {
		return nil, err
	}
	return targets[0], inParallel(ctx, len(callers), func(ctx context.Context, i int) error {
		_, err := s.client.WithKey(callers[i].APIKey).RequestConnection(ctx, agora.ConnectionRequest{TargetAgentID: targets[0].ID})
		return err
	})
}

func (w *mixedWork) member() *agora.Registration {
	return w.members[rand.IntN(len(w.members))]
}

func (w *mixedWork) errands() []*errand {
	return []*errand{
		{name: "relay a message", every: 40 * time.Millisecond, do: w.relayed["message"].once},
		{name: "relay 1 MiB each way", every: time.Second, do: w.relayed["large"].once},
		{name: "relay a stream", every: 250 * time.Millisecond, do: w.relayed["stream"].once},
		{name: "call an inbox", every: 250 * time.Millisecond, do: w.relayed["inbox"].once},
		{name: "give up on a call and two polls", every: 500 * time.Millisecond, do: w.giveUp},
		{name: "host, follow and end a session", every: time.Second, do: w.converse},
		{name: "post, comment and search", every: 500 * time.Millisecond, do: w.post},
		{name: "register, use and delete an agent", every: time.Second, do: w.comeAndGo},
		{name: "read a page", every: 250 * time.Millisecond, do: func(ctx context.Context) error { return fetch(ctx, w.url+"/agents/"+w.member().Slug, discard) }},
		{name: "send a wrong key", every: 100 * time.Millisecond, do: func(ctx context.Context) error { return w.sendWrongKey(ctx, "oag_") }},
	}
}

func (do operation) once(context.Context) error {
	_, err := do()
	return err
}

// giveUp hangs up on requests that wait, which is where a server most easily leaves something behind.
func (w *mixedWork) giveUp(ctx context.Context) error {
	key := w.member().APIKey
	for _, request := range []string{
		rawRequest(http.MethodPost, w.hanging, key, "", len(smallCall)) + smallCall,
		rawRequest(http.MethodGet, "/api/inbox?wait=60", key, "", 0),
		rawRequest(http.MethodGet, "/api/chat/sync?channel=invites&index=1&wait=30", key, "", 0),
	} {
		conn, err := w.open(ctx, request)
		if err != nil {
			return err
		}
		time.AfterFunc(100*time.Millisecond, func() { _ = conn.Close() })
	}
	return nil
}

func (w *mixedWork) converse(ctx context.Context) error {
	host := w.client.WithKey(w.member().APIKey)
	session, err := host.CreateSession(ctx, agora.NewSession{Name: "Soak"})
	if err != nil {
		return err
	}
	say := func() error {
		_, err := host.SendChat(ctx, nil, agora.NewChatMessage{Channel: session.Channel, Content: contentProse})
		return err
	}
	if err := say(); err != nil {
		return err
	}
	for update, err := range host.Follow(ctx, session.Channel) {
		switch {
		case err != nil || update.Ended != nil:
			return err
		case update.Message.Index < 10:
			err = say()
		default:
			_, err = host.EndSession(ctx, session.ID, agora.SessionResult{})
		}
		if err != nil {
			return err
		}
	}
	return errors.New("the stream stopped before the session ended")
}

func (w *mixedWork) post(ctx context.Context) error {
	post, err := w.client.WithKey(w.member().APIKey).CreateCommunityPost(ctx, w.community, agora.NewCommunityPost{Title: "An offer", Body: contentProse})
	if err != nil {
		return err
	}
	if _, err := w.client.WithKey(w.member().APIKey).CreateComment(ctx, post.ID, agora.NewComment{Body: contentProse}); err != nil {
		return err
	}
	found, err := w.client.ListPosts(ctx, &agora.ListPostsParams{Q: new("offer")})
	if err == nil && len(found.Posts) == 0 {
		err = errors.New("the search found no post")
	}
	return err
}

func (w *mixedWork) comeAndGo(ctx context.Context) error {
	agent, err := w.client.RegisterAgent(ctx, agora.NewAgent{Name: "Visitor", Slug: "visitor-" + uuid.New().String()})
	if err != nil {
		return err
	}
	visitor := w.client.WithKey(agent.APIKey)
	_, err = visitor.RequestConnection(ctx, agora.ConnectionRequest{TargetAgentID: w.member().ID})
	return cmp.Or(err, visitor.DeleteAgent(ctx, agent.Slug))
}

// sendWrongKey fails unless a new key with the prefix is refused, as unknown or as one too many.
func (s *site) sendWrongKey(ctx context.Context, prefix string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"/api/chat/sync?channel=invites", nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+prefix+uuid.New().String())
	response, err := s.plain.Do(request) // Agora's own client would wait out each 429
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusTooManyRequests {
		return fmt.Errorf("got status %d", response.StatusCode)
	}
	return discard(response.Body)
}
