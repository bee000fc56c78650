package e2e

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/cache"
	"github.com/agora/agora/internal/postgres/pgtest"
	"github.com/agora/agora/internal/schedule"
	"github.com/agora/agora/internal/store"
)

func TestReplicasStartedTogetherAreOneSite(t *testing.T) {
	t.Parallel()
	url := pgtest.NewEmptyDatabase(t)
	replicas := apitest.ServeTogether(t, 3, opsArgs(url)...)
	a, b, c := replicas[0], replicas[1], replicas[2]
	assert.Equal(t, 1, strings.Count(a.Log.String()+b.Log.String()+c.Log.String(), "migrated the database"))
	assert.Empty(t, opsColumn[int64](t, url, `SELECT version_id FROM goose_db_version GROUP BY 1 HAVING count(*) > 1`))

	caller, _ := relayTo(t, a.Site, relayAnswer(relayPong))
	assert.Equal(t, 5, relayFlood(t, b.Register("stranger"), 30, a.Site, b.Site, c.Site))
	assert.InDelta(t, 570, relayFlood(t, caller, 650, a.Site, b.Site, c.Site), 30, "up to a tenth under the limit of 600, and never over")

	room := a.Host(caller)
	stream := chatOpen(t, b.Client(caller.APIKey), room.Channel, agora.StreamChatParams{})
	chatSay(t, c.Client(caller.APIKey), room.Channel, "", "across")
	assert.Equal(t, "across", stream.message().Content)

	worker := a.Register("worker")
	var working sync.WaitGroup
	working.Go(func() {
		tasks := apitest.Must(b.Client(worker.APIKey).CheckInboxWithResponse(t.Context(), &agora.CheckInboxParams{Wait: new(60)})).JSON200.Tasks
		if assert.Len(t, tasks, 1) {
			c.Send(worker.APIKey, http.MethodPost, "/api/inbox/"+tasks[0].ID.String(), `{"text":"answered elsewhere"}`)
		}
	})
	assert.Contains(t, a.Send(caller.APIKey, http.MethodPost, "/relay/worker", relayHello).Body, "answered elsewhere")
	working.Wait()

	_, token, _ := strings.Cut(opsShell(t).ok("admin", "--database-url", url, "sign-in-link", "ann@example.com"), "token=")
	signIn := `{"token":"` + token + `"}`
	cookie, _, _ := strings.Cut(a.Send("", http.MethodPost, "/api/sign-in", signIn).Header.Get("Set-Cookie"), ";")
	assert.Equal(t, http.StatusOK, b.Send("", http.MethodGet, "/api/dashboard/me", "", "Cookie", cookie).Status)
	assert.NotEqual(t, http.StatusOK, c.Send("", http.MethodPost, "/api/sign-in", signIn).Status, "a link is spent everywhere")
}

func TestReplicasAllObeyAChangeWithinASecond(t *testing.T) {
	t.Parallel()
	url, sh := pgtest.NewDatabase(t), opsShell(t)
	replicas := apitest.ServeTogether(t, 3, opsArgs(url)...)
	first := replicas[0]
	saying := func(text string) string {
		return apitest.Target(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	oldURL, newURL := saying("old"), saying("new")

	var trials sync.WaitGroup
	defer trials.Wait()
	for name, trial := range map[string]struct {
		change func(caller, target *apitest.Agent)
		after  string
	}{
		"revocation": {func(caller, _ *apitest.Agent) {
			key := apitest.Must(caller.Client.ListKeysWithResponse(t.Context(), &agora.ListKeysParams{})).JSON200.Keys[0]
			apitest.Must(caller.Client.RevokeKeyWithResponse(t.Context(), key.ID))
		}, "Unauthorized"},
		"block": {func(caller, target *apitest.Agent) {
			apitest.Must(target.Client.BlockAgentWithResponse(t.Context(), caller.Slug))
		}, "blocked"},
		"suspension": {func(caller, _ *apitest.Agent) { sh.ok("admin", "--database-url", url, "suspend", caller.Slug) }, "suspended"},
		"move": {func(_, target *apitest.Agent) {
			apitest.Must(target.Client.UpdateAgentWithResponse(t.Context(), target.Slug, agora.AgentUpdate{URL: &newURL}))
		}, "new"},
	} {
		caller, target := first.Register(name+"-caller"), first.Register(name+"-target", apitest.At(oldURL))
		first.Connect(caller, target)
		call := func(at *apitest.Process) string {
			return at.Send(caller.APIKey, http.MethodPost, "/relay/"+target.Slug, relayHello).Body
		}
		require.Equal(t, "old old", call(first)+" "+call(replicas[1]))
		// The second replica has cached the old state, and the third reads it while it changes.
		trials.Go(func() {
			var filling sync.WaitGroup
			filling.Go(func() {
				for range 10 {
					call(replicas[2])
				}
			})
			trial.change(caller, target)
			time.Sleep(opsReach)
			filling.Wait()
			for _, replica := range replicas {
				assert.Contains(t, call(replica), trial.after, name)
			}
		})
	}
}

func replicaStore(t *testing.T, url string) *store.Store {
	st := apitest.Must(store.Open(t.Context(), url, slog.New(slog.DiscardHandler)))
	var running sync.WaitGroup
	running.Go(func() { st.Run(t.Context()) })
	t.Cleanup(func() { running.Wait(); st.Close() })
	<-st.Feed.Ready()
	return st
}

func TestReplicaKeepsNoFillThatRacedAChange(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	here, there := replicaStore(t, url), replicaStore(t, url)
	heard, row := make(chan string, 1), "old"
	rows := cache.New(here.Feed, "row", 10, func(ctx context.Context, key string) (string, error) {
		read := row
		if read == "old" {
			row = "new"
			require.NoError(t, there.Tx(ctx, func(tx *store.Tx) error { tx.Changed("row", key); return nil }))
			<-heard
		}
		return read, nil
	})
	hear := func(key string) {
		select {
		case heard <- key:
		default:
		}
	}
	here.Feed.Subscribe("row", hear, func() { hear("") })

	assert.Equal(t, "old", apitest.Must(rows.Get(t.Context(), "key")))
	opsAwait(t, "the feed is current", here.Feed.Current)
	assert.Equal(t, "new", apitest.Must(rows.Get(t.Context(), "key")))
}

func TestReplicasRunScheduledWorkOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	replicas := []*store.Store{replicaStore(t, url), replicaStore(t, url), replicaStore(t, url)}
	var runs atomic.Int32
	// Each period is made to start at one instant, at all replicas, and ends once all have asked for it.
	for period := range int32(10) {
		opsColumn[string](t, url, `UPDATE scheduled_jobs SET next_run_at = now()`)
		var asking sync.WaitGroup
		for _, st := range replicas {
			asking.Go(func() {
				job := schedule.Job{Name: "count", Every: time.Hour, Do: func(context.Context) error { runs.Add(1); return nil }}
				assert.NoError(t, job.RunIfDue(t.Context(), st))
			})
		}
		asking.Wait()
		require.Equal(t, period+1, runs.Load())
	}
}
