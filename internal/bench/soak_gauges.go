package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"
)

const mebibyte = 1 << 20

// watchedSite is a site whose metrics can be read.
type watchedSite struct {
	*site
	metrics string
}

// gauges is what a server holds at one moment. Sizes are in MiB.
type gauges struct {
	goroutines, files, heap, resident, peak float64
	databaseProcesses                       float64 // one for each connection, and a few of PostgreSQL's own
}

func (r *rig) startWatched(ctx context.Context, args ...string) (watchedSite, error) {
	s, err := r.startAgora(ctx, siteOptions{watched: true, args: args})
	return watchedSite{s, r.metrics}, err
}

// gauges collects garbage first, so that the heap is what the server still uses. A pool empties at the second collection.
func (s watchedSite) gauges(ctx context.Context) (g gauges, err error) {
	for range 2 {
		if err := fetch(ctx, s.metrics+"/debug/pprof/heap?gc=1", discard); err != nil {
			return g, err
		}
	}
	s.family(func(proc procfs.Proc, _ procfs.ProcStat) {
		if proc.PID != s.command.Process.Pid {
			g.databaseProcesses++
		} else if status, err := proc.NewStatus(); err == nil {
			g.resident, g.peak = float64(status.VmRSS)/mebibyte, float64(status.VmHWM)/mebibyte
		}
	})
	err = fetch(ctx, s.metrics+"/metrics", func(body io.Reader) error {
		parser := expfmt.NewTextParser(model.UTF8Validation)
		families, err := parser.TextToMetricFamilies(body)
		for name, into := range map[string]*float64{"go_goroutines": &g.goroutines, "process_open_fds": &g.files, "go_memstats_heap_alloc_bytes": &g.heap} {
			if metrics := families[name].GetMetric(); len(metrics) == 1 {
				*into = metrics[0].GetGauge().GetValue()
			} else {
				err = errors.Join(err, fmt.Errorf("the metrics lack %s", name))
			}
		}
		g.heap /= mebibyte
		return err
	})
	return g, err
}

const gaugesHeading = "goroutines  open files  PostgreSQL processes  heap MiB  resident MiB"

func (g gauges) String() string {
	return fmt.Sprintf("%10.0f  %10.0f  %20.0f  %8.1f  %12.0f", g.goroutines, g.files, g.databaseProcesses, g.heap, g.resident)
}

func fetch(ctx context.Context, url string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: got status %d", url, response.StatusCode)
	}
	return read(response.Body)
}

func discard(body io.Reader) error {
	_, err := io.Copy(io.Discard, body)
	return err
}
