package postgres

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

const (
	// ownerDirVariable turns the test binary into a stand-in for Agora.
	ownerDirVariable = "POSTGRES_TEST_OWNER_DIR"

	patience = 30 * time.Second
	tick     = 5 * time.Millisecond
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(ownerDirVariable); dir != "" {
		if err := runOwner(dir); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// runOwner holds a server until stdin closes. It reports an interrupt and carries on.
func runOwner(dir string) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	server, err := Start(context.Background(), quickOptions(dir))
	if err != nil {
		return err
	}
	fmt.Println(server.PID(), server.URL())
	go func() { fmt.Println(<-interrupts) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Stop()
}

// owner is a separate process that runs a server, so that tests can signal it.
type owner struct {
	cmd        *exec.Cmd
	stdout     *bufio.Reader
	postmaster int
	url        string
}

func startOwner(t *testing.T, dir string) *owner {
	t.Helper()
	program, err := os.Executable()
	require.NoError(t, err)
	return startOwnerAs(t, nil, program, dir)
}

func startOwnerAs(t *testing.T, user *syscall.Credential, program, dir string) *owner {
	t.Helper()
	cmd := exec.Command(program)
	cmd.Dir = "/"
	cmd.Env = append(os.Environ(), ownerDirVariable+"="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: user}
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			require.NoError(t, stdin.Close())
			require.NoError(t, cmd.Wait())
		}
	})

	o := &owner{cmd: cmd, stdout: bufio.NewReader(stdout)}
	_, err = fmt.Fscanln(o.stdout, &o.postmaster, &o.url)
	require.NoError(t, err)
	return o
}

func (o *owner) kill(t *testing.T) {
	t.Helper()
	require.NoError(t, o.cmd.Process.Kill())
	require.Error(t, o.cmd.Wait())
}

func quickOptions(dir string) Options {
	return Options{Dir: dir, Settings: map[string]string{"fsync": "off", "shared_buffers": "16MB"}}
}

func start(t *testing.T, opts Options) *Server {
	t.Helper()
	server, err := Start(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	return server
}

// stoppedCluster returns a data folder whose database has the note.
func stoppedCluster(t *testing.T) folder {
	t.Helper()
	dir := t.TempDir()
	server := start(t, quickOptions(dir))
	writeNote(t, server.URL())
	require.NoError(t, server.Stop())
	return folder{dir}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func queryText(t *testing.T, url, sql string) (text string) {
	t.Helper()
	require.NoError(t, connect(t, url).QueryRow(t.Context(), sql).Scan(&text))
	return text
}

func writeNote(t *testing.T, url string) {
	t.Helper()
	_, err := connect(t, url).Exec(t.Context(), "CREATE TABLE note AS SELECT 'kept' AS body")
	require.NoError(t, err)
}

func requireNote(t *testing.T, url string) {
	t.Helper()
	require.Equal(t, "kept", queryText(t, url, "SELECT body FROM note"))
}

// requireGone waits for a process to end. A zombie has ended.
func requireGone(t *testing.T, pid int) {
	t.Helper()
	require.Eventually(t, func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	}, patience, tick)
}
