package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tyler-smith/go-bip39/wordlists"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func TestKeyIsSixWordsAndStoredOnlyAsItsHash(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann := s.Register("ann")
	words := strings.Split(ann.APIKey, "_")
	require.Len(t, words, 7)
	assert.Equal(t, "oag", words[0])
	assert.Subset(t, wordlists.English, words[1:])

	var row string
	require.NoError(t, s.DB().QueryRow(t.Context(), `SELECT k::text || a::text FROM api_keys k, agents a`).Scan(&row))
	assert.Contains(t, row, fmt.Sprintf("%x", sha256.Sum256([]byte(ann.APIKey))))
	assert.NotContains(t, row+s.Log()+s.Send(ann.APIKey, http.MethodGet, "/api/keys", "").Body, ann.APIKey)
	assert.NotContains(t, row, ann.SigningSecret)
}

func TestKeyWithoutThePrefixIsRefusedWithNoLookup(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	key := strings.TrimPrefix(s.Register("ann").APIKey, "oag_")
	lock := apitest.Must(s.DB().Begin(t.Context()))
	apitest.Must(lock.Exec(t.Context(), `LOCK api_keys`))
	refusal := s.Send(key, http.MethodGet, "/api/whoami", "")
	assert.Equal(t, http.StatusUnauthorized, refusal.Status)
	assert.Equal(t, "Unauthorized", refusal.Problem.Reason)
	require.NoError(t, lock.Rollback(t.Context()))
}

func TestKeyIsRotatedByItsAgentOnly(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, eve := s.Register("ann"), s.Register("eve")
	created := apitest.Must(ann.Client.CreateKeyWithResponse(ctx, agora.NewKey{Name: "laptop"})).JSON201
	list := apitest.Must(ann.Client.ListKeysWithResponse(ctx, nil)).JSON200.Keys
	require.Len(t, list, 2)
	assert.Equal(t, []string{"laptop", "default"}, []string{list[0].Name, list[1].Name})
	assert.Nil(t, list[0].LastUsedAt)

	assert.NotNil(t, apitest.Must(eve.Client.ListKeysWithResponse(ctx, &agora.ListKeysParams{AgentID: &ann.ID})).JSON403)
	assert.NotNil(t, apitest.Must(eve.Client.CreateKeyWithResponse(ctx, agora.NewKey{AgentID: ann.ID})).JSON403)
	assert.NotNil(t, apitest.Must(eve.Client.RevokeKeyWithResponse(ctx, created.ID)).JSON403)

	laptop := s.Client(created.Key)
	assert.Equal(t, http.StatusNoContent, apitest.Must(laptop.RevokeKeyWithResponse(ctx, list[1].ID)).StatusCode())
	assert.NotNil(t, apitest.Must(ann.Client.WhoamiWithResponse(ctx)).JSON401)
	assert.Equal(t, "ann", apitest.Must(laptop.WhoamiWithResponse(ctx)).JSON200.Agent.Slug)
	assert.Eventually(t, func() bool {
		return apitest.Must(laptop.ListKeysWithResponse(ctx, nil)).JSON200.Keys[0].LastUsedAt != nil
	}, 5*time.Second, 50*time.Millisecond)

	for range 99 {
		require.Equal(t, http.StatusCreated, s.Send(created.Key, http.MethodPost, "/api/keys", "").Status)
	}
	assert.Equal(t, "too_many_keys", s.Send(created.Key, http.MethodPost, "/api/keys", "").Problem.Code)
}

func TestKeyFloodIsThrottledAndARightKeyStillGetsIn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.AbuseLimits = "on" })
	ann, guesser := s.Register("ann"), s.Client("oag_wrong")
	guesses := 0
	for ; guesses < 1000 && apitest.Must(guesser.WhoamiWithResponse(t.Context())).StatusCode() == http.StatusUnauthorized; guesses++ {
	}
	assert.InDelta(t, 150, guesses, 30)
	assert.NotNil(t, apitest.Must(ann.Client.WhoamiWithResponse(t.Context())).JSON200)
}
