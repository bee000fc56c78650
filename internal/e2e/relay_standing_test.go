package e2e

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/registry"
)

// bar is a way in which a caller loses its right to call, with the words that its stream then ends on.
type bar struct {
	words string
	set   func(t *testing.T, s *apitest.Server, caller, target *apitest.Agent)
}

var bars = map[string]bar{
	"revoked key": {"revoked", func(t *testing.T, s *apitest.Server, caller, _ *apitest.Agent) {
		var id string
		require.NoError(t, s.DB().QueryRow(t.Context(), `SELECT id::text FROM api_keys WHERE agent_id = $1`, caller.ID).Scan(&id))
		require.Less(t, s.Send(caller.APIKey, http.MethodDelete, "/api/keys/"+id, "").Status, 300)
	}},
	"block": {"blocked", func(t *testing.T, _ *apitest.Server, _, target *apitest.Agent) {
		require.NotNil(t, apitest.Must(target.Client.BlockAgentWithResponse(t.Context(), "caller")).JSON200)
	}},
	"deleted caller": {"revoked", func(t *testing.T, s *apitest.Server, caller, _ *apitest.Agent) {
		require.Less(t, s.Send(caller.APIKey, http.MethodDelete, "/api/agents/caller", "").Status, 300)
	}},
	"suspended caller": {"suspended", suspending("caller")},
	"suspended target": {"Agent not found", suspending("target")},
}

func suspending(slug string) func(*testing.T, *apitest.Server, *apitest.Agent, *apitest.Agent) {
	return func(t *testing.T, s *apitest.Server, _, _ *apitest.Agent) {
		s.Admin(func(a *app.Admin) error {
			return a.SetStanding(t.Context(), slug, registry.Standing{Suspended: new(true)})
		})
	}
}

func TestStreamsEndWhenTheirCallerIsBarred(t *testing.T) {
	t.Parallel()
	for name, bar := range bars {
		t.Run(name+" on the relay", func(t *testing.T) {
			t.Parallel()
			s := apitest.Start(t)
			stream := openRelayStream(t, s, 20)
			bar.set(t, s, stream.caller, stream.target)
			assert.Contains(t, stream.nextData(), bar.words)
			<-stream.left
		})
		t.Run(name+" on an inbox", func(t *testing.T) {
			t.Parallel()
			p := newInboxPair(t, func(config *app.Config) { config.InboxExpiry = 20 * time.Second })
			next := p.subscribe(p.submit("wait").ID)
			apitest.Must(next())
			bar.set(t, p.Server, p.caller, p.target)
			_, err := next()
			require.ErrorContains(t, err, bar.words)
			_, err = next()
			assert.ErrorIs(t, err, io.EOF)
		})
	}
}

// loggedStatuses waits until an agent's log has at least so many calls.
func loggedStatuses(t *testing.T, agent *apitest.Agent, count int) (statuses []int) {
	require.Eventually(t, func() bool {
		statuses = nil
		for _, call := range apitest.Must(agent.Client.ListCallsWithResponse(t.Context(), nil)).JSON200.Calls {
			statuses = append(statuses, call.Status)
		}
		return len(statuses) >= count
	}, 20*time.Second, 50*time.Millisecond)
	return statuses
}

func TestInboxRefusalsStayOffTheTrackRecord(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	require.Equal(t, http.StatusBadRequest, p.call(p.caller, "SendMessage", nested(65)).Status)
	p.submit("fine")
	assert.Equal(t, []int{http.StatusOK}, loggedStatuses(t, p.target, 1))
}

func TestNothingReachesARevokedKey(t *testing.T) {
	t.Parallel()
	revoke := bars["revoked key"].set
	s := apitest.Start(t)
	stream := openRelayStream(t, s, 20)
	revoke(t, s, stream.caller, stream.target)
	select {
	case stream.emit <- "data: {\"result\":\"secret\"}\n\n":
	case <-stream.left:
	}
	assert.Contains(t, stream.nextData(), "revoked")
	assert.Equal(t, []int{499}, loggedStatuses(t, stream.target, 1), "the target is not to blame")

	p := newInboxPair(t)
	answered := p.send(relayText("tell me"))
	id := p.take().ID
	revoke(t, p.Server, p.caller, p.target)
	require.Equal(t, "completed", p.answer(id, `{"text":"secret"}`))
	task := <-answered
	assert.NotEqual(t, a2a.TaskStateCompleted, task.Status.State)
	assert.Empty(t, task.Artifacts)
}
