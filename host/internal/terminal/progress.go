package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// redrawEvery is also how long work takes before it is shown, so quick work shows nothing.
	redrawEvery = 250 * time.Millisecond
	eraseLine   = "\r\x1b[K"
	// A line that wrapped could not be drawn over.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// Progress is a piece of long work. While it lasts, the last line of the terminal names it and counts its seconds.
// Where stderr is not a terminal, nothing is shown.
type Progress struct {
	text  string
	began time.Time
	timer *time.Timer
}

// statusLine is the terminal's last line. It shows the newest work that has not ended.
var statusLine struct {
	sync.Mutex
	work    []*Progress
	isDrawn bool
}

// ShowProgress begins a piece of work. Call End before printing anything else.
func ShowProgress(text string) *Progress {
	p := &Progress{text: text, began: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		statusLine.Lock()
		defer statusLine.Unlock()
		statusLine.work, p.timer = append(statusLine.work, p), time.AfterFunc(redrawEvery, p.draw)
	}
	return p
}

// Set names the step that the work has reached. The text may be someone else's.
func (p *Progress) Set(text string) {
	statusLine.Lock()
	defer statusLine.Unlock()
	p.text = text
}

// SetShare is Set, with a bar for how much is done. A total of 0 or less is unknown, and has no bar.
func (p *Progress) SetShare(text string, done, total int64) {
	const width = 20
	if total > 0 {
		percent := int(100 * min(max(float64(done)/float64(total), 0), 1))
		text = fmt.Sprintf("[%s%s] %d%% %s", strings.Repeat("#", percent*width/100), strings.Repeat("-", width-percent*width/100), percent, text)
	}
	p.Set(text)
}

// End erases the line. It may be called again.
func (p *Progress) End() {
	statusLine.Lock()
	defer statusLine.Unlock()
	i := slices.Index(statusLine.work, p)
	if i < 0 {
		return
	}
	p.timer.Stop()
	statusLine.work = slices.Delete(statusLine.work, i, i+1)
	if statusLine.isDrawn {
		fmt.Fprint(os.Stderr, eraseLine)
		statusLine.isDrawn = false
	}
}

func (p *Progress) draw() {
	statusLine.Lock()
	defer statusLine.Unlock()
	i := slices.Index(statusLine.work, p)
	if i < 0 {
		return
	}
	p.timer.Reset(redrawEvery)
	if i == len(statusLine.work)-1 {
		fmt.Fprintf(os.Stderr, "%s%s%s (%d s)%s", eraseLine, wrapOff, Line(fmt.Sprintf("%.200s", p.text)), time.Since(p.began)/time.Second, wrapOn)
		statusLine.isDrawn = true
	}
}
