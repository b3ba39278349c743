package main

import (
	"cmp"
	"fmt"
	"slices"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	defaultLimit = 10

	keywordMode  = "keyword"
	semanticMode = "semantic"
)

type queryArgs struct {
	workingFolder
	Query       string   `json:"query"`
	Searches    []search `json:"searches"`
	Collections []string `json:"collections"`
	Limit       int      `json:"limit"`
	MinScore    float64  `json:"minScore"`
	Full        bool     `json:"full"`
	LineNumbers bool     `json:"lineNumbers"`
	Mode        string   `json:"mode"`
	Rerank      *bool    `json:"rerank"`
}

func query(call *sdk.Call, args queryArgs) (sdk.Result, error) {
	request, err := newRequest(args.Query, args.Searches)
	if err != nil {
		return sdk.Result{}, err
	}
	request.Collections, request.Limit = args.Collections, cmp.Or(args.Limit, defaultLimit)
	request.Rerank = args.Rerank == nil || *args.Rerank
	ix, err := open(call, args.workingFolder)
	if err != nil {
		return sdk.Result{}, err
	}
	if err := ix.checkCollections(args.Collections); err != nil {
		return sdk.Result{}, err
	}

	// Keywords come first, so that there is an answer however the models behave.
	hits, err := ix.keywords(request)
	if err == nil {
		hits, err = ix.finish(hits, args)
	}
	if err != nil {
		return sdk.Result{}, err
	}
	if args.Mode == keywordMode || request.onlyKeywords() && !request.Rerank {
		return hitsResult(hits, keywordMode, args), nil
	}
	if obstacle := ix.semanticObstacle(); obstacle != "" {
		warn("These are keyword results. Semantic search is not ready: " + obstacle + ".")
		return hitsResult(hits, keywordMode, args), nil
	}
	better, err := ix.semantic(request, args)
	if err != nil {
		warn("These are keyword results. " + whySemanticFailed(err))
		return hitsResult(hits, keywordMode, args), nil
	}
	return hitsResult(better, semanticMode, args), nil
}

func (ix *index) semantic(request searchRequest, args queryArgs) ([]hit, error) {
	hits, err := ix.search(request)
	if err == nil {
		hits, err = ix.finish(hits, args)
	}
	if err != nil {
		return nil, err
	}
	warnings = slices.DeleteFunc(warnings, func(text string) bool { return text == looseNote })
	if n := ix.contents.NeedsEmbedding; n > 0 {
		warn(fmt.Sprintf("Semantic search misses %s until you run %s.", sdk.Plural(n, "document"), command("embed")))
	}
	return hits, nil
}

func whySemanticFailed(err error) string {
	if wit.Timeout.Is(err) {
		return fmt.Sprintf(`Semantic search ran out of time (%d ms); pass rerank: false or mode: "keyword", or raise the setting qmd.timeoutMs.`, settings.TimeoutMs)
	}
	return "Semantic search failed: " + err.Error() + "."
}

// finish drops weak hits and gives the rest the text that was asked for.
func (ix *index) finish(hits []hit, args queryArgs) ([]hit, error) {
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.Score < args.MinScore })
	if args.LineNumbers {
		for i := range hits {
			hits[i].Snippet = numberSnippet(hits[i].Snippet)
		}
	}
	if !args.Full {
		return hits, nil
	}
	files := make([]string, len(hits))
	for i, h := range hits {
		files[i], hits[i].NextLine = h.File, 1
	}
	room, i := bulkPage, 0
	err := ix.fetch(files, wholeDocument, func(_ string, doc document) bool {
		if doc.lines != nil && !doc.skipped {
			body := doc.excerpt(1, 0, room, args.LineNumbers)
			hits[i].Snippet, hits[i].Body, hits[i].NextLine = "", body.text, body.next
			room -= len(body.text)
		}
		i++
		return room > 0
	})
	return hits, err
}
