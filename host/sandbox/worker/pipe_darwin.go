package worker

import (
	"os"
	"time"
)

// Widen does nothing, since macOS sizes its pipes itself.
func Widen(*os.File) {}

// watch does nothing, since its gain has not been measured on macOS.
func watch(uintptr, time.Time) {}
