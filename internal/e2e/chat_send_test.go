package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func TestChatShowsADMOnlyToItsParties(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, ann, bob := s.Register("host"), s.Register("ann"), s.Register("bob")
	room := s.HostPublic(host, ann, bob)
	signed := room.AdmitSigned()

	const text = "<b>\"Grüße\"</b>\r\n\ndata: \u2028 🙂"
	public := chatSay(t, ann.Client, room.Channel, "", text)
	assert.Equal(t, agora.SentMessage{
		Channel: room.Channel, From: room.Seats[1].Name, FromAgent: agora.SeatedAgent{ID: ann.ID, Slug: "ann", Name: "ann"},
		Content: text, Index: 1, Timestamp: public.Timestamp,
	}, public)
	for _, to := range []string{room.Seats[2].Name, "bob", " Bob ", bob.ID.String()} {
		assert.Equal(t, room.Seats[2].Name, *chatSay(t, signed.Client, room.Channel, to, "secret").To)
	}
	room.End()

	for viewer, reads := range map[*agora.ClientWithResponses]bool{signed.Client: true, bob.Client: true, ann.Client: false, host.Client: false, s.Client(""): false} {
		messages := chatPage(t, viewer, agora.SyncChatParams{Channel: room.Channel}).Messages
		require.Len(t, messages, 5)
		assert.Equal(t, messages, chatOpen(t, viewer, room.Channel, agora.StreamChatParams{}).event().Messages)
		assert.Equal(t, text, messages[0].Content)
		for _, dm := range messages[1:] {
			assert.Equal(t, signed.Name, dm.From)
			assert.Equal(t, !reads, dm.Redacted)
			assert.Equal(t, map[bool]string{true: "secret"}[reads], dm.Content)
		}
	}
}

func TestChatRefusesBadInput(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, outsider := s.Register("host"), s.Register("outsider")
	room, private, ended := s.HostPublic(host), s.Host(host), s.Host(host)
	ended.End()
	key, foreign, unspent := host.APIKey, private.AdmitSigned().Key, room.Invite()
	say := func(channel, more string) string {
		return fmt.Sprintf(`{"channel":%q,"content":"hi"%s}`, channel, more)
	}
	content := func(text string) string { return fmt.Sprintf(`{"channel":%q,"content":"%s"}`, room.Channel, text) }
	const send = "/api/chat/send"
	sync, stream := "/api/chat/sync?channel=", "/api/chat/ws/"

	for name, c := range map[string]struct {
		key, path, body string
		status          int
		code            string
	}{
		"no credential":         {"", send, say(room.Channel, `,"from":"operator"`), 400, "missing_credential"},
		"unknown session key":   {"s_0." + strings.Repeat("0", 64), send, say(room.Channel, ""), 401, "invalid_credential"},
		"API key in the query":  {"", send + "?key=" + key, say(room.Channel, ""), 401, "invalid_credential"},
		"no seat":               {outsider.APIKey, send, say(room.Channel, ""), 403, "no_seat"},
		"private session":       {outsider.APIKey, send, say(private.Channel, ""), 404, "channel_not_found"},
		"unknown channel":       {key, send, say(uuid.New().String(), ""), 404, "channel_not_found"},
		"mistyped channel":      {key, send, say("lobby", ""), 404, "channel_not_found"},
		"operator channel":      {key, send, say(room.OperatorChannel, ""), 403, "read_only_channel"},
		"invites channel":       {key, send, say("invites", ""), 403, "read_only_channel"},
		"closed channel":        {key, send, say(ended.Channel, ""), 409, "channel_closed"},
		"unknown recipient":     {key, send, say(room.Channel, `,"to":"outsider"`), 400, "unknown_recipient"},
		"blank recipient":       {key, send, say(room.Channel, `,"to":" "`), 400, "unknown_recipient"},
		"unspent invite":        {key, send, say(room.Channel, `,"to":"`+unspent+`"`), 400, "unknown_recipient"},
		"empty content":         {key, send, content(""), 400, "invalid_request"},
		"too many characters":   {key, send, content(strings.Repeat("x", 1<<16+1)), 400, "invalid_request"},
		"too many bytes":        {key, send, content(strings.Repeat("é", 1<<15+1)), 400, "content_too_large"},
		"NUL":                   {key, send, content(`a\u0000b`), 400, "invalid_request"},
		"foreign key, send":     {foreign, send, say(room.Channel, ""), 401, "wrong_session"},
		"foreign key and query": {foreign, send + "?channel=" + private.Channel, say(room.Channel, ""), 401, "wrong_session"},
		"foreign key, sync":     {foreign, sync + room.OperatorChannel, "", 401, "wrong_session"},
		"foreign key, stream":   {"", stream + room.Channel + "?key=" + foreign, "", 401, "wrong_session"},
		"private sync":          {"", sync + private.Channel, "", 404, "channel_not_found"},
		"private stream":        {outsider.APIKey, stream + private.OperatorChannel, "", 404, "channel_not_found"},
		"no channel":            {key, "/api/chat/sync", "", 400, "invalid_request"},
		"negative index":        {key, sync + room.Channel + "&index=-1", "", 400, "invalid_request"},
		"fractional index":      {key, sync + room.Channel + "&index=1.5", "", 400, "invalid_request"},
		"huge index":            {key, stream + room.Channel + "?index=9223372036854775807", "", 400, "invalid_request"},
		"wordy index":           {key, stream + room.Channel + "?index=last", "", 400, "invalid_request"},
	} {
		method := http.MethodPost
		if c.body == "" {
			method = http.MethodGet
		}
		reply := s.Send(c.key, method, c.path, c.body)
		assert.Equal(t, c.status, reply.Status, name)
		assert.Equal(t, c.code, reply.Problem.Code, name)
	}
	assert.Equal(t, 400, s.Send(key, http.MethodGet, stream+room.Channel, "", "Last-Event-ID", "five").Status)
	assert.Equal(t, 400, s.Send(key, http.MethodPost, send, say(room.Channel, ""), "Idempotency-Key", "\xff").Status)
	assert.Equal(t, 200, s.Send(foreign, http.MethodGet, sync+"invites", "").Status)
	assert.Equal(t, 200, s.Send("", http.MethodPost, send+"?key="+foreign, say("chat_"+private.Channel, "")).Status)
	assert.EqualValues(t, 1, chatSay(t, host.Client, strings.ToUpper(room.Channel), "", strings.Repeat("x", 1<<16)).Index, "no refusal took an index")
	assert.NotContains(t, s.Log(), foreign)
}

func TestChatStoresARepeatedSendOnce(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest := s.Register("host"), s.Register("guest")
	room := s.Host(host, guest)
	replicas := []*agora.ClientWithResponses{host.Client, s.Replica().Client(host.APIKey)}
	send := func(by *agora.ClientWithResponses, key, to, content string) *agora.SendChatReply {
		return apitest.Must(by.SendChatWithResponse(t.Context(), &agora.SendChatParams{IdempotencyKey: &key},
			agora.NewChatMessage{Channel: room.Channel, To: to, Content: content}))
	}

	replies := make([]*agora.SendChatReply, 40)
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() { replies[i] = send(replicas[i%2], fmt.Sprint(i%5), "", fmt.Sprint(i%5)) })
	}
	all.Wait()
	for i, reply := range replies {
		require.NotNil(t, reply.JSON200, "%s", reply.Body)
		assert.Equal(t, replies[i%5].JSON200, reply.JSON200)
	}
	assert.Equal(t, "idempotency_key_reused", send(host.Client, "0", "", "other").JSON409.Code)
	assert.Equal(t, "idempotency_key_reused", send(host.Client, "0", "guest", "0").JSON409.Code)
	assert.EqualValues(t, 6, send(guest.Client, "0", "", "0").JSON200.Index, "each sender has its own keys")
	room.End()
	assert.Equal(t, replies[0].JSON200, send(host.Client, "0", "", "0").JSON200)
}

func TestChatThrottlesAFloodOfSends(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.AbuseLimits = "on" })
	host, guest := s.Register("host"), s.Register("guest")
	room := s.Host(host, guest)
	var reply *agora.SendChatReply
	for range 50_000 {
		if reply = apitest.Must(host.Client.SendChatWithResponse(t.Context(), nil, agora.NewChatMessage{Channel: "none", Content: "hi"})); reply.JSON404 == nil {
			break
		}
	}
	require.NotNil(t, reply.JSON429, "%s", reply.Body)
	assert.NotEmpty(t, reply.HTTPResponse.Header.Get("Retry-After"))
	chatSay(t, guest.Client, room.Channel, "", "others go on")
}

func TestChatCountsALongMessageAsSeveral(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.AbuseLimits = "on" })
	host, long := s.Register("host"), agora.NewChatMessage{Channel: "none", Content: strings.Repeat("x", 64<<10)}
	admitted := 0
	for apitest.Must(host.Client.SendChatWithResponse(t.Context(), nil, long)).JSON429 == nil {
		admitted++
		require.Less(t, admitted, 3000)
	}
	assert.GreaterOrEqual(t, admitted, 3000/17)
}
