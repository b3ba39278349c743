package worker

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Widen lets a pipe hold a large message whole, which saves many switches between its two processes.
// "Read 500 KB" takes 2.6 ms with it, and 3.5 ms without. Where it fails, the pipe is only slower.
func Widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

// watch looks at a pipe until it can be read. It yields, because the writer may be waiting for this very
// processor. The calls are raw, or Go would wake another thread to take this one's place.
func watch(fd uintptr, until time.Time) {
	poll, atOnce := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.Timespec{}
	for time.Now().Before(until) {
		if ready, _, _ := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&atOnce)), 0, 0, 0); ready != 0 {
			return
		}
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
}
