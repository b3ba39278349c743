package worker

import "os"

// Widen does nothing, since macOS sizes its pipes itself.
func Widen(*os.File) {}
