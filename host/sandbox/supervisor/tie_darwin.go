package supervisor

import (
	"os/exec"

	"rockpool/host/sandbox/keeper"
)

// tieToHost needs a keeper here. A worker cannot watch for the host's end
// itself, because Go's collector waits for a spinning guest and stops all else.
func tieToHost(cmd *exec.Cmd) (release func(), err error) { return keeper.Keep(cmd.Path, cmd) }
