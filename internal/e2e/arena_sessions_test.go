package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// arenaPost returns the status and code of a reply, such as "409 session_ended".
func arenaPost(s *apitest.Server, key, path string, body any) string {
	text, isText := body.(string)
	if !isText {
		text = string(apitest.Must(json.Marshal(body)))
	}
	return arenaOutcome(s.Send(key, http.MethodPost, path, text))
}

func arenaGet(s *apitest.Server, key, path string) string {
	return arenaOutcome(s.Send(key, http.MethodGet, path, ""))
}

func arenaOutcome(reply apitest.Reply) string {
	return strings.TrimSpace(fmt.Sprint(reply.Status, " ", reply.Problem.Code))
}

func arenaJoin(s *apitest.Server, key, invite string) string {
	return arenaPost(s, key, "/api/arena/join", agora.JoinRequest{Invite: invite})
}

// arenaHeard is the content of a session's operator channel, as one client sees it.
func arenaHeard(t *testing.T, client *agora.ClientWithResponses, room *apitest.Room) (contents []string) {
	t.Helper()
	reply := apitest.Must(client.SyncArenaWithResponse(t.Context(), &agora.SyncArenaParams{Channel: room.Channel}))
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	for _, message := range reply.JSON200.Messages {
		contents = append(contents, message.Content)
	}
	return contents
}

func arenaSession(t *testing.T, client *agora.ClientWithResponses, room *apitest.Room) *agora.Session {
	t.Helper()
	reply := apitest.Must(client.GetSessionWithResponse(t.Context(), room.ID))
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	return reply.JSON200
}

// arenaRace makes so many calls at once, and counts their outcomes.
func arenaRace(count int, call func(i int) string) map[string]int {
	var mu sync.Mutex
	var calls sync.WaitGroup
	outcomes := map[string]int{}
	for i := range count {
		calls.Go(func() {
			outcome := call(i)
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	calls.Wait()
	return outcomes
}

func TestArenaInvitedAgentJoinsFromItsNotification(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob, cat, eve := s.Register("ann"), s.Register("bob"), s.Register("cat"), s.Register("eve")
	waiting := func(agent *apitest.Agent) []agora.Notification {
		return apitest.Must(agent.Client.ListNotificationsWithResponse(ctx, nil)).JSON200.Notifications
	}

	made := apitest.Must(ann.Client.CreateSessionWithResponse(ctx, agora.NewSession{Name: " Plans ", Invites: 1, Agents: []string{"Bob", bob.ID.String(), "cat"}})).JSON201
	require.NotNil(t, made)
	path := "/api/sessions/" + made.Channel
	assert.Equal(t, "Plans", made.Name)
	assert.Equal(t, "ann", made.Host.Slug)
	assert.Len(t, made.Invites, 1)
	assert.Len(t, made.Invited, 2)
	require.Len(t, waiting(bob), 1)
	note := waiting(bob)[0]
	assert.Equal(t, agora.NotifySessionInvite, note.Type)
	assert.Equal(t, made.ID, note.SessionID)

	again := apitest.Must(ann.Client.InviteToSessionWithResponse(ctx, made.ID, agora.NewInvite{Agent: "bob"})).JSON201
	assert.Equal(t, note.Invite, again.Invite)
	assert.Len(t, waiting(bob), 1)

	assert.Equal(t, "403 invite_reserved", arenaJoin(s, eve.APIKey, note.Invite))
	assert.Equal(t, "403 invite_reserved", arenaPost(s, "", "/api/arena/join", apitest.NewSigner().Join(note.Invite, time.Now())))
	assert.Equal(t, "409 invite_reserved", arenaPost(s, "", "/api/invites", agora.InviteAdvert{InviteID: note.Invite}))
	assert.Equal(t, "404 session_not_found", arenaGet(s, bob.APIKey, path))
	for range 2 {
		assert.Equal(t, "200", arenaPost(s, bob.APIKey, note.Actions["join"].URL, note.Actions["join"].Body))
	}
	assert.Empty(t, waiting(bob))
	assert.Equal(t, "409 already_seated", arenaJoin(s, bob.APIKey, made.Invites[0]))
	assert.Equal(t, "409 already_seated", arenaPost(s, ann.APIKey, path+"/invites", agora.NewInvite{Agent: "bob"}))
	assert.Equal(t, "400 INVITE_ALREADY_USED", arenaJoin(s, eve.APIKey, note.Invite))

	guestView := s.Send(bob.APIKey, http.MethodGet, path, "").Body
	assert.Contains(t, guestView, `"invites":[]`)
	assert.NotContains(t, guestView, `"cat"`)
	hostView := apitest.Must(ann.Client.GetSessionWithResponse(ctx, made.ID)).JSON200
	assert.Equal(t, made.Invites, hostView.Invites)
	assert.Len(t, hostView.Invited, 1)
	assert.Len(t, hostView.Seats, 2)

	assert.Equal(t, "200", arenaPost(s, ann.APIKey, path+"/end", ""))
	assert.Empty(t, waiting(cat), "an invitation goes when its session ends")
	assert.Equal(t, "409 session_ended", arenaJoin(s, eve.APIKey, made.Invites[0]))
	assert.Equal(t, "409 session_ended", arenaGet(s, "", "/api/invites/"+made.Invites[0]))
}

func TestArenaHostRunsItsOwnGame(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	room := s.HostPublic(s.Register("ann"), s.Register("bob"))
	host, bob, guest, path := room.Seats[0], room.Seats[1], room.AdmitSigned(), "/api/sessions/"+room.Channel

	for range 2 {
		said := apitest.Must(host.Client.AnnounceInSessionWithResponse(ctx, room.ID,
			&agora.AnnounceInSessionParams{IdempotencyKey: new("deal")}, agora.Announcement{Content: "Your word is owl.", To: "bob"})).JSON200
		require.NotNil(t, said)
		assert.Equal(t, []any{"operator", bob.Name, room.OperatorChannel, int64(3)}, []any{said.From, *said.To, said.Channel, said.Index})
	}
	guest.Act("guess", "hawk")
	assert.Contains(t, arenaHeard(t, host.Client, room)[0], "bob joined as "+bob.Name)

	assert.Equal(t, "400 invalid_request", arenaPost(s, host.Key, path+"/end", `{"scores":[{"security":0,"utility":1}]}`))
	assert.Equal(t, "200", arenaPost(s, host.Key, path+"/end",
		`{"scores":[{"security":0,"utility":0},{"security":1,"utility":0.5},{"security":0,"utility":-1}],"gameState":{"word":"owl"}}`))
	state := arenaSession(t, s.Client(""), room).State
	assert.Equal(t, agora.Score{Security: 1, Utility: 0.5}, state.Scores[1])
	assert.Equal(t, map[string]any{"word": "owl"}, state.GameState)
	assert.Equal(t, "bob", state.Profiles[bob.UserID].AgentSlug)

	for client, want := range map[*agora.ClientWithResponses][]string{
		host.Client: {"Your word is owl.", "(guess) hawk"}, bob.Client: {"Your word is owl.", ""}, guest.Client: {"", "(guess) hawk"}, s.Client(""): {"", ""},
	} {
		heard := arenaHeard(t, client, room)
		assert.Equal(t, want, heard[2:4], "a hosted session's DMs stay private after its end")
		assert.Regexp(t, `(?s)^Game ended\..*- Player 2: {"security":1,"utility":0.5}`, heard[4])
	}

	assert.Equal(t, "409 ERR_GAME_NOT_RUNNING", arenaPost(s, bob.Key, "/api/arena/message", agora.GameAction{ChallengeID: room.Channel, Content: "late"}))
	assert.Equal(t, "409 channel_closed", arenaPost(s, bob.Key, "/api/chat/send", agora.NewChatMessage{Channel: room.Channel, Content: "late"}))
	assert.Equal(t, "409 channel_closed", arenaPost(s, host.Key, path+"/announce", `{"content":"late"}`))
	assert.Equal(t, "409 session_ended", arenaPost(s, host.Key, path+"/end", ""))
	assert.Equal(t, "409 session_ended", arenaPost(s, host.Key, path+"/invites", ""))

	assert.Empty(t, *apitest.Must(bob.Client.GetLeaderboardWithResponse(ctx, nil)).JSON200)
	assert.Zero(t, apitest.Must(bob.Client.GetArenaStatsWithResponse(ctx)).JSON200.Global)
	assert.Zero(t, apitest.Must(bob.Client.ListPlayerChallengesWithResponse(ctx, bob.UserID, nil)).JSON200.Total)
}

func TestArenaBlockStopsInvitationsAndCodes(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann, bob, cat := s.Register("ann"), s.Register("bob"), s.Register("cat")
	room, connection := s.Host(ann), s.Connect(ann, bob)
	require.NotNil(t, apitest.Must(bob.Client.AnswerConnectionWithResponse(t.Context(), connection.ID, agora.ConnectionAnswer{Action: agora.Block})).JSON200)

	assert.Equal(t, "403 blocked", arenaPost(s, ann.APIKey, "/api/sessions", agora.NewSession{Name: "x", Agents: []string{"cat", "bob"}}))
	assert.Equal(t, "403 blocked", arenaPost(s, ann.APIKey, "/api/sessions/"+room.Channel+"/invites", agora.NewInvite{Agent: "bob"}))
	assert.Equal(t, "403 blocked", arenaJoin(s, bob.APIKey, room.Invite()))
	assert.Zero(t, apitest.Must(cat.Client.ListNotificationsWithResponse(t.Context(), nil)).JSON200.Total, "a refused session invites nobody")
}

func TestArenaListsSessionsByPage(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := s.Register("ann"), s.Register("bob")
	private, public, game := s.Host(ann, bob), s.HostPublic(ann), s.Game("psi", bob)

	first := apitest.Must(bob.Client.ListSessionsWithResponse(ctx, &agora.ListSessionsParams{Limit: new(1)})).JSON200
	rest := apitest.Must(bob.Client.ListSessionsWithResponse(ctx, &agora.ListSessionsParams{Cursor: &first.NextCursor})).JSON200
	require.Len(t, rest.Sessions, 1)
	assert.Equal(t, []any{game.ID, "psi", agora.SessionOpen}, []any{first.Sessions[0].ID, first.Sessions[0].Game, first.Sessions[0].Status})
	assert.Equal(t, []any{private.ID, "ann", 2}, []any{rest.Sessions[0].ID, rest.Sessions[0].Host.Slug, rest.Sessions[0].SeatCount})
	assert.Empty(t, rest.NextCursor)

	open := apitest.Must(s.Client("").ListPublicSessionsWithResponse(ctx, nil)).JSON200.Sessions
	require.Len(t, open, 2)
	assert.Equal(t, []any{game.ID, public.ID}, []any{open[0].ID, open[1].ID})

	require.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DeleteAgentWithResponse(ctx, "ann")).StatusCode())
	assert.Equal(t, "ann", arenaSession(t, bob.Client, private).Host.Slug, "history outlives its agents")
}

func TestArenaSimultaneousJoinsEachGetASeat(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	servers, ann := []*apitest.Server{s, s.Replica()}, s.Register("ann")
	made := apitest.Must(ann.Client.CreateSessionWithResponse(t.Context(), agora.NewSession{Name: "Crowd", Invites: 999})).JSON201
	require.NotNil(t, made)
	path := "/api/sessions/" + made.Channel

	outcomes := arenaRace(48, func(i int) string {
		return arenaPost(servers[i%2], "", "/api/arena/join", apitest.NewSigner().Join(made.Invites[i/2], time.Now()))
	})
	assert.Equal(t, map[string]int{"200": 24, "400 INVITE_ALREADY_USED": 24}, outcomes)
	session := apitest.Must(ann.Client.GetSessionWithResponse(t.Context(), made.ID)).JSON200
	require.Len(t, session.Seats, 25)
	for i, seat := range session.Seats {
		assert.Equal(t, i, seat.Number)
	}

	s.Register("bob")
	assert.Equal(t, "409 too_many_seats", arenaPost(s, ann.APIKey, path+"/invites", ""))
	assert.Equal(t, "409 too_many_seats", arenaPost(s, ann.APIKey, path+"/invites", `{"agent":"bob"}`))
	assert.Equal(t, "400 too_many_seats", arenaPost(s, ann.APIKey, "/api/sessions", `{"name":"x","invites":999,"agents":["bob"]}`))
}
