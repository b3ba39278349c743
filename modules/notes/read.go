package main

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"rockpool/modules/sdk"
)

const maxPage = 512 << 10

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

func readFile(_ *sdk.Call, args readArgs) (sdk.Result, error) {
	if args.Offset > 0 && args.StartLine == 0 {
		return sdk.Result{}, errors.New("offset counts bytes within start_line, so it needs one; to begin at a line, give start_line alone")
	}
	from := position{max(args.StartLine, 1), args.Offset}
	if args.EndLine > 0 && args.EndLine < from.StartLine {
		return sdk.Result{}, errors.New("end_line is before start_line")
	}
	limit := sdk.PageChars
	if args.MaxBytes > 0 {
		limit = min(args.MaxBytes, maxPage)
	}
	chunk, start, err := readFrom(args.Path, from, int64(limit+utf8.UTFMax))
	if err != nil {
		return sdk.Result{}, adviseIfMissing(err, args.Path)
	}
	wanted := chunk.Bytes
	if args.EndLine > 0 {
		end, _ := afterLines(wanted, start.lineEnd, args.EndLine-from.StartLine+1)
		wanted = wanted[:end]
	}
	if args.MaxBytes == 0 {
		limit = fitEscaped(wanted, sdk.PageChars)
	}
	page := cutPage(wanted, start.lineEnd, limit)
	if err := checkText(args.Path, page); err != nil {
		return sdk.Result{}, err
	}
	lineEnds := bytes.Count(page, []byte{start.lineEnd})
	lastLine, next := from.StartLine+lineEnds, position{from.StartLine, from.Offset + len(page)}
	if len(page) == 0 || page[len(page)-1] == start.lineEnd {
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
		lastPageEnd = cursor{next, start.at + int64(len(page)), start.stamp, start.lineEnd}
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
func cutPage(content []byte, lineEnd byte, limit int) []byte {
	if len(content) <= limit {
		return content
	}
	if end := bytes.LastIndexByte(content[:limit], lineEnd); end >= 0 {
		return content[:end+1]
	}
	_, first := utf8.DecodeRune(content)
	return content[:max(charStart(content, limit), first)]
}
