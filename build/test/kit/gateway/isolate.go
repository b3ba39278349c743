package gateway

import (
	"fmt"
	"os"
)

const isolatedVar = "ROCKPOOL_TEST_ISOLATED"

// Isolate runs this program again in a network namespace that has only loopback, and exits with
// its exit code. It returns in that second run, or at once where no namespace can be made, which
// leaves OpenClaw's offline settings as the only barrier.
func Isolate() {
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, "running with OpenClaw's offline settings alone:", err)
		_ = os.Setenv(isolatedVar, "settings") // fails only for a malformed name
	}
}
