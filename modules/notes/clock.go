package main

import "time"

func timestamp(ms int64) string { return string(new(clock).format(ms)) }

// clock writes times as RFC 3339. The calendar is slow in Wasm, so it is asked only when the day changes.
type clock struct {
	midnight int64
	text     []byte
}

// format returns text that is good until the next call.
func (c *clock) format(ms int64) []byte {
	const day = 24 * 60 * 60 * 1000
	if c.text == nil || ms < c.midnight || ms-c.midnight >= day {
		c.midnight = ms - (ms%day+day)%day
		c.text = time.UnixMilli(c.midnight).UTC().AppendFormat(c.text[:0], time.RFC3339)
	}
	seconds, end := (ms-c.midnight)/1000, c.text[len(c.text)-len("15:04:05Z"):]
	for i, n := range [...]int64{seconds / 3600, seconds / 60 % 60, seconds % 60} {
		end[3*i], end[3*i+1] = byte('0'+n/10), byte('0'+n%10)
	}
	return c.text
}
