package search

import (
	"math"
	"slices"
)

const (
	k1           = 1.2  // BM25's usual values
	lengthEffect = 0.75 // known as b
	alikeShare   = 0.6  // of a word's worth; the rest goes to the forms with its stem
)

// A Hit is a document that matches a query.
type Hit struct {
	ID uint64
	// Score is above 0 and at most 1. A document of average length that has
	// each word of the query once gets about 0.86.
	Score float64
}

// Search gives the best documents for a query, at most limit of them, best
// first and, among equals, the highest id first. If keep is not nil, only the
// documents that it accepts take part. It is asked about few of them.
func (x *Index) Search(query string, limit int, keep func(id uint64) bool) []Hit {
	x.flush()
	if limit < 1 || len(x.segments) == 0 {
		return nil
	}
	r := &x.ranker
	r.start(x.segments)
	typical := 0.0
	for _, w := range parseQuery(query, &x.builder.embedder) {
		typical += r.score(&w)
	}
	hits := r.best(limit, keep)
	for i := range hits {
		hits[i].Score = 1 - math.Exp(-2*hits[i].Score/typical)
	}
	return hits
}

// A ranker scores one query word at a time, and keeps its working arrays.
type ranker struct {
	finder
	segments      []*segment
	documents     int
	averageLength float64
	sheets        []sheet // one for each segment
}

func (r *ranker) start(segments []*segment) {
	r.segments, r.documents = segments, 0
	for len(r.sheets) < len(segments) {
		r.sheets = append(r.sheets, sheet{})
	}
	totalLength := uint64(1)
	for i, s := range segments {
		r.documents += len(s.ids)
		totalLength += s.totalLength
		r.sheets[i].fit(len(s.ids))
	}
	r.averageLength = float64(totalLength) / float64(r.documents)
}

// score adds a query word's share to each document, and returns what a typical
// document with that word gets.
func (r *ranker) score(w *queryWord) float64 {
	typos, withStem, withAlike := r.typos(w), 0, 0
	for i, s := range r.segments {
		withStem += r.sheets[i].count(s, r.find(s, w, typos))
		withAlike += r.sheets[i].counted
	}
	stemWorth, alikeWorth := (1-alikeShare)*r.rarity(withStem), alikeShare*r.rarity(withAlike)
	for i, s := range r.segments {
		r.sheets[i].credit(s.lengths, float32(stemWorth*(k1+1)), float32(alikeWorth*(k1+1)), float32(whole*k1*lengthEffect/r.averageLength))
	}
	if withStem == 0 {
		return alikeWorth / alikeShare
	}
	return stemWorth + alikeWorth
}

// typos gives the words that w may be a typo of: none, if a document has w.
func (r *ranker) typos(w *queryWord) []uint64 {
	if w.unspaced || slices.ContainsFunc(r.segments, func(s *segment) bool { return s.words.find(w.key) >= 0 }) {
		return nil
	}
	return typoKeys(w.text)
}

func (r *ranker) rarity(documents int) float64 {
	return math.Log(float64(r.documents+1) / (float64(max(documents, 1)) + 0.5))
}

// best picks the hits and clears the sheets.
func (r *ranker) best(limit int, keep func(id uint64) bool) []Hit {
	var hits []Hit
	floor := float32(0)
	for i, s := range r.segments {
		for document, score := r.sheets[i].next(floor); score > 0; document, score = r.sheets[i].next(floor) {
			hit, at := Hit{s.ids[document], float64(score)}, len(hits)
			for at > 0 && hit.beats(hits[at-1]) {
				at--
			}
			if at == limit || keep != nil && !keep(hit.ID) {
				continue
			}
			if hits = slices.Insert(hits[:min(len(hits), limit-1)], at, hit); len(hits) == limit {
				floor = float32(hits[limit-1].Score)
			}
		}
	}
	return hits
}

func (h Hit) beats(other Hit) bool {
	return h.Score > other.Score || h.Score == other.Score && h.ID > other.ID
}
