package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// listenForMetrics returns nil if no address is set.
func (a *App) listenForMetrics(ctx context.Context) (listener net.Listener, err error) {
	address := a.config.MetricsListen
	if address == "" {
		return nil, nil
	}
	if wanted, err := net.ResolveTCPAddr("tcp", address); err != nil || !wanted.IP.IsLoopback() {
		return nil, fmt.Errorf("--metrics-listen: %s is not on loopback, and profiles need no credential; use an address such as 127.0.0.1:9090", address)
	}
	listener, a.MetricsAddr, err = a.bind(ctx, address, "--metrics-listen")
	return listener, err
}

func (a *App) serveMetrics(listener net.Listener) {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(a.metrics(), promhttp.HandlerOpts{}))
	// Not pprof.Cmdline: the arguments can hold secrets.
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: headerTimeout}
	go func() { _ = server.Serve(listener) }() // ends with Close
	a.onStop(server.Close)
	a.log.Info("metrics", "url", fmt.Sprintf("http://%s/metrics", a.MetricsAddr))
}

func (a *App) metrics() *prometheus.Registry {
	all := prometheus.NewRegistry()
	all.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), a.router.Metrics())
	gauge := func(name, help string, read func() float64) {
		promauto.With(all).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
	}
	counter := func(name, help string, read func() float64) {
		promauto.With(all).NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, read)
	}
	pool := a.store.PoolStat
	gauge("agora_chat_readers", "Open chat streams and long polls.", func() float64 { return float64(a.chat.Readers()) })
	gauge("agora_replicas", "Replicas heard from lately, this one included.", func() float64 { return float64(a.store.Feed.Replicas()) })
	gauge("agora_feed_current", "1 while the change feed is heard, and so caches are used.", func() float64 { return oneIf(a.store.Feed.Current()) })
	gauge("agora_db_reachable", "0 while the database is silent, and requests are refused.", func() float64 { return oneIf(a.store.Reachable()) })
	gauge("agora_db_connections_max", "The size of the pool.", func() float64 { return float64(pool().MaxConns()) })
	gauge("agora_db_connections_open", "Connections in the pool.", func() float64 { return float64(pool().TotalConns()) })
	gauge("agora_db_connections_busy", "Connections in use.", func() float64 { return float64(pool().AcquiredConns()) })
	counter("agora_db_acquires_total", "Times that a connection was taken from the pool.", func() float64 { return float64(pool().AcquireCount()) })
	counter("agora_db_wait_seconds_total", "Time spent waiting for a free connection.", func() float64 { return pool().EmptyAcquireWaitTime().Seconds() })
	return all
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
