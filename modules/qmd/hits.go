package main

import (
	"fmt"
	"strings"

	"rockpool/modules/sdk"
)

// hit has the fields of `qmd query --json`.
type hit struct {
	Docid   string  `json:"docid"`
	Score   float64 `json:"score"`
	File    string  `json:"file"`
	Line    int64   `json:"line"`
	Title   string  `json:"title"`
	Context string  `json:"context,omitempty"`
	Snippet string  `json:"snippet,omitempty"`
	Body    string  `json:"body,omitempty"`
	// NextLine is where qmd_get goes on, when a full body did not fit.
	NextLine int `json:"nextLine,omitempty"`
}

// withURIs names each hit's file as the other tools take it.
func withURIs(hits []hit) ([]hit, error) {
	for i, h := range hits {
		file, err := withoutIndex(strings.TrimPrefix(h.File, scheme))
		if file == "" || err != nil {
			return nil, unreadable("query")
		}
		hits[i].File = scheme + file
	}
	return hits, nil
}

// splitSnippet separates a header such as "@@ -12,4 @@ (11 before, 80 after)" from the lines.
func splitSnippet(snippet string) (header, text string, first int) {
	header, text, _ = strings.Cut(snippet, "\n")
	if _, err := fmt.Sscanf(header, "@@ -%d", &first); err != nil {
		return "", snippet, 0
	}
	return header, text, first
}

// numberSnippet counts from the header. qmd's own numbers count the header as a line.
func numberSnippet(snippet string) string {
	header, text, first := splitSnippet(snippet)
	if first == 0 {
		return snippet
	}
	return header + "\n" + document{lines: strings.Split(text, "\n"), before: first - 1}.excerpt(first, 0, bulkPage, true).text
}

func hitsResult(hits []hit, mode string, args queryArgs) sdk.Result {
	var text strings.Builder
	fmt.Fprintf(&text, "%s by %s search.\n", sdk.Plural(len(hits), "hit"), mode)
	if args.MinScore > 0 && mode == keywordMode {
		text.WriteString("A keyword score is 1/rank, so minScore only shortens the list.\n")
	}
	for i, h := range hits {
		fmt.Fprintf(&text, "\n%d. %s (%s, line %d, score %.2f) %s\n", i+1, h.File, h.Docid, h.Line, h.Score, h.Title)
		if h.Context != "" {
			text.WriteString("Context: " + h.Context + "\n")
		}
		_, snippet, _ := splitSnippet(h.Snippet)
		text.WriteString(strings.TrimRight(snippet+h.Body, "\n") + "\n")
		if h.NextLine > 0 {
			text.WriteString(readOn(h.NextLine) + "\n")
		}
	}
	return sdk.Result{Text: []string{text.String()}, Data: struct {
		Results []hit    `json:"results"`
		Mode    string   `json:"mode"`
		Notes   []string `json:"notes,omitempty"`
	}{append([]hit{}, hits...), mode, warnings}}
}
