package main

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// checkText refuses what is not UTF-8 text, and says what it is instead.
func checkText(path string, content []byte) error {
	if isText(content) {
		return nil
	}
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")):
		return fmt.Errorf("%q is UTF-16 text; save it as UTF-8", path)
	case countByte(content, 0) > 0:
		return fmt.Errorf("%q has NUL bytes, so it is binary or UTF-16; only UTF-8 text is handled", path)
	default:
		return fmt.Errorf("%q is not UTF-8: it is binary, or in an older encoding such as Windows-1252; save it as UTF-8", path)
	}
}

// afterLines returns the offset after n line ends, or else the end and how many were lacking.
func afterLines(content []byte, n int) (offset, lacking int) {
	const stride = 4096
	for n > 0 && offset < len(content) {
		part := content[offset:min(offset+stride, len(content))]
		if here := countByte(part, '\n'); here < n {
			offset, n = offset+len(part), n-here
			continue
		}
		for ; n > 0; n-- {
			offset += bytes.IndexByte(content[offset:], '\n') + 1
		}
	}
	return offset, n
}

// charStart moves an offset back to the start of its character.
func charStart(content []byte, offset int) int {
	for back := 1; back < utf8.UTFMax && offset > 0 && offset < len(content) && !utf8.RuneStart(content[offset]); back++ {
		offset--
	}
	return offset
}

// fitEscaped returns how many bytes take at most limit characters inside a
// JSON string, which is how OpenClaw's Tool Search shows a result.
func fitEscaped(content []byte, limit int) int {
	if len(content)*len(`\u0000`) <= limit {
		return len(content)
	}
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
	return text[:charStart(asBytes(text), limit)]
}

// asBytes and asString spare a copy of what is only read from then on.
func asBytes(text string) []byte     { return unsafe.Slice(unsafe.StringData(text), len(text)) }
func asString(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }
