package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"rockpool/modules/sdk"
)

type getArgs struct {
	workingFolder
	File        string `json:"file"`
	FromLine    int    `json:"fromLine"`
	MaxLines    int    `json:"maxLines"`
	LineNumbers bool   `json:"lineNumbers"`
}

func get(call *sdk.Call, args getArgs) (sdk.Result, error) {
	name, from, count := cutRange(strings.TrimSpace(args.File))
	from, count = cmp.Or(args.FromLine, from, 1), cmp.Or(args.MaxLines, count)
	name, err := withoutIndex(strings.TrimPrefix(name, "./"))
	if err != nil {
		return sdk.Result{}, err
	}
	if name == "" {
		return sdk.Result{}, errors.New("file is empty; give a path, a qmd:// URI or a #docid")
	}
	ix, err := open(call, args.workingFolder)
	if err != nil {
		return sdk.Result{}, err
	}
	doc, err := ix.find(name, from)
	if decoded, _ := url.PathUnescape(name); decoded != "" && decoded != name && errors.As(err, new(notFound)) {
		doc, err = ix.find(decoded, from)
	}
	if errors.As(err, new(notFound)) {
		err = fmt.Errorf("%w. Find its name with qmd_query; a new file is indexed by %s", err, command("update"))
	}
	if err != nil {
		return sdk.Result{}, err
	}

	room := sdk.PageChars
	if count > 0 {
		room = bulkPage
	}
	part := doc.excerpt(from, count, room, args.LineNumbers)
	if part.lines == 0 && from > 1 {
		return sdk.Result{}, fmt.Errorf("%s ends before line %d; give a smaller fromLine", doc.file, from)
	}
	heading := fmt.Sprintf("%s, lines %d to %d", doc.file, min(from, from+part.lines-1), from+part.lines-1)
	if doc.context != "" {
		heading += "\nContext: " + doc.context
	}
	if part.next > 0 {
		heading += "\n" + readOn(part.next)
	}
	return sdk.Result{Text: []string{heading, part.text}, Data: struct {
		File     string   `json:"file"`
		FromLine int      `json:"fromLine"`
		Lines    int      `json:"lines"`
		NextLine int      `json:"nextLine,omitempty"`
		Notes    []string `json:"notes,omitempty"`
	}{doc.file, from, part.lines, part.next, warnings}}, nil
}

// find resolves a name as a list of one, because `qmd get` would take any file
// whose path ends like the name even where another has exactly that name.
func (ix *index) find(name string, from int) (doc document, err error) {
	if !breaksList(name) {
		err = ix.fetch([]string{name}, wholeDocument, func(_ string, found document) bool {
			doc = found
			return true
		})
	}
	switch {
	case err != nil:
	case strings.HasPrefix(doc.problem, ambiguous):
		err = errors.New(doc.problem + ". Give one of these")
	case doc.lines == nil || doc.skipped:
		// Each line takes a byte at least, so the longest page ends before these do.
		doc, err = ix.get(cmp.Or(doc.file, name), from, bulkPage+2)
		doc.before = from - 1
	}
	if err == nil {
		warnIfInexact(name, doc.file)
	}
	return doc, err
}
