package main

import (
	"path"
	"slices"
	"strings"

	"rockpool/modules/sdk"
)

// note is a whole text file, as it was when read.
type note struct {
	sdk.Entry
	text string
}

func readNote(path string) (note, error) {
	chunk, err := notes.ReadAll(path)
	if err == nil {
		err = checkText(path, chunk.Bytes)
	}
	return note{chunk.Entry, string(chunk.Bytes)}, err
}

// lockNote reads a note that is about to change, and keeps Rockpool's other writers away until the call ends.
func lockNote(path string) (note, error) {
	if err := notes.Lock(path, false); err != nil {
		return note{}, err
	}
	return readNote(path)
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".qmd", ".rmd"}, strings.ToLower(path.Ext(name)))
}
