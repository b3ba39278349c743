// Package audit records who called what and which paths that touched. It never
// records arguments, content or error texts.
package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// MaxBytes is the size at which the log is rotated.
	MaxBytes = 8 << 20
	// Kept is how many rotated files stay.
	Kept = 4

	maxAccesses = 64
	maxText     = 512
)

// Outcome is how a call ended.
type Outcome string

// The outcomes.
const (
	OK        Outcome = "ok"
	Failed    Outcome = "error"
	Refused   Outcome = "refused"
	TimedOut  Outcome = "timeout"
	Cancelled Outcome = "cancelled"
	Crashed   Outcome = "crashed"
	// Sending is no ending: it marks the line that is written before each request that a call sends.
	Sending Outcome = "sending"
)

// Record is one call, and one line of the log.
type Record struct {
	Time time.Time `json:"time"`
	// Via is the interface that the call came through.
	Via     string   `json:"via"`
	Agent   string   `json:"agent,omitempty"`
	Sender  string   `json:"sender,omitempty"`
	Tool    string   `json:"tool"`
	Module  string   `json:"module,omitempty"`
	Digest  string   `json:"digest,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Ms      float64  `json:"ms"`
	Access  []Access `json:"access,omitempty"`
	// Omitted counts the accesses that did not fit.
	Omitted int `json:"omitted,omitempty"`
}

// Access is one request that a module made.
type Access struct {
	Action string `json:"action"`
	Grant  string `json:"grant"`
	Path   string `json:"path,omitempty"`
	// Fault is the code that it failed with.
	Fault string `json:"fault,omitempty"`
}

// Add notes an access. Notable ones, such as writes and refusals, have room of
// their own, so that a module cannot bury them under reads.
func (r *Record) Add(access Access, notable bool) {
	access.Grant, access.Path = Clip(access.Grant), Clip(access.Path)
	switch n := len(r.Access); {
	case n > 0 && r.Access[n-1] == access:
	case n < maxAccesses/2 || notable && n < maxAccesses:
		r.Access = append(r.Access, access)
	default:
		r.Omitted++
	}
}

// Clip bounds a name that a caller or module chose. It copies, or the name would keep its whole message in memory.
func Clip(text string) string {
	if len(text) > maxText {
		return text[:maxText] + "…"
	}
	return strings.Clone(text)
}

// Log appends records to a file that other processes may be appending to.
type Log struct {
	path string
	mu   sync.Mutex
	file *os.File
}

// New opens nothing until the first record.
func New(path string) *Log { return &Log{path: path} }

// Files are the log's possible files, oldest first.
func Files(path string) []string {
	var files []string
	for n := Kept; n > 0; n-- {
		files = append(files, fmt.Sprintf("%s.%d", path, n))
	}
	return append(files, path)
}

// Write appends one line.
func (l *Log) Write(record *Record) error {
	line, err := json.Marshal(record)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	var stat unix.Stat_t
	if l.file != nil && (unix.Fstat(int(l.file.Fd()), &stat) != nil || stat.Size >= MaxBytes || stat.Nlink == 0) {
		l.rotate()
	}
	if l.file == nil {
		if err := l.open(); err != nil {
			return err
		}
	}
	if _, err = l.file.Write(append(line, '\n')); err != nil {
		l.close()
	}
	return err
}

func (l *Log) open() (err error) {
	if l.file, err = os.OpenFile(l.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
		return err
	}
	info, err := l.file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	if info.Size() >= MaxBytes && l.rotate() {
		return l.open()
	} else if l.file == nil {
		return fmt.Errorf("%s is full and cannot be rotated", l.path)
	}
	var last [1]byte
	if _, err = l.file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		_, err = l.file.WriteString("\n") // a full disk cut the last line short
	}
	return err
}

// rotate closes the file and reports whether the path is now another. Of the
// processes that hold a full file, the first to lock it renames it.
func (l *Log) rotate() bool {
	defer l.close()
	_ = unix.Flock(int(l.file.Fd()), unix.LOCK_EX)
	held, _ := l.file.Stat()
	if current, err := os.Stat(l.path); err != nil || !os.SameFile(held, current) {
		return true
	}
	var err error
	files := Files(l.path)
	for i := range Kept {
		err = os.Rename(files[i+1], files[i]) // only the last must exist
	}
	return err == nil
}

func (l *Log) close() {
	l.file.Close()
	l.file = nil
}

// Close closes the file. A later Write opens it again.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.close()
}
