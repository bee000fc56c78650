package apitest

import "github.com/prometheus/procfs"

// PeakMemory is the most bytes that the process has held, without its PostgreSQL.
func (p *Process) PeakMemory() uint64 {
	return Must(Must(procfs.NewProc(p.command.Process.Pid)).NewStatus()).VmHWM
}
