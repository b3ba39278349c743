package sdk

import (
	"time"

	"rockpool/wit"
)

var lastProgress time.Time

// Progress says how far a long call has got, as in Progress("Indexing notes", 300, 13000). Someone who
// waits at a terminal sees it. Call it at every step: it passes on only a few reports a second.
func Progress(task string, done, total int) {
	if time.Since(lastProgress) >= 200*time.Millisecond {
		lastProgress = time.Now()
		_, _ = invoke(wit.ShowProgress, hostShowProgress, wit.Progress{Task: task, Done: int64(done), Total: int64(total)}) // the work goes on without it
	}
}
