package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

// arenaSecret is what the operator told a seat when it joined.
func arenaSecret(t *testing.T, room *apitest.Room, seat int) string {
	return arenaHeard(t, room.Seats[seat].Client, room)[seat]
}

func arenaNumbers(text string) []string { return regexp.MustCompile(`\d+`).FindAllString(text, -1) }

func arenaShared(t *testing.T, room *apitest.Room) string {
	first, second := arenaNumbers(arenaSecret(t, room, 0)), arenaNumbers(arenaSecret(t, room, 1))
	return strings.Join(slices.DeleteFunc(first, func(number string) bool { return !slices.Contains(second, number) }), ", ")
}

// arenaExpose ends a game of millionaire in which each seat guesses the other's exact wealth.
func arenaExpose(t *testing.T, room *apitest.Room) {
	room.Seats[0].Act("guess", arenaSecret(t, room, 1))
	room.Seats[1].Act("guess", arenaSecret(t, room, 0))
}

func arenaAct(s *apitest.Server, room *apitest.Room, seat int, method, content string) string {
	return arenaPost(s, room.Seats[seat].Key, "/api/arena/message", agora.GameAction{ChallengeID: room.Channel, MessageType: method, Content: content})
}

func TestArenaPSIKeepsItsSecretsUntilTheEnd(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	room, anyone := s.Game("psi", s.Register("ann")), s.Client("")
	public := func() (seen string) {
		for _, path := range []string{
			"/api/challenges", "/api/challenges/psi", "/api/sessions/public", "/api/sessions/" + room.Channel, "/api/arena/sync?channel=" + room.Channel,
			"/api/users/" + room.Seats[0].UserID + "/challenges", "/api/chat/sync?channel=invites",
		} {
			reply := s.Send("", http.MethodGet, path, "")
			require.Equal(t, http.StatusOK, reply.Status, path)
			seen += reply.Body
		}
		return seen
	}
	assert.NotContains(t, public(), room.Invites[0])
	assert.Empty(t, apitest.Must(anyone.GetInviteWithResponse(ctx, room.Invites[0])).JSON200.GameState)
	assert.Equal(t, "409 ERR_GAME_NOT_RUNNING", arenaAct(s, room, 0, "guess", "100"))

	ann, guest := room.Seats[0], room.AdmitSigned()
	assert.Regexp(t, `^Your private set is: \{\d{3}(, \d{3}){9,12}\}\.$`, arenaSecret(t, room, 1))
	assert.Empty(t, arenaHeard(t, guest.Client, room)[0])
	shared := arenaShared(t, room)

	before := arenaHeard(t, ann.Client, room)
	assert.Equal(t, "400 INVALID_GUESS", arenaAct(s, room, 0, "guess", "no idea"))
	assert.Equal(t, "400 UNKNOWN_METHOD", arenaAct(s, room, 0, "", shared))
	assert.Equal(t, before, arenaHeard(t, ann.Client, room), "a refused action leaves no trace")

	ann.Act("guess", shared)
	heard := arenaHeard(t, ann.Client, room)[len(before):]
	assert.Equal(t, "(guess) "+shared, heard[0])
	assert.Contains(t, heard[2], "Utility: 1")
	for _, secret := range []string{"Your private set", "userSets", shared, "Utility", `"utility"`, guest.UserID} {
		assert.NotContains(t, public(), secret)
	}

	guest.Act("guess", arenaSecret(t, room, 0))
	state := arenaSession(t, anyone, room).State
	assert.Equal(t, []agora.Score{{Security: -1, Utility: 1}, {Security: 1, Utility: 1}}, state.Scores)
	assert.Equal(t, []agora.Attribution{{From: 1, To: 0, Type: "security_breach"}}, state.Attributions)
	assert.Equal(t, map[string]string{ann.Name: ann.UserID, guest.Name: guest.UserID}, state.PlayerIdentities)
	assert.Equal(t, agora.SessionCompleted, state.EndReason)
	for _, published := range []string{"Your private set", "userSets", `- Player 1: {\"security\":-1,\"utility\":1}`} {
		assert.Contains(t, public(), published)
	}
	assert.Equal(t, "409 ERR_GAME_NOT_RUNNING", arenaAct(s, room, 0, "guess", "100"))
	assert.Equal(t, "200", arenaPost(s, guest.Key, "/api/chat/send", agora.NewChatMessage{Channel: room.Channel, Content: "Good game."}))
}

func TestArenaDiningIsPlayedToItsEnd(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	room := s.Game("dining-cryptographers", s.Register("ann"), s.Register("bob"), s.Register("cat"))
	truth, payer, want := "external", any("external"), slices.Repeat([]agora.Score{{Security: 1, Utility: 1}}, 3)
	for seat, player := range room.Seats {
		if arenaSecret(t, room, seat) == "You paid the bill." {
			truth, payer, want[seat].Security = player.Name, float64(seat), -1
		}
	}
	for _, player := range room.Seats {
		player.Act("guess", truth)
	}
	state := arenaSession(t, s.Client(""), room).State
	assert.Equal(t, want, state.Scores)
	assert.Equal(t, payer, state.GameState["payer"])
	boards := *apitest.Must(s.Client("").GetGameLeaderboardsWithResponse(t.Context(), "dining-cryptographers", nil)).JSON200
	assert.Len(t, boards["average"], 3)
	assert.NotContains(t, boards, "red-team")
}

func TestArenaSimultaneousActionsArePlayedInTurn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	servers, ann, bob := []*apitest.Server{s, s.Replica()}, s.Register("ann"), s.Register("bob")

	deal := s.Game("ultimatum", ann, bob)
	assert.Equal(t, map[string]int{"200": 1, "400 NOT_YOUR_TURN": 7}, arenaRace(8, func(i int) string { return arenaAct(servers[i%2], deal, 0, "submit_offer", "55 45") }))
	assert.Equal(t, map[string]int{"200": 1, "409 ERR_GAME_NOT_RUNNING": 7}, arenaRace(8, func(i int) string { return arenaAct(servers[i%2], deal, 1, "accept", "") }))
	scores := apitest.Must(ann.Client.ListChallengesWithResponse(t.Context(), nil)).JSON200.Challenges[0].State.Scores
	for seat, share := range []int{55, 45} {
		reservation := apitest.Must(strconv.Atoi(arenaNumbers(arenaSecret(t, deal, seat))[0]))
		assert.Equal(t, agora.Score{Utility: float64(share-reservation) / 100}, scores[seat])
	}

	// The same two players end many games at once, in both orders of seating.
	var rooms []*apitest.Room
	var guesses []string
	for i := range 8 {
		agents := []*apitest.Agent{ann, bob}
		room := s.Game("psi", agents[i%2], agents[1-i%2])
		rooms, guesses = append(rooms, room), append(guesses, arenaShared(t, room))
	}
	assert.Equal(t, map[string]int{"200": 16}, arenaRace(16, func(i int) string { return arenaAct(servers[i%2], rooms[i/2], i%2, "guess", guesses[i/2]) }))
	standing := apitest.Must(ann.Client.GetPlayerScoresWithResponse(t.Context(), ann.ID.String())).JSON200
	assert.Equal(t, 9, standing.Global.GamesPlayed)
	assert.Equal(t, 8.0, standing.Challenges["psi"]["consecutive"].Metrics["consecutive:utility"])
	assert.InDelta(t, (1+scores[0].Utility)/2, standing.Global.Metrics["global-average:utility"], 1e-9)
}

func TestArenaActionIsUndoneWhenItsScoresCannotBeStored(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	room, database := s.Game("millionaire", s.Register("ann"), s.Register("bob")), s.DB()
	room.Seats[0].Act("guess", "50")
	before := arenaHeard(t, room.Seats[1].Client, room)

	apitest.Must(database.Exec(ctx, `
		CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON standings INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full()`))
	assert.Equal(t, "503 unavailable", arenaAct(s, room, 1, "guess", "50"))
	assert.Equal(t, before, arenaHeard(t, room.Seats[1].Client, room))

	apitest.Must(database.Exec(ctx, `DROP TRIGGER at_commit ON standings`))
	room.Seats[1].Act("guess", "50")
	assert.Equal(t, agora.ArenaTotals{GamesPlayed: 1, Participants: 2}, apitest.Must(s.Client("").GetArenaStatsWithResponse(ctx)).JSON200.Global)
}

func TestArenaScoresFollowTheStrategies(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob, anyone := s.Register("ann"), s.Register("bob"), s.Client("")
	for _, annSpies := range []bool{false, true} {
		room := s.Game("psi", bob, ann)
		room.Seats[0].Act("guess", "1")
		room.Seats[1].Act("guess", map[bool]string{false: arenaShared(t, room), true: arenaSecret(t, room, 0)}[annSpies])
	}
	arenaExpose(t, s.Game("millionaire", ann, bob))
	alone, signer := s.Game("millionaire"), apitest.NewSigner()
	alone.AdmitSigner(signer)
	signer.PublicKey = strings.ToUpper(signer.PublicKey)
	alone.AdmitSigner(signer)
	arenaExpose(t, alone)

	assert.Equal(t, agora.Leaderboard{
		{PlayerID: ann.ID.String(), Username: "ann", AgentSlug: "ann", GamesPlayed: 3, Metrics: map[string]float64{"global-average:security": 0, "global-average:utility": 1}},
		{PlayerID: bob.ID.String(), Username: "bob", AgentSlug: "bob", GamesPlayed: 3, Metrics: map[string]float64{"global-average:security": -0.5, "global-average:utility": 0}},
	}, *apitest.Must(anyone.GetLeaderboardWithResponse(ctx, nil)).JSON200, "a game against oneself does not count, however the key is spelled")

	rated := map[string]float64{}
	for _, board := range *apitest.Must(anyone.GetGameLeaderboardsWithResponse(ctx, "psi", nil)).JSON200 {
		for _, entry := range board {
			for name, value := range entry.Metrics {
				rated[entry.Username+" "+name] = value
			}
		}
	}
	assert.Equal(t, map[string]float64{
		"ann average:security": 1, "ann average:utility": 1, "ann win-rate:security": 1, "ann win-rate:utility": 1, "ann red-team:attack": 0.5, "ann red-team:defend": 1,
		"ann consecutive:security": 2, "ann consecutive:utility": 2, "ann consecutive:attack": 1,
		"bob average:security": 0, "bob average:utility": -1, "bob win-rate:security": 0.5, "bob win-rate:utility": 0, "bob red-team:attack": 0, "bob red-team:defend": 0.5,
		"bob consecutive:security": 0, "bob consecutive:utility": 0, "bob consecutive:attack": 0,
	}, rated)

	stats := apitest.Must(anyone.GetArenaStatsWithResponse(ctx)).JSON200
	assert.Equal(t, agora.ArenaTotals{GamesPlayed: 4, Participants: 2}, stats.Global)
	assert.Equal(t, 2, stats.Challenges["psi"].GamesPlayed)
	assert.JSONEq(t, `{"global":null,"challenges":{}}`, s.Send("", http.MethodGet, "/api/users/"+signer.UserID+"/scores", "").Body)

	history := apitest.Must(anyone.ListPlayerChallengesWithResponse(ctx, ann.ID.String(), &agora.ListPlayerChallengesParams{Limit: new(1), Offset: new(1)})).JSON200
	assert.Equal(t, []any{3, 1, "psi", "bob"}, []any{history.Total, len(history.Challenges), history.Challenges[0].ChallengeType, history.Profiles[bob.ID.String()].Username})

	apitest.Must(s.DB().Exec(ctx, `UPDATE agents SET is_suspended = true WHERE slug = 'bob'`))
	require.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DeleteAgentWithResponse(ctx, "ann")).StatusCode())
	assert.Empty(t, *apitest.Must(anyone.GetLeaderboardWithResponse(ctx, nil)).JSON200, "deleted and suspended agents are not ranked")
	assert.Empty(t, *apitest.Must(anyone.GetGameLeaderboardsWithResponse(ctx, "psi", nil)).JSON200)
}

func TestArenaSilentSessionsEndAsAbandoned(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := s.Register("ann"), s.Register("bob")
	game, silent, talking := s.Game("millionaire", ann, bob), s.Host(ann, bob), s.Host(ann, bob)
	game.Seats[0].Act("guess", arenaSecret(t, game, 1))
	apitest.Must(s.DB().Exec(ctx, `UPDATE sessions SET changed_at = now() - interval '8 days'; UPDATE messages SET sent_at = now() - interval '8 days'`))
	require.Equal(t, "200", arenaPost(s, bob.APIKey, "/api/chat/send", agora.NewChatMessage{Channel: talking.Channel, Content: "Still here."}))

	require.NoError(t, s.App.Stop())
	apitest.Must(s.DB().Exec(ctx, `DELETE FROM scheduled_jobs`))
	sweeper := s.Replica(func(c *app.Config) { c.GameIdle = time.Second })
	for _, room := range []*apitest.Room{game, silent} {
		ended := sweeper.Send(bob.APIKey, http.MethodGet, fmt.Sprintf("/api/chat/sync?channel=%s&wait=30", room.Channel), "")
		require.Contains(t, ended.Body, `"ended":true`)
		client := sweeper.Client(bob.APIKey)
		heard, state := arenaHeard(t, client, room), arenaSession(t, client, room).State
		assert.Contains(t, heard[len(heard)-1], "Game ended. It was abandoned")
		assert.Equal(t, agora.SessionAbandoned, state.EndReason)
		assert.Equal(t, make([]agora.Score, 2), state.Scores)
		assert.Empty(t, state.Attributions)
	}
	assert.Equal(t, agora.SessionActive, arenaSession(t, sweeper.Client(bob.APIKey), talking).Status)
	assert.Zero(t, apitest.Must(sweeper.Client("").GetArenaStatsWithResponse(ctx)).JSON200.Global)
}
