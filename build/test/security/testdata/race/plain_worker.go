// `make soak-race` adds this file to a host that it builds with the race detector. A worker cannot have
// the detector, whose threads and shadow memory the lockdown forbids, so it becomes the plain build.
package main

import (
	"os"
	"syscall"

	"rockpool/host/sandbox/worker"
)

// plainExecutable is set by the linker.
var plainExecutable string

func init() {
	if len(os.Args) == 2 && os.Args[1] == worker.Command {
		panic(syscall.Exec(plainExecutable, os.Args, os.Environ()))
	}
}
