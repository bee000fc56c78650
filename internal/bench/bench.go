// Package bench runs Agora and its peers side by side on loopback, and reports what it measures.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Options is the command line.
type Options struct {
	Workloads []string      `arg:"" optional:"" help:"Workloads to run, or the first word of several. Default: all but the long ones."`
	Rounds    int           `default:"3" help:"Turns that each contender gets. The median is reported."`
	Duration  time.Duration `default:"5s" help:"Length of a turn."`
	Agora     string        `type:"existingfile" placeholder:"FILE" help:"The agora program. Default: built from the checkout."`
	Alone     bool          `help:"Leave the peers out."`
	Sites     string        `type:"path" placeholder:"DIR" help:"Keep the sites that wide seeds in this folder, and use those that are there."`
	Profiles  string        `type:"existingdir" placeholder:"DIR" help:"Give Agora one more turn in each comparison, and save its CPU profile in this folder."`
}

// workload is one thing to measure.
type workload struct {
	name, about string
	long        bool // it runs only when named
	run         func(ctx context.Context, r *rig) error
}

var workloads []workload

// Catalog lists the workloads, for the command's help.
func Catalog() string {
	var text strings.Builder
	for _, w := range workloads {
		if w.long {
			w.about += " (long)"
		}
		fmt.Fprintf(&text, "  %-14s %s\n", w.name, w.about)
	}
	return text.String()
}

// Run writes each workload's results to out, and its progress to progress.
func Run(ctx context.Context, options Options, out, progress io.Writer) (err error) {
	chosen, err := choose(options.Workloads)
	if err != nil {
		return err
	}
	if options.Rounds < 1 || options.Duration <= 0 {
		return errors.New("--rounds and --duration must be positive")
	}
	dir, err := os.MkdirTemp("", "agora-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// Under root, PostgreSQL and nginx run as other users.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	r := &rig{Options: options, dir: dir, out: out, progress: progress}
	if r.Agora == "" {
		r.say("building agora")
		r.Agora = filepath.Join(dir, "agora")
		if output, err := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", r.Agora, "github.com/agora/agora/cmd/agora").CombinedOutput(); err != nil {
			return fmt.Errorf("build agora (run this in the checkout, or give --agora): %w\n%s", err, output)
		}
	}
	for _, w := range chosen {
		r.say("%s: %s", w.name, w.about)
		r.workload = w.name
		if failure := errors.Join(w.run(ctx, r), r.clear()); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", w.name, failure))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return err
}

func choose(names []string) (chosen []workload, err error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return w.long }), nil
	}
	for _, name := range names {
		before := len(chosen)
		for _, w := range workloads {
			if w.name == name || strings.HasPrefix(w.name, name+"-") {
				chosen = append(chosen, w)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("there is no workload %q; --help lists them", name)
		}
	}
	return chosen, nil
}

// rig is what a workload runs on. What it starts is stopped when the workload ends.
type rig struct {
	Options
	dir           string
	workload      string // the one that is running
	metrics       string // the URL of the newest Agora's metrics and profiles, if it serves them
	out, progress io.Writer
	cleanups      []func() error
}

func (r *rig) say(format string, args ...any) {
	_, _ = fmt.Fprintf(r.progress, "· "+format+"\n", args...)
}

func (r *rig) report(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format+"\n", args...) }

func (r *rig) onEnd(cleanup func() error) { r.cleanups = append(r.cleanups, cleanup) }

func (r *rig) clear() (err error) {
	for _, cleanup := range slices.Backward(r.cleanups) {
		err = errors.Join(err, cleanup())
	}
	r.cleanups = nil
	return err
}

// folder makes an empty folder that lasts as long as the workload.
func (r *rig) folder(name string) (string, error) {
	dir, err := os.MkdirTemp(r.dir, name+"-")
	if err != nil {
		return "", err
	}
	r.onEnd(func() error { return os.RemoveAll(dir) })
	return dir, os.Chmod(dir, 0o755)
}
