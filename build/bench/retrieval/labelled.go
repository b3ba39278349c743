package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

var (
	//go:embed notes.tsv
	notesTable string
	//go:embed chat.tsv
	chatTable string
)

// labelledSet has the first column of a table as its documents, and another as queries, from the rows that keep picks.
func labelledSet(name, table string, column int, keep func(row int) bool) set {
	s := set{name: name}
	for line := range strings.Lines(table) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells, row := strings.Split(strings.TrimSpace(line), "\t"), len(s.Documents)
		s.Documents = append(s.Documents, entry{ID: fmt.Sprint(row), Text: cells[0]})
		if column < len(cells) && keep(row) {
			s.Queries = append(s.Queries, entry{Text: cells[column], Relevant: []string{fmt.Sprint(row)}})
		}
	}
	return s
}

// labelledSets are model-labelled. Of the notes, they ask only for the half that was not tuned on.
func labelledSets() []set {
	const english = 120
	heldOut := func(from, to int) func(int) bool {
		return func(row int) bool { return row >= from && row < to && row%2 == 1 }
	}
	return []set{
		labelledSet("notes, a shared word", notesTable, 1, heldOut(0, 2*english)),
		labelledSet("notes, other words, English", notesTable, 2, heldOut(0, english)),
		labelledSet("notes, other words, other languages", notesTable, 2, heldOut(english, 2*english)),
		labelledSet("chat", chatTable, 1, func(int) bool { return true }),
	}
}

// found is the share of the queries that have a right document among the first few.
func (s set) found(ranked rankings, few int) float64 {
	count := 0
	for i, query := range s.Queries {
		if slices.ContainsFunc(ranked[i][:min(few, len(ranked[i]))], func(id string) bool { return slices.Contains(query.Relevant, id) }) {
			count++
		}
	}
	return float64(count) / float64(len(s.Queries))
}
