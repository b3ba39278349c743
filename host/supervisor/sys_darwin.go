package supervisor

import (
	"os"
	"os/exec"

	"rockpool/host/keeper"
)

func widePipe() (r, w *os.File, err error) { return os.Pipe() }

// tieToHost needs a keeper here. A worker cannot watch for the host's end
// itself, because Go's collector waits for a spinning guest and stops all else.
func tieToHost(cmd *exec.Cmd) (release func(), err error) { return keeper.Keep(cmd.Path, cmd) }
