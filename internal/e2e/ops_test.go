package e2e

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/postgres/pgtest"
	"github.com/agora/agora/internal/store"
)

func TestOpsMetricsAndProfilesAreOnTheirOwnListener(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.MetricsListen = "127.0.0.1:0" })
	inside := s.Site
	inside.URL = "http://" + s.App.MetricsAddr.String()
	host := s.Register("host")
	chatOpen(t, host.Client, s.Host(host).Channel, agora.StreamChatParams{}).event()
	s.Send("", http.MethodGet, "/api/agents/nobody", "")
	s.Send("", http.MethodGet, "/api/agents/no-one", "")
	s.Send("", http.MethodGet, "/agents", "")
	assert.NotNil(t, apitest.Must(host.Client.GetReadinessWithResponse(t.Context())).JSON200)

	metrics := inside.Send("", http.MethodGet, "/metrics", "").Body
	for _, line := range []string{
		`agora_http_request_duration_seconds_count{route="GET /api/agents/{id}",status="404"} 2`,
		`agora_http_request_duration_seconds_count{route="GET /api/chat/ws/{uuid}",status="200"} 1`,
		`agora_http_request_duration_seconds_count{route="GET /agents",status="200"} 1`,
		"agora_chat_readers 1", "agora_db_connections_max 16", "agora_db_reachable 1", "agora_replicas 1", "go_goroutines ",
	} {
		assert.Contains(t, metrics, "\n"+line)
	}
	assert.Contains(t, inside.Send("", http.MethodGet, "/debug/pprof/goroutine?debug=1", "").Body, "goroutine profile")
	assert.Equal(t, http.StatusNotFound, inside.Send("", http.MethodGet, "/debug/pprof/cmdline", "").Status, "arguments can hold secrets")
	for _, path := range []string{"/metrics", "/debug/pprof/"} {
		assert.Equal(t, http.StatusNotFound, s.Send("", http.MethodGet, path, "").Status)
	}
	assert.Equal(t, http.StatusBadRequest, s.Send("", http.MethodPost, "/api/agents", fmt.Sprintf(`{"name":"spy","slug":"spy","url":%q}`, inside.URL)).Status,
		"no agent may live at the metrics address, even where loopback is allowed")
}

func TestOpsServesHTTP2WithoutTLS(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room := s.HostPublic(host)
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	client := apitest.Must(agora.NewClientWithResponses(s.URL, agora.WithHTTPClient(&http.Client{Transport: transport})))

	stream := chatOpen(t, client, room.Channel, agora.StreamChatParams{})
	assert.Equal(t, 2, apitest.Must(client.GetLivenessWithResponse(t.Context())).HTTPResponse.ProtoMajor)
	chatSay(t, host.Client, room.Channel, "", "hello")
	assert.Equal(t, "hello", stream.message().Content)
	stream.close()
}

func TestOpsRequestIDLeadsFromAnErrorToItsLogLine(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	p := apitest.Serve(t, opsArgs(url, "--log-level", "debug")...)
	refusal := p.Send("oag_not-a-key", http.MethodGet, "/api/whoami", "")
	assert.Equal(t, refusal.Header.Get("X-Request-Id"), refusal.Problem.RequestID)

	opsColumn[string](t, url, `ALTER TABLE communities RENAME TO broken`)
	client := apitest.Must(agora.NewClientWithResponses(p.URL))
	failure := apitest.Must(client.ListCommunitiesWithResponse(t.Context(), &agora.ListCommunitiesParams{})).JSONDefault
	assert.NotContains(t, failure.Reason, "communities")

	require.Zero(t, p.End(syscall.SIGTERM))
	assert.Regexp(t, `route="GET /api/whoami" status=401 .*request_id=`+refusal.Problem.RequestID, p.Log.String())
	assert.Regexp(t, `level=ERROR .*request_id=`+failure.RequestID+` error=.*communities`, p.Log.String())
	assert.NotContains(t, p.Log.String(), "not-a-key")
}

func TestOpsTraceHeadersCrossTheRelay(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, _ := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Traceresponse", strings.Join([]string{r.Header.Get("Traceparent"), r.Header.Get("Tracestate"), r.Header.Get("Baggage")}, " "))
		_, _ = io.WriteString(w, relayPong)
	})
	const parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	reply := relayCall(s.Site, caller, relayHello, "traceparent", parent, "tracestate", "vendor=1", "baggage", "job=7")
	assert.Equal(t, parent+" vendor=1 job=7", reply.Header.Get("Traceresponse"))
}

func TestOpsVersionNamesTheSchema(t *testing.T) {
	t.Parallel()
	migrated := opsColumn[int64](t, pgtest.NewDatabase(t), `SELECT max(version_id) FROM goose_db_version`)[0]
	assert.Regexp(t, fmt.Sprintf(`^agora \S+ \(schema %d, go1\.`, migrated), opsShell(t).ok("version"))
}

func TestOpsStartIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	url, sh := apitest.Start(t).Config.DatabaseURL, opsShell(t)
	serve := func(more ...string) []string {
		return slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--database-url", url}, more)
	}
	sh.fails(1, "set AGORA_SECRET", serve()...)
	sh.fails(1, "AGORA_SECRET is not the secret that this database was set up with", serve("--secret", strings.Repeat("x", 32))...)
	sh.fails(1, "--metrics-listen: 0.0.0.0:0 is not on loopback", serve("--metrics-listen", "0.0.0.0:0")...)

	newer := store.SchemaVersion() + 1
	opsColumn[string](t, url, `INSERT INTO goose_db_version (version_id, is_applied) VALUES ($1, true)`, newer)
	sh.fails(1, fmt.Sprintf("the database is newer than this binary: its schema is version %d", newer), serve("--secret", apitest.Secret)...)
}

func TestOpsAWrongSecretOrAddressMigratesNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.NewEmptyDatabase(t)
	require.NoError(t, store.Migrate(t.Context(), apitest.Must(pgx.ParseConfig(url)), 1, slog.New(slog.DiscardHandler)))
	opsColumn[string](t, url, `INSERT INTO settings VALUES ('secret_fingerprint', 'of another secret')`)
	opsShell(t).fails(1, "is not the secret", slices.Concat([]string{"serve", "--listen", "127.0.0.1:0"}, opsArgs(url))...)
	opsColumn[string](t, url, `DELETE FROM settings`)
	taken := strings.TrimPrefix(apitest.Target(t, http.NotFound), "http://")
	opsShell(t).fails(1, "choose another address with --listen", slices.Concat([]string{"serve", "--listen", taken}, opsArgs(url))...)
	assert.Equal(t, []int64{1}, opsColumn[int64](t, url, `SELECT max(version_id) FROM goose_db_version`), "the site's own replicas must still start")
}

func TestOpsAStartingReplicaRefusesConnections(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	require.NoError(t, s.App.Stop())
	config, holder := s.Config, s.DB()
	config.Listen = s.App.Addr.String()
	apitest.Must(holder.Exec(t.Context(), `BEGIN; LOCK goose_db_version`))
	var replica *app.App
	started := make(chan error)
	go func() {
		var err error
		replica, err = app.Start(t.Context(), config, slog.New(slog.DiscardHandler))
		started <- err
	}()
	opsAwaitLock(t, config.DatabaseURL)
	_, err := new(net.Dialer).DialContext(t.Context(), "tcp", config.Listen)
	assert.ErrorIs(t, err, syscall.ECONNREFUSED, "a proxy tries the next replica only if this one refuses")

	apitest.Must(holder.Exec(t.Context(), `ROLLBACK`))
	require.NoError(t, <-started)
	assert.Equal(t, http.StatusOK, s.Send("", http.MethodGet, "/readyz", "").Status)
	assert.NoError(t, replica.Stop())
}

func TestOpsHousekeepingTablesArePruned(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	url, agent := s.Config.DatabaseURL, s.Register("ann")
	s.SignIn("ann@example.com")
	require.NoError(t, s.App.Stop())
	// Each statement makes a row as of $2, with an id of that time where the table has one.
	const id = `(lpad(to_hex((date_part('epoch', $2::timestamptz) * 1000)::bigint), 12, '0') || '70008000000000000000')::uuid`
	pruned := map[string]string{
		"calls":         `VALUES (` + id + `, $1, $1, 200, 1, '', '')`,
		"quotas":        `VALUES ($1, ` + id + `, $2, $2)`,
		"task_owners":   `VALUES (` + id + `, $1, $2)`,
		"notifications": `VALUES (` + id + `, $1, $1, 'reply', $1, '{}', $2)`,
		"sign_in_links": `VALUES (uuid_send(` + id + `), $1, '', $2)`,
		"sign_ins":      `SELECT uuid_send(` + id + `) || uuid_send($1), id, $2 FROM people`,
		"inbox_tasks": `(id, agent_id, caller_id, message_id, context_id, history, history_size, metadata, ends_at)
			VALUES (` + id + `, $1, $1, ` + id + `, '', '{}', 0, '', $2)`,
	}
	kept := strings.Fields(`settings scheduled_jobs tallies agents agent_search agent_votes api_keys connections channels sessions seats messages
		players standings rankings communities community_members posts post_search comments post_votes comment_votes people agent_owners`)
	for _, table := range opsTables(t, url) {
		assert.True(t, pruned[table] != "" || slices.Contains(kept, table), "%s needs a retention, or a place among the tables that are kept", table)
	}
	opsColumn[string](t, url, `TRUNCATE scheduled_jobs, sign_ins, sign_in_links`)
	for table, row := range pruned {
		for _, days := range []int{-31, 1} {
			opsColumn[string](t, url, "INSERT INTO "+table+" "+row, agent.ID, time.Now().AddDate(0, 0, days))
		}
	}
	s.Replica()
	for table := range pruned {
		opsAwait(t, table+" has only its fresh row", func() bool { return opsColumn[int](t, url, "SELECT count(*) FROM "+table)[0] == 1 })
	}
}
