package supervisor

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// widePipe holds a large message whole, which saves many switches between the processes.
func widePipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	if raw, err := r.SyscallConn(); err == nil { // a narrow pipe is only slower
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
	return r, w, nil
}

// tieToHost has the kernel end a worker with the host. A group of its own keeps it out of a terminal's reach.
func tieToHost(cmd *exec.Cmd) (release func(), err error) { //nolint:unparam // it can fail on macOS
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() {}, nil
}
