package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/httpapi"
)

const (
	headerTimeout = 10 * time.Second
	drainTimeout  = 25 * time.Second
	// firstRequestGrace lets a connection that was accepted last send its request, which Shutdown would drop.
	firstRequestGrace = time.Second
)

func (a *App) wireOperations() error {
	a.handlers.OperationHandlers = httpapi.OperationHandlers{Ready: a.ready}
	return nil
}

func (a *App) ready() error {
	switch {
	case a.leaving.Load():
		return fault.ErrShuttingDown
	case !a.store.Reachable():
		return fault.ErrUnavailable
	}
	return nil
}

// answer retires each connection of a leaving replica with a reply. Closing an idle one could cross a request on its way.
func (a *App) answer(w http.ResponseWriter, r *http.Request) {
	if a.leaving.Load() {
		w.Header().Set("Connection", "close")
	}
	a.router.ServeHTTP(w, r)
}

func (a *App) serve(listener net.Listener, drain func()) {
	server := &http.Server{
		Handler:           http.HandlerFunc(a.answer),
		Protocols:         new(http.Protocols),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       time.Minute, // net/http lifts it once the body is read, so streams outlast it
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	a.onStop(func() error {
		a.leaving.Store(true)
		time.Sleep(a.config.DrainDelay)
		_ = listener.Close() // Serve reports any failure of it
		err := <-served
		time.Sleep(min(a.config.DrainDelay, firstRequestGrace))
		drain()
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			a.log.Warn("cut off the requests that outlasted the shutdown", "after", drainTimeout)
			_ = server.Close()
		}
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		return err
	})
}
