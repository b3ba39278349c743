// Package pgroup lets tests see whether a process group is gone.
package pgroup

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Runs reports whether a process group has a member that has not ended.
// A container's first process may never reap the dead, so those do not count.
func Runs(id int) bool {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 2 && fields[0] != "Z" && fields[2] == strconv.Itoa(id) {
			return true
		}
	}
	return len(stats) == 0 && syscall.Kill(-id, 0) == nil
}
