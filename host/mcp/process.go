package mcp

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// ballast is never touched. It spaces out collections, which the MCP SDK's
// buffers would otherwise cause every few calls.
var ballast []byte

// TuneProcess readies this process to serve, and returns its stdin and a way to undo the change to that.
//
// A host mostly passes messages on. On one thread, with a stdin that Go can
// poll, a call stays on that thread instead of waking another at every step.
func TuneProcess() (stdin *os.File, undo func()) {
	runtime.GOMAXPROCS(1)
	ballast = make([]byte, 3<<20)
	in, errIn := os.Stdin.Stat()
	out, errOut := os.Stdout.Stat()
	// The mode is shared with whatever else has the same file open, such as a shell or our own stdout.
	if errIn != nil || errOut != nil || in.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || os.SameFile(in, out) {
		return os.Stdin, func() {}
	}
	_ = syscall.SetNonblock(syscall.Stdin, true)
	return os.NewFile(uintptr(syscall.Stdin), "stdin"), func() {
		_ = syscall.SetNonblock(syscall.Stdin, false)
		runtime.KeepAlive(ballast)
	}
}
