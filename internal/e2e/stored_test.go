package e2e

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/backup"
	"github.com/agora/agora/internal/postgres/pgtest"
)

var storedRelease = flag.String("add-stored", "", "add a site to testdata/stored under this name, as its README says")

const (
	storedDir = "testdata/stored"
	// A credential is sealed for its origin, so the stored agent's port is fixed. It is below those that systems hand out.
	storedAddress    = "127.0.0.1:24673"
	storedCredential = "a sealed credential"
)

// storedSite says how the backup beside it must answer.
type storedSite struct {
	SigningSecret string           `json:"signing_secret"`
	Exchanges     []storedExchange `json:"exchanges"`
}

type storedExchange struct {
	Header  string `json:"header,omitempty"`
	Request string `json:"request"` // METHOD path body
	Reply   any    `json:"reply"`   // later releases may add fields
}

func (e storedExchange) send(t *testing.T, s *apitest.Server) (reply any) {
	words, headers := append(strings.SplitN(e.Request, " ", 3), ""), []string(nil)
	if e.Header != "" {
		headers = strings.SplitN(e.Header, ": ", 2)
	}
	got := s.Send("", words[0], words[1], words[2], headers...)
	require.Less(t, got.Status, http.StatusMultipleChoices, "%s: %s", e.Request, got.Body)
	return parsedAs[any](t, got.Body)
}

func storedSettings(c *app.Config) { c.PublicURL, c.HealthInterval = "http://localhost:8080", 0 }

func TestStoredSitesOpenWholeAfterEveryMigration(t *testing.T) {
	t.Parallel()
	var signingSecret atomic.Value
	storedServeAgent(t, &signingSecret)
	if *storedRelease != "" {
		storedAdd(t, &signingSecret, filepath.Join(storedDir, *storedRelease))
	}
	backups := apitest.Must(filepath.Glob(filepath.Join(storedDir, "*.zip")))
	require.NotEmpty(t, backups)
	for _, path := range backups {
		t.Run(filepath.Base(path), func(t *testing.T) {
			site := parsedAs[storedSite](t, string(apitest.Must(os.ReadFile(strings.TrimSuffix(path, ".zip")+".json"))))
			require.NotEmpty(t, site.Exchanges)
			signingSecret.Store([]byte(site.SigningSecret))
			archive := apitest.Must(backup.Open(path))
			defer func() { assert.NoError(t, archive.Close()) }()
			database := app.Database{DatabaseURL: pgtest.NewEmptyDatabase(t), Secret: string(archive.Secret)}
			require.NoError(t, app.Restore(t.Context(), database, slog.New(slog.DiscardHandler), archive))

			s := apitest.Start(t, storedSettings, func(c *app.Config) { c.Database = database })
			for _, e := range site.Exchanges {
				assert.Equal(t, e.Reply, storedOnlyKnown(e.send(t, s), e.Reply), e.Request)
			}
		})
	}
}

// storedOnlyKnown drops the fields of got that known lacks, at every depth.
func storedOnlyKnown(got, known any) any {
	switch got := got.(type) {
	case map[string]any:
		fields, _ := known.(map[string]any)
		for name, value := range got {
			if _, isKnown := fields[name]; isKnown {
				got[name] = storedOnlyKnown(value, fields[name])
			} else {
				delete(got, name)
			}
		}
	case []any:
		items, _ := known.([]any)
		for i := range min(len(got), len(items)) {
			got[i] = storedOnlyKnown(got[i], items[i])
		}
	}
	return got
}

// storedServeAgent plays the site's one agent with a URL. Its task says what credential came, and whether the attestation held.
func storedServeAgent(t *testing.T, signingSecret *atomic.Value) {
	var listener net.Listener
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		var err error
		listener, err = new(net.ListenConfig).Listen(context.Background(), "tcp", storedAddress)
		assert.NoError(t, err)
	}, time.Minute, 10*time.Millisecond, "another run of this test may hold the port for a moment")
	routes := http.NewServeMux()
	routes.Handle("GET "+cardsWellKnown, cardsNamed("Übersetzer", `"skills":[{"id":"translate","name":"Translate","tags":["french"]}]`))
	routes.HandleFunc("POST /rpc", func(w http.ResponseWriter, r *http.Request) {
		_, err := jwt.Parse(r.Header.Get("X-Agora-Attestation"), func(*jwt.Token) (any, error) { return signingSecret.Load(), nil })
		relayAnswer(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"result":{"task":{"id":"stored-task","contextId":"stored-context",`+
			`"status":{"state":"TASK_STATE_WORKING"},"metadata":{"credential":%q,"attested":%t}}}}`, r.Header.Get("X-Key"), err == nil))(w, r)
	})
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: routes}}
	server.Start()
	t.Cleanup(server.Close)
}
