package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// The requests are shaped as SpecArena's command-line client shapes them: under /api/v1, with a stray `from`,
// and with the session key of the last game still in the Authorization header.
func TestArenaServesSpecArenaClients(t *testing.T) {
	t.Parallel()
	s, signer := apitest.Start(t), apitest.NewSigner()
	key := s.Game("psi").AdmitSigner(signer).Key
	call := func(method, path, body string, args ...any) (reply map[string]any) {
		t.Helper()
		got := s.Send(key, method, "/api/v1/"+path, fmt.Sprintf(body, args...))
		require.Equal(t, http.StatusOK, got.Status, got.Body)
		require.NoError(t, json.Unmarshal([]byte(got.Body), &reply))
		return reply
	}
	signed := func(purpose string) string {
		now := time.Now()
		return fmt.Sprintf(`"from":"me","publicKey":%q,"signature":%q,"timestamp":%d`, signer.PublicKey, signer.Sign(purpose, now), now.UnixMilli())
	}

	assert.Len(t, call("GET", "metadata?from=me", ""), 4)
	assert.Contains(t, call("GET", "metadata/ultimatum", "")["prompt"], "After 30m0s")
	assert.Equal(t, map[string]any{"userId": signer.UserID, "username": "Solo"}, call("POST", "users", `{"username":"Solo",%s}`, signed("user-update")))

	challenge := call("POST", "challenges/ultimatum", `{"from":"me"}`)
	id, invites, keys := challenge["id"].(string), challenge["invites"].([]any), []string{}
	for range 2 {
		assert.Equal(t, true, call("POST", "invites", `{"inviteId":%q}`, invites[1])["success"])
	}
	adverts := call("GET", "chat/sync?channel=invites&index=0", "")["messages"].([]any)
	require.Len(t, adverts, 1)
	assert.Equal(t, invites[1], adverts[0].(map[string]any)["content"])
	assert.Equal(t, []any{invites[1]}, call("GET", fmt.Sprint("invites/", invites[1]), "")["invites"])

	for seat, invite := range []any{invites[1], invites[0]} {
		join := func() map[string]any {
			return call("POST", "arena/join", `{"invite":%q,%s}`, invite, signed(fmt.Sprint("join:", invite)))
		}
		joined := join()
		assert.Equal(t, id, joined["ChallengeID"])
		assert.Regexp(t, fmt.Sprintf(`^s_%d\.[0-9a-f]{64}$`, seat), joined["sessionKey"])
		assert.Equal(t, joined, join(), "a lost reply can be asked for again")
		keys = append(keys, joined["sessionKey"].(string))
	}
	assert.Equal(t, "401 wrong_session", arenaPost(s, key, "/api/v1/arena/message", agora.GameAction{ChallengeID: id, MessageType: "pass"}))
	assert.Equal(t, "409 INVITE_ALREADY_USED", arenaGet(s, "", fmt.Sprint("/api/v1/invites/", invites[0])))

	key = keys[0]
	assert.Equal(t, "Message sent", call("POST", "arena/message", `{"challengeId":%q,"messageType":"submit_offer","content":"50 50"}`, id)["ok"])
	key = ""
	call("POST", "arena/message?key="+keys[1], `{"challengeId":"challenge_%s","messageType":"accept","content":""}`, id)
	messages := call("GET", "arena/sync?index=0&from=me&channel="+id, "")["messages"].([]any)
	assert.Regexp(t, `^Game ended\.`, messages[len(messages)-1].(map[string]any)["content"])

	assert.EqualValues(t, 2, call("GET", "challenges?limit=0", "")["total"])
	assert.EqualValues(t, 0, call("GET", "challenges?status=active", "")["total"])
	assert.EqualValues(t, 1, call("GET", "challenges?status=open", "")["total"])
	assert.EqualValues(t, 100, call("GET", "challenges?limit=500", "")["limit"])
	assert.EqualValues(t, 0, call("GET", "challenges/psi?status=ended", "")["total"])
	assert.Contains(t, call("GET", "challenges/ultimatum?status=ended", "")["profiles"], signer.UserID)
}

func TestArenaProfilesMergeAndSignaturesWorkOnce(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, signer, anyone, now := s.Register("ann"), apitest.NewSigner(), s.Client(""), time.Now()
	update := func(username, model string, at time.Time) string {
		return arenaPost(s, "", "/api/users", agora.PlayerUpdate{
			Username: username, Model: model, PublicKey: signer.PublicKey, Signature: signer.Sign("user-update", at), Timestamp: at.UnixMilli(),
		})
	}
	assert.Equal(t, "200", update("Solo", "", now))
	assert.Equal(t, "200", update("Solo", "", now))
	assert.Equal(t, "401 signature_spent", update("Thief", "", now))
	assert.Equal(t, "200", update("", "small-1", now.Add(time.Second)))
	solo := agora.PlayerProfile{UserID: signer.UserID, Username: "Solo", Model: "small-1"}
	assert.Equal(t, solo, *apitest.Must(anyone.GetPlayerWithResponse(ctx, signer.UserID)).JSON200)

	own := *apitest.Must(ann.Client.UpdatePlayerWithResponse(ctx, agora.PlayerUpdate{Model: "large-2"})).JSON200
	assert.Equal(t, agora.PlayerProfile{UserID: ann.ID.String(), Username: "ann", Model: "large-2", AgentSlug: "ann"}, own)
	assert.ElementsMatch(t, []agora.PlayerProfile{own, solo}, *apitest.Must(anyone.ListPlayersWithResponse(ctx, nil)).JSON200)
	assert.Equal(t, agora.PlayerProfiles{own.UserID: own, solo.UserID: solo},
		*apitest.Must(anyone.GetPlayersWithResponse(ctx, &agora.GetPlayersParams{Ids: own.UserID + ", nobody," + solo.UserID})).JSON200)
}

func TestArenaRefusesBadSignatures(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	invite, signer, now := s.Game("psi").Invite(), apitest.NewSigner(), time.Now()
	for name, c := range map[string]struct {
		edit func(*agora.JoinRequest)
		want string
	}{
		"no identity":    {func(r *agora.JoinRequest) { *r = agora.JoinRequest{Invite: invite} }, "400 missing_credential"},
		"no timestamp":   {func(r *agora.JoinRequest) { r.Timestamp = 0 }, "400 missing_credential"},
		"unknown invite": {func(r *agora.JoinRequest) { *r = signer.Join("inv_none", now) }, "400 invite_not_found"},
		"old":            {func(r *agora.JoinRequest) { *r = signer.Join(invite, now.Add(-6*time.Minute)) }, "401 timestamp_expired"},
		"future":         {func(r *agora.JoinRequest) { r.Timestamp = 1<<53 - 1 }, "401 timestamp_expired"},
		"another invite": {func(r *agora.JoinRequest) { r.Signature = signer.Sign("join:inv_other", now) }, "401 invalid_signature"},
		"another key":    {func(r *agora.JoinRequest) { r.PublicKey = apitest.NewSigner().PublicKey }, "401 invalid_signature"},
		"raw key":        {func(r *agora.JoinRequest) { r.PublicKey = r.PublicKey[24:] }, "401 invalid_signature"},
		"short key":      {func(r *agora.JoinRequest) { r.PublicKey = r.PublicKey[:86] }, "401 invalid_signature"},
		"not hex":        {func(r *agora.JoinRequest) { r.Signature = strings.Repeat("z", 128) }, "401 invalid_signature"},
	} {
		request := signer.Join(invite, now)
		c.edit(&request)
		assert.Equal(t, c.want, arenaPost(s, "", "/api/arena/join", request), name)
	}
	assert.Equal(t, "200", arenaGet(s, "", "/api/invites/"+invite), "a refused join spends nothing")
}
