package worker

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// watch looks at a pipe until it can be read, and reports whether that was in
// time. It yields, because the writer may be waiting for this very processor.
func watch(fd uintptr, patience time.Duration) bool {
	poll, atOnce := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.Timespec{}
	for start := time.Now(); time.Since(start) < patience; {
		if ready, _, _ := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&atOnce)), 0, 0, 0); ready != 0 {
			return true
		}
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
	return false
}

// Widen lets a pipe hold a large message whole, which saves many switches
// between its two processes. Where that fails the pipe is only slower.
func Widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
