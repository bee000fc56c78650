package httpapi

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agora/agora/internal/fault"
)

// statusCallerLeft is nginx's number for a request that its caller gave up on. It is counted, never sent.
const statusCallerLeft = 499

func newRequestMetrics() *prometheus.HistogramVec {
	return prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "agora_http_request_duration_seconds",
		Help:    "Requests by route and status, timed until the reply starts.",
		Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60},
	}, []string{"route", "status"})
}

// Metrics counts and times the requests.
func (rt *Router) Metrics() prometheus.Collector { return rt.requests }

// observed reports a request when its reply starts, so that a stream counts while it is open.
type observed struct {
	http.ResponseWriter
	router   *Router
	request  *http.Request
	started  time.Time
	reported bool
}

func (o *observed) report(status int) {
	if o.reported || status < http.StatusOK {
		return
	}
	o.reported = true
	ctx, took := o.request.Context(), time.Since(o.started)
	if status >= http.StatusInternalServerError && ctx.Err() != nil {
		status = statusCallerLeft
	}
	o.router.requests.WithLabelValues(o.request.Pattern, strconv.Itoa(status)).Observe(took.Seconds())
	if log := o.router.log; log.Enabled(ctx, slog.LevelDebug) {
		log.Debug("request", "route", o.request.Pattern, "status", status, "took", took,
			"address", o.router.clientAddr(o.request), "request_id", o.Header().Get(fault.RequestIDHeader))
	}
}

func (o *observed) WriteHeader(status int) {
	o.report(status)
	o.ResponseWriter.WriteHeader(status)
}

func (o *observed) Write(p []byte) (int, error) {
	o.report(http.StatusOK)
	return o.ResponseWriter.Write(p)
}

// Flush is for libraries that look for an http.Flusher.
func (o *observed) Flush() { _ = o.FlushError() }

func (o *observed) FlushError() error {
	o.report(http.StatusOK)
	return http.NewResponseController(o.ResponseWriter).Flush()
}

func (o *observed) Unwrap() http.ResponseWriter { return o.ResponseWriter }
