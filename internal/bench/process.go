package bench

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	startTimeout = time.Minute
	clockTick    = 10 * time.Millisecond // of /proc
)

// errMissing is the error of a peer that is not installed, or that --alone leaves out.
var errMissing = errors.New("left out")

// program is a server to start.
type program struct {
	path    string
	args    []string
	env     []string
	address string // it is ready once this takes connections
	oneCore bool   // keep it and its children to the first core
}

// process is a running program, with its children.
type process struct {
	address string
	command *exec.Cmd
	ended   chan struct{}
}

// start runs a program until the workload ends.
func (r *rig) start(ctx context.Context, p program) (*process, error) {
	path, err := exec.LookPath(p.path)
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not on PATH", errMissing, p.path)
	}
	dir, err := r.folder(filepath.Base(path))
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // the child has its own copy
	line := append([]string{path}, p.args...)
	if p.oneCore {
		line = append([]string{"taskset", "--cpu-list", "0"}, line...)
	}
	running := &process{address: p.address, command: exec.CommandContext(context.WithoutCancel(ctx), line[0], line[1:]...), ended: make(chan struct{})}
	running.command.Dir, running.command.Stdout, running.command.Stderr = dir, log, log
	running.command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, p.env...)
	if err := running.command.Start(); err != nil {
		return nil, err
	}
	go func() { _ = running.command.Wait(); close(running.ended) }()
	r.onEnd(func() error { running.stop(); return nil })
	if err := running.await(ctx); err != nil {
		said, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("start %s: %w\n%s", p.path, err, said)
	}
	return running, nil
}

func (p *process) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.address); err == nil {
			return conn.Close()
		}
		select {
		case <-p.ended:
			return errors.New("it ended")
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (p *process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM) // fails if it has ended
	select {
	case <-p.ended:
	case <-time.After(startTimeout):
		_ = p.command.Process.Kill()
		<-p.ended
	}
}

// family calls visit for the process and each of its descendants.
func (p *process) family(visit func(procfs.Proc, procfs.ProcStat)) {
	all, _ := procfs.AllProcs()
	stats := map[int]procfs.ProcStat{}
	for _, proc := range all {
		stats[proc.PID], _ = proc.Stat() // a process may end meanwhile
	}
	for _, proc := range all {
		for pid := proc.PID; pid > 0; pid = stats[pid].PPID {
			if pid == p.command.Process.Pid {
				visit(proc, stats[proc.PID])
			}
		}
	}
}

// cpu is the time used so far by the whole family, and so by PostgreSQL too.
func (p *process) cpu() (used time.Duration) {
	p.family(func(_ procfs.Proc, stat procfs.ProcStat) {
		used += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * clockTick
	})
	return used
}

// memory is the bytes that the family holds, with shared pages counted once.
func (p *process) memory() (bytes float64) {
	p.family(func(proc procfs.Proc, _ procfs.ProcStat) {
		rollup, _ := proc.ProcSMapsRollup()
		bytes += float64(rollup.Pss)
	})
	return bytes
}

// leaveFirstCore keeps this program off the core of the servers that are started with oneCore, until the workload ends.
func (r *rig) leaveFirstCore(ctx context.Context) error {
	cores := runtime.NumCPU()
	if cores < 2 {
		return errors.New("this workload needs two cores")
	}
	useFrom := func(first int) error {
		runtime.GOMAXPROCS(cores - first)
		return exec.CommandContext(context.WithoutCancel(ctx),
			"taskset", "--all-tasks", "--pid", "--cpu-list", fmt.Sprintf("%d-%d", first, cores-1), strconv.Itoa(os.Getpid())).Run()
	}
	r.onEnd(func() error { return useFrom(0) })
	return useFrom(1)
}

// freeAddress is a loopback address that nothing listens on.
func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
