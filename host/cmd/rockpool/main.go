// Rockpool runs agent tools as sandboxed WebAssembly modules.
package main

import (
	"os"

	"rockpool/host/cli"
	"rockpool/host/keeper"
	"rockpool/host/worker"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == worker.Command {
		os.Exit(worker.Main())
	}
	if len(os.Args) == 2 && os.Args[1] == keeper.Command {
		os.Exit(keeper.Main())
	}
	os.Exit(cli.Main())
}
