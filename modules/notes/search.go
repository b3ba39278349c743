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
	Weak    bool    `json:"weak,omitempty"`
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
	x := loadedIndex
	defer clear(x.sectionsRead)
	// Half the time is left for saving the index and for calls that wait behind this one.
	skips, err := x.refresh(under, time.Now().Add(time.Until(call.Deadline)/2))
	if wit.NotFound.Is(err) {
		return noRootYet(err).With(searchData{Hits: []hit{}}), nil
	} else if err != nil {
		return sdk.Result{}, err
	}
	x.meaning.Update(x.words, x.read, true)
	limit := min(cmp.Or(args.Limit, defaultHits), maxHits)
	ranked, matcher := x.words.Search(search.Query{Text: args.Query, Limit: limit * 4, Among: x.placeIDs, Read: x.read, Meaning: x.meaning})
	return x.answer(args.Query, x.quote(matcher, spread(ranked, x.parts)[:min(limit, len(ranked))]), skips), nil
}

// embedMore runs between calls. It leaves changed files to the next search, which must not wait behind it.
func embedMore(*sdk.Call) error {
	if x := loadedIndex; x != nil {
		x.meaning.Update(x.words, x.read, false)
		clear(x.sectionsRead)
	}
	return nil
}

func spread(hits []search.Hit, parts map[uint64]placedPart) []search.Hit {
	seen := map[*indexedNote]float64{}
	for i, h := range hits {
		note := parts[h.ID>>32].note
		factor := cmp.Or(seen[note], 1)
		hits[i].Score, seen[note] = h.Score*factor, factor*sameNote
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// quote finds each hit's section in its file, since the index holds no text.
func (x *noteIndex) quote(matcher *search.Matcher, ranked []search.Hit) []hit {
	hits := make([]hit, 0, len(ranked))
	length := max(80, min(maxSnippet, sdk.PageChars/max(len(ranked), 1)-120))
	for _, h := range ranked {
		if s, ok := x.section(h.ID); ok {
			line, text := snippet(s, matcher.Find(s.text), length)
			hits = append(hits, hit{x.parts[h.ID>>32].note.Path, line, s.heading, text, max(0.001, math.Round(h.Score*1000)/1000), h.Weak})
		}
	}
	return hits
}

func (x *noteIndex) answer(query string, hits []hit, skips string) sdk.Result {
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
		if h.Weak {
			text.WriteString(" [weak]")
		}
		fmt.Fprintf(&text, "\n   %s\n", h.Snippet)
	}
	if len(hits) == 0 {
		fmt.Fprintf(&text, "No notes match %q.\n", clip(query, maxHeading))
	}
	text.WriteString(x.meaning.Notice("section"))
	data := searchData{Hits: hits, Partial: x.waiting+x.noRoom+x.meaning.Waiting() > 0, Skipped: len(x.skipped)}
	if x.waiting > 0 {
		fmt.Fprintf(&text, "[Partial: %s still to be indexed. Search again to go on.]\n", sdk.Plural(x.waiting, "file"))
	}
	if x.noRoom > 0 {
		fmt.Fprintf(&text, "[Partial: the index is full, so %s cannot be searched. Most of it is taken by %q; move large data files out of the notes.]\n",
			sdk.Plural(x.noRoom, "file"), x.largestFolder())
	}
	if data.Skipped > 0 {
		fmt.Fprintf(&text, "[Not searched: %s, such as %q, that cannot be read as UTF-8 text of up to %d MiB.]\n",
			sdk.Plural(data.Skipped, "file"), x.skipped[0], maxSearchedFile>>20)
	}
	return sdk.Result{Text: []string{text.String() + skips}, Data: data}
}
