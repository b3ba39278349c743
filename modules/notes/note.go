package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rockpool/modules/notes/frontmatter"
	"rockpool/modules/sdk"
	"rockpool/wit"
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

// replaceWith saves a note's new text, unless another program has changed it since it was read for this.
func (n note) replaceWith(call *sdk.Call, text string) (sdk.Entry, error) {
	entry, err := notes.Write(n.Path, wit.Replace, []byte(text), sdk.WriteOptions{Expect: n.Stamp})
	if err == nil {
		recordChange(call, n, text)
	}
	return entry, err
}

// frontmatterWarning is a sentence if a change leaves a note with frontmatter that cannot be read, and else empty.
func frontmatterWarning(path, before, after string) string {
	if !isMarkdown(path) {
		return ""
	}
	if err := frontmatter.Check(after); err != nil && frontmatter.Check(before) == nil {
		return fmt.Sprintf(" Its frontmatter is now not valid: %v.", err)
	}
	return ""
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".qmd", ".rmd"}, strings.ToLower(path.Ext(name)))
}
