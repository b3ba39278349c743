package item

import (
	"fmt"
	"strings"
	"time"
)

// Timestamp writes a time as the store does.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Day is the date of creation as YYYY-MM-DD, or "undated".
func (it *Item) Day() string {
	if date, err := isoDate(it.CreatedAt); err == nil {
		return date[:len(time.DateOnly)]
	}
	return "undated"
}

// Expiry is when the item is hidden from, in Unix milliseconds. Zero means never.
func (it *Item) Expiry() int64 { return milliseconds(it.ExpiresAt) }

// Created is the time of creation in Unix milliseconds, or zero if it cannot be read.
func (it *Item) Created() int64 { return milliseconds(it.CreatedAt) }

// Period gives the first and last millisecond of a year, a month, a day or a moment.
func Period(text string) (first, last int64, err error) {
	text = strings.TrimSpace(text)
	if t, ok := parseAny(text, "2006"); ok {
		return t.UnixMilli(), t.AddDate(1, 0, 0).UnixMilli() - 1, nil
	}
	if t, ok := parseAny(text, "2006-1", "January 2006"); ok {
		return t.UnixMilli(), t.AddDate(0, 1, 0).UnixMilli() - 1, nil
	}
	date, err := isoDate(text)
	if first = milliseconds(date); len(date) == len(time.DateOnly) {
		return first, first + (24 * time.Hour).Milliseconds() - 1, nil
	}
	return first, first, err
}

func milliseconds(text string) int64 {
	if text == "" {
		return 0
	}
	date, _ := isoDate(text)
	if t, ok := parseISO(date); ok {
		return max(t.UnixMilli(), 1)
	}
	return 0
}

func parseISO(text string) (time.Time, bool) {
	return parseAny(text, time.RFC3339, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04")
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// isoDate keeps an ISO date or time as it is, and rewrites the other spellings
// that have only one meaning.
func isoDate(text string) (string, error) {
	if _, ok := parseISO(text); ok {
		return text, nil
	}
	if t, ok := parseAny(text, "2006-1-2", "2006/1/2", "2006.1.2", "2 January 2006", "2 Jan 2006", "2-Jan-2006", "January 2, 2006", "Jan 2, 2006"); ok {
		return t.Format(time.DateOnly), nil
	}
	// YAML's own timestamps, with a space or a small t before the time.
	spaced := strings.Replace(strings.Replace(strings.ToUpper(text), "T", " ", 1), " ", "T", 1)
	for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
		if t, ok := parseAny(strings.ReplaceAll(spaced, " ", ""), "2006-1-2T15:4:5"+zone, "2006-1-2T15:4"+zone); ok {
			return Timestamp(t), nil
		}
	}
	return "", fmt.Errorf("%.40q; write it as YYYY-MM-DD", text)
}

// tidyDates writes the item's dates in ISO form.
func (it *Item) tidyDates() error {
	created, err := isoDate(strings.TrimSpace(it.CreatedAt))
	if err != nil {
		return fmt.Errorf("createdAt is %w", err)
	}
	if it.CreatedAt = created; it.ExpiresAt == "" {
		return nil
	}
	expires, err := isoDate(strings.TrimSpace(it.ExpiresAt))
	if err != nil {
		return fmt.Errorf("expiresAt is %w", err)
	}
	it.ExpiresAt = expires
	return nil
}
