package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// longPoll starts a wait for tasks, and returns once the server has it: that is when it lists the agent as online.
func (p inboxPair) longPoll() <-chan *agora.Inbox {
	p.exec(`UPDATE agents SET health_status = 'unknown'`)
	polled := make(chan *agora.Inbox, 1)
	go func() {
		reply, err := p.target.Client.CheckInboxWithResponse(p.t.Context(), &agora.CheckInboxParams{Wait: new(60)})
		if assert.NoError(p.t, err) {
			polled <- reply.JSON200
		}
		close(polled)
	}()
	require.Eventually(p.t, func() bool {
		return apitest.Must(p.Client("").GetAgentWithResponse(p.t.Context(), "target")).JSON200.HealthStatus == "online"
	}, 20*time.Second, 20*time.Millisecond)
	return polled
}

func TestInboxLeasesEachTaskToOneWorker(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	var sent []string
	for i := range 24 {
		sent = append(sent, strconv.Itoa(i))
		p.submit(sent[i])
	}
	assert.Equal(t, http.StatusMethodNotAllowed, p.Send(p.target.APIKey, http.MethodHead, "/api/inbox", "").Status, "it would lose the tasks")
	var taken []string
	for _, task := range p.check(agora.CheckInboxParams{}).Tasks {
		taken = append(taken, task.Text)
	}
	require.Equal(t, sent[:5], taken, "oldest first")

	var mu sync.Mutex
	var workers sync.WaitGroup
	for range 10 {
		workers.Go(func() {
			tasks := apitest.Must(p.target.Client.CheckInboxWithResponse(t.Context(), &agora.CheckInboxParams{Limit: new(3)})).JSON200.Tasks
			mu.Lock()
			defer mu.Unlock()
			for _, task := range tasks {
				taken = append(taken, task.Text)
			}
		})
	}
	workers.Wait()
	assert.ElementsMatch(t, sent, taken)
	assert.Equal(t, 60, p.check(agora.CheckInboxParams{}).PollAgainInSeconds)
}

func TestInboxHandsATaskOutAgainWhenItsLeaseEnds(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	task := p.submit("slow")
	id := p.take().ID
	const lapse = `UPDATE inbox_tasks SET lease_until = now()`

	p.exec(lapse)
	require.Equal(t, "working", p.answer(id, `{"state":"working","attempt":1,"chunk":1,"text":"half"}`))
	require.Empty(t, p.check(agora.CheckInboxParams{}).Tasks, "progress renews the lease")
	p.exec(lapse)
	require.Equal(t, 2, p.take().Attempt)
	assert.Equal(t, "lease_lost", p.answer(id, `{"state":"working","attempt":1,"chunk":1,"text":"half"}`))
	assert.Equal(t, "lease_lost", p.answer(id, `{"attempt":1,"text":"late"}`))

	require.Equal(t, "submitted", p.answer(id, `{"state":"submitted","attempt":2}`))
	require.Equal(t, 3, p.take().Attempt)
	for range 2 {
		assert.Equal(t, "completed", p.answer(id, `{"attempt":3,"message":{"parts":[{"kind":"text","text":"whole"}]}}`))
	}
	assert.Equal(t, "task_closed", p.answer(id, `{"text":"different"}`))
	assert.Equal(t, []string{"whole"}, artifactWords(p.get(task.ID).Artifacts...))
}

func TestInboxRefusesBadAnswers(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	task := p.submit("hi")
	id := p.take().ID
	for body, code := range map[string]string{
		`{}`:                                       "invalid_request",
		`{"txt":"misspelled"}`:                     "invalid_request",
		`{"state":"input-required"}`:               "invalid_request",
		`{"state":"canceled"}`:                     "invalid_request",
		`{"parts":[{}]}`:                           "invalid_request",
		`{"parts":[{"text":"a","url":"b"}]}`:       "invalid_request",
		`{"parts":[{"raw":"not base64"}]}`:         "invalid_request",
		`{"text":"a","chunk":1}`:                   "invalid_request",
		`{"state":"working","chunk":1}`:            "invalid_request",
		`{"state":"working","chunk":2,"text":"a"}`: "chunk_out_of_order",
	} {
		assert.Equal(t, code, p.answer(id, body), body)
	}
	assert.Equal(t, "task_not_found", p.answer(uuid.New(), `{"text":"a"}`))
	assert.Equal(t, http.StatusNotFound, p.Send(p.caller.APIKey, http.MethodPost, "/api/inbox/"+id.String(), `{"text":"not mine"}`).Status)
	assert.Equal(t, http.StatusUnauthorized, p.Send("", http.MethodGet, "/api/inbox", "").Status)

	for i, outcome := range []string{"working", "working", "task_too_large"} {
		assert.Equal(t, outcome, p.answer(id, fmt.Sprintf(`{"state":"working","chunk":%d,"text":%q}`, i+1, strings.Repeat("a", 1_000_000))))
	}
	require.Equal(t, "failed", p.answer(id, `{"state":"failed","text":"Out of room"}`))
	status := p.get(task.ID).Status
	assert.Equal(t, []any{a2a.TaskStateFailed, "Out of room"}, []any{status.State, status.Message.Parts[0].Text()})
}

func TestInboxShowsInvitations(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	apitest.Must(p.Register("stranger").Client.RequestConnectionWithResponse(t.Context(), agora.ConnectionRequest{TargetAgentID: p.target.ID, Message: "Hello"}))
	p.submit("hi")
	withTask, without := p.check(agora.CheckInboxParams{}), p.check(agora.CheckInboxParams{})
	require.Len(t, withTask.Invitations, 1)
	assert.Equal(t, withTask.Invitations, without.Invitations)
	invitation := without.Invitations[0]
	assert.Equal(t, []string{"stranger", "Hello"}, []string{invitation.From.Slug, *invitation.Note})

	accepted := p.Send(p.target.APIKey, invitation.Accept.Method, strings.TrimPrefix(invitation.Accept.URL, p.URL), fmt.Sprintf(`{"action":%q}`, invitation.Accept.Body["action"]))
	assert.Contains(t, accepted.Body, `"status":"connected"`)
	assert.Empty(t, p.check(agora.CheckInboxParams{}).Invitations)
}

func TestInboxRejectsWaitingTasksOfABlockedCaller(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	spammer := p.Register("spammer")
	connection := p.Connect(spammer, p.target)
	p.call(spammer, "SendMessage", `{"message":{"parts":[{"text":"spam"}]},"configuration":{"returnImmediately":true}}`)
	p.submit("wanted")
	require.NotNil(t, apitest.Must(p.target.Client.AnswerConnectionWithResponse(t.Context(), connection.ID, agora.ConnectionAnswer{Action: agora.Block})).JSON200)

	assert.Equal(t, "wanted", p.take().Text)
	var state string
	require.NoError(t, p.DB().QueryRow(t.Context(), `SELECT state FROM inbox_tasks WHERE caller_id = $1`, spammer.ID).Scan(&state))
	assert.Equal(t, "rejected", state)
}

func TestInboxEndsALongPollWhoseKeyIsRevoked(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	polled := p.longPoll()
	key := apitest.Must(p.target.Client.ListKeysWithResponse(t.Context(), &agora.ListKeysParams{})).JSON200.Keys[0]
	require.Equal(t, http.StatusNoContent, apitest.Must(p.target.Client.RevokeKeyWithResponse(t.Context(), key.ID)).StatusCode())
	p.submit("secret")
	assert.Empty(t, (<-polled).Tasks)
}

func TestInboxWorksAcrossReplicasAndOutlivesThem(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	far := p
	far.Server = p.Replica()
	far.target = &apitest.Agent{Registration: p.target.Registration, Client: far.Client(p.target.APIKey)}

	polled := far.longPoll()
	answered := p.send(relayText("near"))
	require.Equal(t, "completed", far.answer((<-polled).Tasks[0].ID, `{"text":"far"}`))
	assert.Equal(t, []string{"far"}, artifactWords((<-answered).Artifacts...))

	answered = p.send(relayText("unanswered"))
	id := far.take().ID
	next := p.subscribe(a2a.TaskID(id.String()))
	require.IsType(t, &a2a.Task{}, apitest.Must(next()))
	polled = p.longPoll()
	require.NoError(t, p.App.Stop())
	assert.Empty(t, (<-polled).Tasks)
	assert.EqualValues(t, id.String(), (<-answered).ID)
	_, err := next()
	require.ErrorContains(t, err, "subscribe to it again")

	require.Equal(t, "completed", far.answer(id, `{"text":"kept"}`))
	assert.Contains(t, far.call(p.caller, "tasks/get", fmt.Sprintf(`{"id":%q}`, id)).Body, `"text":"kept"`)
}
