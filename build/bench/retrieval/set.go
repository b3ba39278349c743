package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
)

const (
	corpusName = "corpus.jsonl"
	depth      = 10
)

type entry struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Relevant []string `json:"relevant,omitempty"`
}

type set struct {
	name      string
	Documents []entry `json:"documents"`
	Queries   []entry `json:"queries"`
}

// rankings has, for each query of a set, the ids of the best documents in order.
type rankings [][]string

func readSet(folder string) (set, error) {
	documents, documentsErr := readEntries(filepath.Join(folder, corpusName))
	queries, queriesErr := readEntries(filepath.Join(folder, "queries.jsonl"))
	queries = slices.DeleteFunc(queries, func(query entry) bool { return len(query.Relevant) == 0 })
	if err := errors.Join(documentsErr, queriesErr); err != nil || len(queries) > 0 {
		return set{filepath.Base(folder), documents, queries}, err
	}
	return set{}, fmt.Errorf("%s has no query with a relevant document", folder)
}

func readEntries(path string) (entries []entry, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var e entry
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s, entry %d: %w", path, len(entries)+1, err)
		}
		entries = append(entries, e)
	}
}

// nDCG is the mean over the queries, with binary relevance.
func (s set) nDCG(ranked rankings) float64 {
	total := 0.0
	for i, query := range s.Queries {
		gain, ideal := 0.0, 0.0
		for rank := range depth {
			worth := 1 / math.Log2(float64(rank+2))
			if rank < len(ranked[i]) && slices.Contains(query.Relevant, ranked[i][rank]) {
				gain += worth
			}
			if rank < len(query.Relevant) {
				ideal += worth
			}
		}
		total += gain / ideal
	}
	return total / float64(len(s.Queries))
}
