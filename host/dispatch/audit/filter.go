package audit

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// Outcomes are all that a record can have.
var Outcomes = []Outcome{OK, Failed, Refused, TimedOut, Cancelled, Crashed, Sending}

// Filter picks records. An empty field passes all, and letter case is ignored.
type Filter struct {
	// Since is included, and Until is not.
	Since, Until time.Time
	// A record must match one name of each list. "*" stands for any text.
	Agents, Tools, Modules, Outcomes []string
	// Path is part of a path that the call touched.
	Path string
}

// Match reports whether the record passes every test.
func (f *Filter) Match(r *Record) bool {
	return !r.Time.Before(f.Since) && (f.Until.IsZero() || r.Time.Before(f.Until)) &&
		named(f.Agents, r.Agent) && named(f.Tools, r.Tool) && named(f.Modules, r.Module) && named(f.Outcomes, string(r.Outcome)) &&
		(f.Path == "" || slices.ContainsFunc(r.Access, func(a Access) bool { return strings.Contains(fold(a.Path), fold(f.Path)) }))
}

// named lets a slash command be named with or without its slash.
func named(patterns []string, name string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, name := fold(strings.TrimLeft(pattern, " /")), fold(strings.TrimPrefix(name, "/"))
		matched, _ := path.Match(pattern, name) // a malformed pattern can still be a name
		return matched || pattern == name
	})
}

func fold(text string) string { return strings.ToLower(norm.NFC.String(text)) }

// ParseTime reads an age, a date, or a date and time, which is in now's zone
// unless it names one. A date lasts from start to end; the others are moments.
func ParseTime(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	if age, err := time.ParseDuration(strings.ToLower(text)); err == nil && age >= 0 {
		return now.Add(-age), now.Add(-age), nil
	}
	if count, isDays := strings.CutSuffix(strings.ToLower(text), "d"); isDays {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			start = now.AddDate(0, 0, -int(days))
			return start, start, nil
		}
	}
	if day, err := time.ParseInLocation("2006-1-2", text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{"2006-1-2T15:04:05Z07:00", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05", "2006-1-2T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1), now.Location()); err == nil {
			return moment, moment, nil
		}
	}
	return start, end, fmt.Errorf("%q is not a time; give an age such as 30m, 2h or 7d, or YYYY-MM-DD with or without HH:MM", text)
}
