package bench

import (
	"time"

	"github.com/prometheus/procfs"
)

// cost is how long a step took, and how much CPU Agora and PostgreSQL spent meanwhile.
// On a busy machine only the second is steady.
type cost struct{ wall, cpu time.Duration }

// meter reads the CPU time of a server's threads. It is exact, where process.cpu counts in ticks of 10 ms.
type meter []procfs.Proc

func meterOf(server *process) (m meter) {
	server.family(func(proc procfs.Proc, _ procfs.ProcStat) {
		threads, _ := procfs.AllThreads(proc.PID) // a process may end meanwhile
		m = append(m, threads...)
	})
	return m
}

func (m meter) read() []uint64 {
	used := make([]uint64, len(m))
	for i, thread := range m {
		stat, _ := thread.Schedstat() // zero once it has ended
		used[i] = stat.RunningNanoseconds
	}
	return used
}

func (m meter) measure(do func() error) (c cost, err error) {
	before, began := m.read(), time.Now()
	err = do()
	c.wall = time.Since(began)
	for i, after := range m.read() {
		c.cpu += time.Duration(max(after, before[i]) - before[i])
	}
	return c, err
}
