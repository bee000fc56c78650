// Package apitest runs real Agora servers for tests, and holds every reply that they give to the contract.
package apitest

import (
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/postgres/pgtest"
	"github.com/agora/agora/internal/store"
)

// Secret is the server secret of every test server.
const Secret = "a-secret-for-tests-of-32-characters"

// Main runs a package's tests on a temporary PostgreSQL.
// Unless only some were chosen, it fails if an operation of the contract never succeeded.
func Main(m *testing.M) int {
	code := pgtest.Main(m, func(ctx context.Context, url string) error {
		st, err := store.Open(ctx, url, slog.New(slog.DiscardHandler))
		if err == nil {
			st.Close()
		}
		return err
	})
	removeProgram()
	if missed := unexercised(); code == 0 && len(missed) > 0 {
		fmt.Fprintf(os.Stderr, "FAIL: no test gets a success from these operations:\n  %s\n", strings.Join(missed, "\n  "))
		return 1
	}
	return code
}

// Server is an Agora in the test's process.
type Server struct {
	Site
	App    *app.App
	Config app.Config
	log    *Log
}

// Start runs a server on a database of its own, until the test ends.
// It has the default settings, but that it allows targets on loopback and lifts the abuse limits.
func Start(t testing.TB, options ...func(*app.Config)) *Server {
	t.Helper()
	var config app.Config
	require.NoError(t, kong.ApplyDefaults(&config))
	config.Database = app.Database{DatabaseURL: pgtest.NewDatabase(t), Secret: Secret}
	config.AllowTargets = app.Ranges{netip.MustParsePrefix("127.0.0.0/8")}
	config.AbuseLimits = "off"
	return start(t, config, options)
}

// Replica runs another server on the same database.
func (s *Server) Replica(options ...func(*app.Config)) *Server {
	s.t.Helper()
	return start(s.t, s.Config, options)
}

func start(t testing.TB, config app.Config, options []func(*app.Config)) *Server {
	t.Helper()
	config.Listen = "127.0.0.1:0"
	for _, option := range options {
		option(&config)
	}
	s := &Server{t: t, Config: config, log: &Log{}}
	var err error
	s.App, err = app.Start(t.Context(), config, slog.New(slog.NewTextHandler(s.log, nil)))
	require.NoError(t, err)
	s.URL = "http://" + s.App.Addr.String()
	t.Cleanup(func() {
		assert.NoError(t, s.App.Stop())
		if t.Failed() {
			t.Logf("log of %s:\n%s", s.URL, s.Log())
		}
	})
	return s
}

// Log is what the server has logged so far.
func (s *Server) Log() string { return s.log.String() }

// Admin acts as `agora admin` does.
func (s *Server) Admin(do func(*app.Admin) error) {
	s.t.Helper()
	require.NoError(s.t, app.Administer(s.t.Context(), s.Config.Database, slog.New(slog.DiscardHandler), do))
}

// DB is a connection to the server's database, for looking at rows and for moving their times.
func (s *Server) DB() *pgx.Conn {
	s.t.Helper()
	conn, err := pgx.Connect(s.t.Context(), s.Config.DatabaseURL)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Log collects output that is written and read at the same time.
type Log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
