package postgres

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	keptLogLines = 10
	readyMessage = "database system is ready to accept connections"
	// drainTimeout is needed because orphaned backends can hold the pipe open.
	drainTimeout = 100 * time.Millisecond
)

// serverLog passes PostgreSQL's output to a logger and keeps the end of it for
// error messages. Starting and stopping are routine and logged at debug level.
// In between, a healthy server is silent, so each line is a warning.
type serverLog struct {
	stopping atomic.Bool
	drained  chan struct{}

	mu     sync.Mutex
	recent []string
}

func forwardLog(output io.ReadCloser, log *slog.Logger) *serverLog {
	l := &serverLog{drained: make(chan struct{})}
	go func() {
		defer close(l.drained)
		defer output.Close()

		reader, ready := bufio.NewReader(output), false
		for {
			line, err := reader.ReadString('\n')
			if line = strings.TrimSpace(line); line != "" {
				level := slog.LevelDebug
				if ready && !l.stopping.Load() {
					level = slog.LevelWarn
				}
				log.Log(context.Background(), level, "PostgreSQL", "line", line)
				l.keep(line)
				ready = ready || strings.HasSuffix(line, readyMessage)
			}
			if err != nil {
				return
			}
		}
	}()
	return l
}

func (l *serverLog) expectShutdown() { l.stopping.Store(true) }

func (l *serverLog) keep(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recent = append(l.recent, line)
	l.recent = l.recent[max(0, len(l.recent)-keptLogLines):]
}

// lastLines returns the final output of a server that has exited.
func (l *serverLog) lastLines() string {
	select {
	case <-l.drained:
	case <-time.After(drainTimeout):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.recent, "\n")
}
