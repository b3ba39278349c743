package supervisor

import (
	"os/exec"
	"syscall"
)

// tieToHost has the kernel end a worker with the host. A group of its own keeps it out of a terminal's reach.
func tieToHost(cmd *exec.Cmd) (release func(), err error) { //nolint:unparam // it can fail on macOS
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() {}, nil
}
