package main

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// checkText refuses what is not UTF-8 text, and says what it is instead.
func checkText(path string, content []byte) error {
	switch {
	case isText(content):
		return nil
	case bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")):
		return fmt.Errorf("%q is UTF-16 text; save it as UTF-8", path)
	case bytes.IndexByte(content, 0) >= 0:
		return fmt.Errorf("%q has NUL bytes, so it is binary or UTF-16; only UTF-8 text is handled", path)
	default:
		return fmt.Errorf("%q is not UTF-8: it is binary, or in an older encoding such as Windows-1252; save it as UTF-8", path)
	}
}

// charStart moves an offset back to the start of its character.
func charStart[Text string | []byte](content Text, offset int) int {
	for back := 1; back < utf8.UTFMax && offset > 0 && offset < len(content) && !utf8.RuneStart(content[offset]); back++ {
		offset--
	}
	return offset
}

// fitEscaped returns how many bytes take at most limit characters inside a
// JSON string, which is how OpenClaw's Tool Search shows a result.
func fitEscaped(content []byte, limit int) int {
	for i, c := range content {
		switch limit--; {
		case c > '"' && c != '\\':
		case c == '\n' || c == '"' || c == '\\' || c == '\r' || c == '\t':
			limit--
		case c < ' ':
			limit -= len(`u0000`)
		}
		if limit < 0 {
			return i
		}
	}
	return len(content)
}

// clip shortens text to at most limit bytes, at a space if one is near.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > max(0, limit-40) {
		return text[:space]
	}
	return text[:charStart(text, limit)]
}

// shorten keeps about limit bytes of text around an offset, and marks what it cuts.
func shorten(text string, at, limit int) string {
	start := charStart(text, max(0, min(at-limit/4, len(text)-limit)))
	kept := clip(text[start:], limit)
	if start+len(kept) < len(text) {
		kept += "…"
	}
	if start > 0 {
		kept = "…" + kept
	}
	return kept
}
