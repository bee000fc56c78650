// Package app joins the services and transports into a running server.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/site"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

const feedTimeout = 10 * time.Second

// App is one running replica.
type App struct {
	Site site.URL
	Addr netip.AddrPort
	// MetricsAddr is valid if metrics are served.
	MetricsAddr netip.AddrPort

	config    Config
	log       *slog.Logger
	listening []netip.AddrPort
	store     *store.Store
	secret    secret.Secret
	guard     *outbound.Guard
	throttles throttle.Policy
	router    *httpapi.Router
	handlers  httpapi.Handlers
	services

	leaving atomic.Bool // Stop has begun
	// draining ends when the listener has closed: streams and long polls end with it, and calls in flight finish.
	draining context.Context
	workers  []func(ctx context.Context)
	closers  []func() error
}

// Start opens the database and serves requests until Stop. ctx bounds only the start.
func Start(ctx context.Context, config Config, log *slog.Logger) (*App, error) {
	a := &App{config: config, log: log, throttles: throttle.Policy{Off: config.AbuseLimits == "off"}}
	if err := a.start(ctx); err != nil {
		return nil, errors.Join(err, a.Stop())
	}
	return a, nil
}

// Stop drains requests, flushes what is written behind, and closes the database.
func (a *App) Stop() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}

// onStop adds a step to Stop. The steps run last first.
func (a *App) onStop(closer func() error) { a.closers = append(a.closers, closer) }

func (a *App) start(ctx context.Context) (err error) {
	if a.config.PublicURL != "" {
		if a.Site, err = site.Parse(a.config.PublicURL); err != nil {
			return fmt.Errorf("--public-url: %w", err)
		}
	}
	// An address that cannot be had must stop the start before it migrates anything.
	if err := tryBind(a.config.Listen); err != nil {
		return badAddress(fmt.Errorf("listen on %s: %w", a.config.Listen, err), "--listen")
	}
	metricsListener, err := a.listenForMetrics(ctx)
	if err != nil {
		return err
	}
	if err := a.openDatabase(ctx); err != nil {
		return err
	}
	// Only now, since a proxy passes over a replica that refuses, while one that accepts would hold calls through a migration.
	listener, err := a.listen(ctx)
	if err != nil {
		return err
	}
	var drain context.CancelFunc
	a.draining, drain = context.WithCancel(context.Background())
	a.onStop(func() error { drain(); return nil })
	if err := a.wire(); err != nil {
		return err
	}
	if err := a.startWorkers(ctx); err != nil {
		return err
	}
	if metricsListener != nil {
		a.serveMetrics(metricsListener)
	}
	a.serve(listener, drain)
	return nil
}

func badAddress(err error, flag string) error {
	return fmt.Errorf("%w; choose another address with %s", err, flag)
}

func (a *App) bind(ctx context.Context, address, flag string) (net.Listener, netip.AddrPort, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, netip.AddrPort{}, badAddress(err, flag)
	}
	a.onStop(func() error { _ = listener.Close(); return nil }) // already closed if it was served
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	a.listening = append(a.listening, bound)
	return listener, bound, nil
}

func (a *App) listen(ctx context.Context) (listener net.Listener, err error) {
	if listener, a.Addr, err = a.bind(ctx, a.config.Listen, "--listen"); err != nil {
		return nil, err
	}
	switch {
	case a.Site != "":
	case a.Addr.Addr().IsUnspecified():
		a.Site = site.URL(fmt.Sprintf("http://localhost:%d", a.Addr.Port()))
		a.log.Warn("cards and links will name localhost; set --public-url to the address that others use")
	default:
		a.Site = site.URL("http://" + a.Addr.String())
	}
	return listener, nil
}

func (a *App) startWorkers(ctx context.Context) error {
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	for _, work := range append(a.workers, a.store.Run) {
		workers.Go(func() { work(working) })
	}
	a.onStop(func() error { stop(); workers.Wait(); return nil })
	select {
	case <-a.store.Feed.Ready():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(feedTimeout):
		return errors.New("the database does not deliver notifications; connect directly or through a pooler in session mode")
	}
}
