package worker

import (
	"os"
	"time"
)

// watch does nothing on macOS, where it has not been measured.
func watch(uintptr, time.Duration) bool { return false }

// Widen does nothing on macOS, whose pipes have one size.
func Widen(*os.File) {}
