package apitest

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

var servingLine = regexp.MustCompile(`msg=serving .*listen=(\S+)`)

// Process is `agora serve` as a program of its own.
type Process struct {
	Site
	Log, Stdout *Log
	command     *exec.Cmd
	listening   chan string
	ended       chan struct{}
}

// Serve runs `agora serve` with the arguments, on a free port unless they name one, until the test ends.
func Serve(t testing.TB, args ...string) *Process {
	t.Helper()
	return ServeTogether(t, 1, args...)[0]
}

// ServeTogether starts so many processes at once, and waits until all serve.
func ServeTogether(t testing.TB, count int, args ...string) (processes []*Process) {
	t.Helper()
	for range count {
		processes = append(processes, launch(t, args))
	}
	for _, p := range processes {
		select {
		case address := <-p.listening:
			p.URL = "http://" + address
		case <-p.ended:
			t.Fatal("agora serve ended before it served")
		}
	}
	return processes
}

func launch(t testing.TB, args []string) *Process {
	p := &Process{t: t, Log: &Log{}, Stdout: &Log{}, listening: make(chan string, 1), ended: make(chan struct{})}
	p.command = exec.Command(Program(t), append([]string{"serve"}, args...)...)
	p.command.Env = append(os.Environ(), "AGORA_LISTEN=127.0.0.1:0", "DATABASE_URL=")
	p.command.Stdout = p.Stdout
	stderr, err := p.command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, p.command.Start())

	go func() {
		defer close(p.ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			_, _ = p.Log.Write(append(lines.Bytes(), '\n'))
			if match := servingLine.FindStringSubmatch(lines.Text()); match != nil {
				p.listening <- match[1]
			}
		}
		_ = p.command.Wait() // Wait reports the outcome
	}()
	t.Cleanup(func() {
		if p.End(syscall.SIGTERM); t.Failed() {
			t.Logf("log of %s:\n%s", p.URL, p.Log)
		}
	})
	return p
}

// Signal sends the process a signal, unless it has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.command.Process.Signal(signal) }

// Wait waits for the process to end, and returns its exit code.
func (p *Process) Wait() int {
	<-p.ended
	return p.command.ProcessState.ExitCode()
}

// End sends the process a signal, waits for it to end, and returns its exit code.
func (p *Process) End(signal syscall.Signal) int {
	p.Signal(signal)
	return p.Wait()
}

// DataDir returns a data folder that is removed when the test ends. Unlike t.TempDir, it can be
// reached by the unprivileged user that PostgreSQL runs as under root.
func DataDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "agora-data-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}
