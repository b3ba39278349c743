package worker

import "time"

// watch does nothing on macOS, where it has not been measured.
func watch(uintptr, time.Duration) bool { return false }
