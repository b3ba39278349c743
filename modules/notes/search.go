package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"rockpool/modules/lib/search"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	defaultHits = 8
	maxHits     = 50
	maxQuery    = 4096
	// sameNote lowers each further hit in a note, so that one long note does not crowd out the rest.
	sameNote = 0.8
)

type searchArgs struct {
	Query, Path string
	Limit       int
}

type hit struct {
	Path    string  `json:"path"`
	Line    int     `json:"line"`
	Heading string  `json:"heading"`
	Snippet string  `json:"snippet"`
	Score   float64 `json:"score"`
}

type searchData struct {
	Hits    []hit `json:"hits"`
	Partial bool  `json:"partial"`
	Skipped int   `json:"skipped,omitempty"`
}

// loadedIndex is opened by the first search, so that the other tools never pay for it.
var loadedIndex *noteIndex

func searchNotes(call *sdk.Call, args searchArgs) (sdk.Result, error) {
	if strings.TrimSpace(args.Query) == "" || len(args.Query) > maxQuery {
		return sdk.Result{}, fmt.Errorf("the query must have some words, and at most %d bytes", maxQuery)
	}
	under, err := scope(args.Path)
	if err != nil {
		return sdk.Result{}, err
	}
	if loadedIndex == nil {
		loadedIndex = loadIndex()
	}
	// Half the time is left for saving the index and for calls that wait behind this one.
	skips, err := loadedIndex.refresh(under, time.Now().Add(time.Until(call.Deadline)/2))
	if wit.NotFound.Is(err) {
		return noRootYet(err).With(searchData{Hits: []hit{}}), nil
	} else if err != nil {
		return sdk.Result{}, err
	}
	limit := min(cmp.Or(args.Limit, defaultHits), maxHits)
	keep := func(id uint64) bool { return within(under.Path, loadedIndex.byID[id>>32].Path) }
	ranked := spread(loadedIndex.words.Search(args.Query, limit*4, keep))
	return loadedIndex.answer(args.Query, loadedIndex.quote(args.Query, ranked[:min(limit, len(ranked))]), under.Path, skips), nil
}

func spread(hits []search.Hit) []search.Hit {
	seen := map[uint64]float64{}
	for i, h := range hits {
		factor := cmp.Or(seen[h.ID>>32], 1)
		hits[i].Score, seen[h.ID>>32] = h.Score*factor, factor*sameNote
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// quote finds each hit's section in its file, since the index holds no text.
func (x *noteIndex) quote(query string, ranked []search.Hit) []hit {
	hits := make([]hit, 0, len(ranked))
	matcher := x.words.Matcher(query)
	length := max(80, min(maxSnippet, sdk.PageChars/max(len(ranked), 1)-120))
	for _, h := range ranked {
		n := x.byID[h.ID>>32]
		if s, ok := n.section(int(uint32(h.ID))); ok {
			line, text := snippet(s, matcher.Find(s.text), length)
			hits = append(hits, hit{n.Path, line, s.heading, text, max(0.001, math.Round(h.Score*1000)/1000)})
		}
	}
	return hits
}

func (x *noteIndex) answer(query string, hits []hit, under, skips string) sdk.Result {
	var text strings.Builder
	for i, h := range hits {
		if text.Len() > sdk.PageChars {
			fmt.Fprintf(&text, "[No room for %s. Narrow the query or the path.]\n", sdk.Plural(len(hits)-i, "weaker hit"))
			break
		}
		fmt.Fprintf(&text, "%d. %s:%d", i+1, oneLine(h.Path), h.Line)
		if h.Heading != "" {
			fmt.Fprintf(&text, " (%s)", h.Heading)
		}
		fmt.Fprintf(&text, "\n   %s\n", h.Snippet)
	}
	if len(hits) == 0 {
		fmt.Fprintf(&text, "No notes match %q.\n", clip(query, maxHeading))
	}
	data := searchData{Hits: hits, Partial: x.waiting+x.noRoom > 0}
	var example string
	for i := range x.Notes {
		if n := &x.Notes[i]; n.Skipped && within(under, n.Path) {
			data.Skipped, example = data.Skipped+1, cmp.Or(example, n.Path)
		}
	}
	if x.waiting > 0 {
		fmt.Fprintf(&text, "[Partial: %s still to be indexed. Search again to go on.]\n", sdk.Plural(x.waiting, "file"))
	}
	if x.noRoom > 0 {
		fmt.Fprintf(&text, "[Partial: the index is full, so %s cannot be searched. Most of it is taken by %q; move large data files out of the notes.]\n",
			sdk.Plural(x.noRoom, "file"), x.largestFolder())
	}
	if data.Skipped > 0 {
		fmt.Fprintf(&text, "[Not searched: %s, such as %q, that cannot be read as UTF-8 text of up to %d MiB.]\n",
			sdk.Plural(data.Skipped, "file"), example, maxSearchedFile>>20)
	}
	return sdk.Result{Text: []string{text.String() + skips}, Data: data}
}
