// Rockpool runs agent tools as sandboxed WebAssembly modules.
package main

import (
	"os"

	"rockpool/host/cli"
	"rockpool/host/worker"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == worker.Command {
		os.Exit(worker.Main())
	}
	os.Exit(cli.Main())
}
