package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
)

const scheme = "qmd://"

// withoutIndex removes the "?index=NAME" that qmd's command line puts on the hits of a named index.
func withoutIndex(name string) (string, error) {
	file, query, found := strings.Cut(name, "?index=")
	if !found {
		return name, nil
	}
	if asked, _ := url.QueryUnescape(query); asked != cmp.Or(settings.IndexName, "index") {
		return "", errors.New("that name points into another index, and only the one in the setting qmd.indexName can be read; leave out ?index=")
	}
	return file, nil
}

// cutRange takes qmd's ":from" or ":from:count" off a name.
func cutRange(name string) (file string, from, count int) {
	for range 2 {
		colon := strings.LastIndexByte(name, ':')
		number, err := strconv.ParseUint(name[colon+1:], 10, 30)
		if colon <= 0 || err != nil {
			break
		}
		name, from, count = name[:colon], int(number), from
	}
	return name, from, count
}

func isDocid(name string) bool {
	digits := strings.TrimPrefix(name, "#")
	return len(digits) >= 6 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

// warnIfInexact tells of qmd's habit of settling for a file whose path merely ends like the name.
func warnIfInexact(name, file string) {
	inIndex := strings.TrimPrefix(file, scheme)
	_, inCollection, _ := strings.Cut(inIndex, "/")
	onDisk := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/")
	if name == file || name == inIndex || name == inCollection || isDocid(name) || onDisk && strings.HasSuffix(name, "/"+inCollection) {
		return
	}
	warn(fmt.Sprintf("No file is named exactly %q. qmd matched %s by suffix only, so check that it is the one you want.", name, file))
}

// splitList splits at commas, but not inside braces, nor inside a URI that has not reached its extension.
func splitList(pattern string) []string {
	var items []string
	start, depth := 0, 0
	for i, c := range []byte(pattern + ",") {
		switch c {
		case '{':
			depth++
		case '}':
			depth = max(0, depth-1)
		case ',', '\n':
			item := strings.TrimSpace(pattern[start:i])
			if i < len(pattern) && (depth > 0 || c == ',' && continuesURI(item, pattern[i+1:])) {
				continue
			}
			if start = i + 1; item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

func continuesURI(item, rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	extension := path.Ext(item)
	return strings.HasPrefix(item, scheme) && (extension == "" || strings.Contains(extension, " ")) && !strings.HasSuffix(item, "*") &&
		rest != "" && !strings.HasPrefix(rest, scheme) && rest[0] != '#'
}
