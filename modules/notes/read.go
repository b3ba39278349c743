package main

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	maxPage   = 512 << 10
	scanChunk = 256 << 10
)

type readArgs struct {
	Path      string
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
	MaxBytes  int `json:"max_bytes"`
	Offset    int
}

// position is where a page starts, in the terms of readArgs.
type position struct {
	StartLine int `json:"start_line"`
	Offset    int `json:"offset,omitempty"`
}

type pageData struct {
	Path      string   `json:"path"`
	Size      int64    `json:"size"`
	StartLine int      `json:"start_line"`
	EndLine   int      `json:"end_line"`
	Truncated bool     `json:"truncated"`
	Next      position `json:"next,omitzero"`
}

// lastPageEnd spares the next page counting lines from the top, which would make paging quadratic.
var lastPageEnd struct {
	position
	stamp uint64
	at    int64
}

func readFile(_ *sdk.Call, args readArgs) (sdk.Result, error) {
	from := position{max(args.StartLine, 1), args.Offset}
	if args.EndLine > 0 && args.EndLine < from.StartLine {
		return sdk.Result{}, errors.New("end_line is before start_line")
	}
	limit := sdk.PageChars
	if args.MaxBytes > 0 {
		limit = min(args.MaxBytes, maxPage)
	}
	chunk, at, err := readFrom(args.Path, from, int64(limit+utf8.UTFMax))
	if err != nil {
		return sdk.Result{}, adviseIfMissing(err, args.Path)
	}
	wanted := chunk.Bytes
	if args.EndLine > 0 {
		end, _ := afterLines(wanted, args.EndLine-from.StartLine+1)
		wanted = wanted[:end]
	}
	if args.MaxBytes == 0 {
		limit = fitEscaped(wanted, sdk.PageChars)
	}
	page := cutPage(wanted, limit)
	if err := checkText(args.Path, page); err != nil {
		return sdk.Result{}, err
	}
	lineEnds := bytes.Count(page, lf)
	lastLine, next := from.StartLine+lineEnds, position{from.StartLine, from.Offset + len(page)}
	if len(page) == 0 || page[len(page)-1] == '\n' {
		lastLine, next = lastLine-1, position{StartLine: lastLine}
	}
	text, truncated := []string{string(page)}, len(page) < len(wanted)
	data := pageData{Path: chunk.Entry.Path, Size: chunk.Entry.Size, StartLine: from.StartLine, EndLine: lastLine, Truncated: truncated}
	if truncated {
		text, data.Next = append(text, next.howToGoOn()), next
	} else if len(page) == 0 {
		text = append(text, "[The file is empty.]")
	}
	if truncated && chunk.Entry.Settled {
		lastPageEnd.position, lastPageEnd.stamp, lastPageEnd.at = next, chunk.Entry.Stamp, at+int64(len(page))
	}
	return sdk.Result{Text: text, Data: data}, nil
}

func (p position) howToGoOn() string {
	if p.Offset > 0 {
		return fmt.Sprintf("[Cut inside line %d. To go on, read with start_line=%[1]d and offset=%d.]", p.StartLine, p.Offset)
	}
	return fmt.Sprintf("[Cut after line %d. To go on, read with start_line=%d.]", p.StartLine-1, p.StartLine)
}

// cutPage ends a page at a line's end if it can, and never inside a character.
// It holds at least one character, so that paging always moves on.
func cutPage(content []byte, limit int) []byte {
	if len(content) <= limit {
		return content
	}
	if end := bytes.LastIndexByte(content[:limit], '\n'); end >= 0 {
		return content[:end+1]
	}
	_, first := utf8.DecodeRune(content)
	return content[:max(charStart(content, limit), first)]
}

// readFrom reads length bytes from a position, and says at which byte that is.
func readFrom(path string, from position, length int64) (chunk wit.Chunk, at int64, err error) {
	if from == (position{StartLine: 1}) {
		chunk, err = notes.Read(path, 0, length)
		return chunk, 0, err
	}
	if from == lastPageEnd.position {
		if chunk, err = notes.Read(path, lastPageEnd.at, length); err != nil || chunk.Entry.Stamp == lastPageEnd.stamp {
			return chunk, lastPageEnd.at, err
		}
	}
	for range 3 {
		var stamp uint64
		if at, stamp, err = seek(path, from); err == nil {
			chunk, err = notes.Read(path, at, length)
		}
		if err != nil || chunk.Entry.Stamp == stamp {
			return chunk, at, err
		}
	}
	return chunk, 0, fmt.Errorf("%q keeps changing while it is read; try again", path)
}

// seek finds a position's byte, and returns the stamp that the file had at the start.
func seek(path string, from position) (at int64, stamp uint64, err error) {
	lines, skip := from.StartLine-1, from.Offset
	for endsLine := true; ; {
		chunk, err := notes.Read(path, at, scanChunk)
		if err == nil && at == 0 {
			stamp, err = chunk.Entry.Stamp, checkText(path, chunk.Bytes[:charStart(chunk.Bytes, min(len(chunk.Bytes), 4096))])
		}
		if err != nil {
			return 0, 0, err
		}
		if len(chunk.Bytes) == 0 {
			total := from.StartLine - 1 - lines
			if !endsLine {
				total++
			}
			return 0, 0, fmt.Errorf("that is past the end: %q has %s", path, sdk.Plural(total, "line"))
		}
		var start int
		start, lines = afterLines(chunk.Bytes, lines)
		rest := chunk.Bytes[start:]
		skipped := min(skip, len(rest))
		if bytes.Contains(rest[:skipped], lf) || skipped < len(rest) && skip > 0 && !utf8.RuneStart(rest[skipped]) {
			return 0, 0, fmt.Errorf("offset %d is not the start of a character in line %d", from.Offset, from.StartLine)
		}
		if at += int64(start + skipped); skipped < len(rest) {
			return at, stamp, nil
		}
		skip, endsLine = skip-skipped, chunk.Bytes[len(chunk.Bytes)-1] == '\n'
	}
}
