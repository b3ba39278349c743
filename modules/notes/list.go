package main

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	maxEntries = 1000
	// defaultEntries is more than fit in pageChars, unless their paths are very short.
	defaultEntries = 400
)

type listArgs struct {
	Path       string
	Recursive  bool
	MaxEntries int64 `json:"max_entries"`
	Offset     int64
}

type listed struct {
	Path  string `json:"path"`
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Size  int64  `json:"size"`
	Mtime string `json:"mtime"`
}

type listData struct {
	Entries    []listed `json:"entries"`
	Truncated  bool     `json:"truncated"`
	NextOffset int64    `json:"next_offset,omitempty"`
}

func listDir(_ *sdk.Call, args listArgs) (sdk.Result, error) {
	limit := min(cmp.Or(args.MaxEntries, defaultEntries), maxEntries)
	listing, err := notes.List(args.Path, wit.ListRequest{Recursive: args.Recursive, Offset: args.Offset, Limit: limit})
	if err != nil {
		return sdk.Result{}, err
	}
	data := listData{Entries: make([]listed, 0, len(listing.Entries)), Truncated: listing.More}
	var text []byte
	for _, entry := range listing.Entries {
		item := listed{entry.Path, path.Base(entry.Path), kind(entry), entry.Size, timestamp(entry.ModifiedMs)}
		longer := appendRow(text, item)
		if args.MaxEntries == 0 && len(text) > 0 && len(longer)+len(data.Entries) > pageChars {
			data.Truncated = true
			break
		}
		text, data.Entries = longer, append(data.Entries, item)
	}
	switch {
	case data.Truncated:
		data.NextOffset = args.Offset + int64(len(data.Entries))
		text = fmt.Appendf(text, "[There is more. To go on, list with offset=%d.]", data.NextOffset)
	case len(text) == 0 && args.Offset > 0:
		text = fmt.Appendf(nil, "There are no entries from offset %d on.", args.Offset)
	case len(text) == 0:
		text = []byte("The folder is empty.")
	}
	return sdk.Result{Text: []string{string(text)}, Data: data}, nil
}

func appendRow(text []byte, item listed) []byte {
	text = append(text, oneLine(item.Path)...)
	if item.Kind == folderKind {
		return append(text, "/\n"...)
	}
	text = strconv.AppendInt(append(text, " ("...), item.Size, 10)
	return append(append(append(text, " B, "...), item.Mtime[:len(time.DateOnly)]...), ")\n"...)
}

// oneLine quotes a name that could pass for more rows.
func oneLine(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

const folderKind = "directory"

func kind(entry sdk.Entry) string {
	if entry.IsFolder {
		return folderKind
	}
	return "file"
}

func timestamp(ms int64) string { return time.UnixMilli(ms).UTC().Format(time.RFC3339) }
