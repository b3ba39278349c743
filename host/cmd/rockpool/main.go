// Rockpool runs agent tools as sandboxed WebAssembly modules. This package is its command line.
//
// Errors go to stderr as one line with one prefix. The exit code is 0 on success, 1 when the
// work fails, and 2 for wrong usage or config.
package main

import (
	"io"
	"log"
	"os"

	"rockpool/host/grant/embedding"
	"rockpool/host/sandbox/encoder"
	"rockpool/host/sandbox/keeper"
	"rockpool/host/sandbox/worker"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == worker.Command {
		os.Exit(worker.Main())
	}
	if len(os.Args) == 2 && os.Args[1] == embedding.Command {
		os.Exit(encoder.Main())
	}
	if len(os.Args) == 2 && os.Args[1] == keeper.Command {
		os.Exit(keeper.Main())
	}
	log.SetOutput(io.Discard) // net/http logs the stray bytes that a server sends, which may echo a secret
	os.Exit(runCommandLine())
}
