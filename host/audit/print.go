package audit

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
)

// Text is the record for a person: a line for the call, and one under it for each access.
func (r *Record) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %-9s  %s  via %s", r.Time.Local().Format(time.DateTime), word(string(r.Outcome)), word(r.Tool), word(r.Via))
	if r.Agent != "" {
		text.WriteString("  agent " + word(r.Agent))
	}
	if r.Sender != "" {
		text.WriteString("  sender " + word(r.Sender))
	}
	fmt.Fprintf(&text, "  %.1f ms", r.Ms)
	for _, access := range r.Access {
		fmt.Fprintf(&text, "\n    %s %s", word(access.Action), word(access.Grant))
		if access.Path != "" {
			text.WriteString(": " + word(access.Path))
		}
		if access.Fault != "" {
			text.WriteString(" (" + word(access.Fault) + ")")
		}
	}
	if r.Omitted > 0 {
		fmt.Fprintf(&text, "\n    and %d more", r.Omitted)
	}
	return text.String()
}

// JSON is the record on one line.
func (r *Record) JSON() string {
	line, _ := json.Marshal(r) // it came from JSON
	return Printable(string(line))
}

// word quotes what could pass for several fields, or for another line.
func word(text string) string {
	if quoted := strconv.Quote(text); text == "" || strings.Contains(text, " ") || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}

// Printable escapes, as JSON does, each character that a terminal would act on rather than show.
func Printable(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}
