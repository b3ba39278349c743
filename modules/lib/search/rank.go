package search

import (
	"math"
	"slices"
)

const (
	k1           = 1.2  // BM25's usual values
	lengthEffect = 0.75 // known as b
	relatedShare = 0.6  // of a word's worth; the rest goes to the forms with its stem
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
	r, typical := newRanker(x.segments), 0.0
	for _, w := range parseQuery(query, &x.builder.analyzer) {
		typical += r.score(&w)
	}
	hits := r.best(limit, keep)
	for i := range hits {
		hits[i].Score = 1 - math.Exp(-2*hits[i].Score/typical)
	}
	return hits
}

// A ranker scores the documents for one query, a word at a time.
type ranker struct {
	segments      []*segment
	documents     int
	averageLength float64
	scores        []scoreBuffer // one for each segment
}

// A scoreBuffer holds the scores of one segment's documents.
type scoreBuffer struct {
	scores []float32
	// counts are the occurrences of the current query word, times fullWeight.
	counts  []wordCount
	counted []uint32 // the documents that have a count
}

type wordCount struct{ sameStem, related uint32 }

func newRanker(segments []*segment) *ranker {
	r, totalLength := &ranker{segments: segments}, uint64(1)
	for _, s := range segments {
		r.documents += len(s.ids)
		totalLength += s.totalLength
		r.scores = append(r.scores, scoreBuffer{scores: make([]float32, len(s.ids)), counts: make([]wordCount, len(s.ids))})
	}
	r.averageLength = float64(totalLength) / float64(r.documents)
	return r
}

// score adds a query word's share to each document, and returns what a typical
// document with that word gets.
func (r *ranker) score(w *queryWord) float64 {
	typos, withStem, withRelated := r.typos(w), 0, 0
	for i, s := range r.segments {
		withStem += r.scores[i].count(s, s.relatedWords(w, typos))
		withRelated += len(r.scores[i].counted)
	}
	stemWorth, relatedWorth := (1-relatedShare)*r.rarity(withStem), relatedShare*r.rarity(withRelated)
	for i, s := range r.segments {
		b := &r.scores[i]
		for _, document := range b.counted {
			damping := fullWeight * k1 * (1 - lengthEffect + lengthEffect*float64(s.lengths[document])/r.averageLength)
			sameStem, related := float64(b.counts[document].sameStem), float64(b.counts[document].related)
			b.scores[document] += float32((k1 + 1) * (stemWorth*sameStem/(sameStem+damping) + relatedWorth*related/(related+damping)))
			b.counts[document] = wordCount{}
		}
		b.counted = b.counted[:0]
	}
	if withStem == 0 {
		return relatedWorth / relatedShare
	}
	return stemWorth + relatedWorth
}

// count adds up the occurrences of words, which start with those that have the
// query word's stem. It returns how many documents have one of those.
func (b *scoreBuffer) count(s *segment, words []relatedWord) (withStem int) {
	for _, w := range words {
		for _, posting := range s.words.list(int(w.number)) {
			count := &b.counts[posting.number()]
			if count.related == 0 {
				b.counted = append(b.counted, posting.number())
			}
			count.related += posting.count() * w.weight
			if w.sameStem {
				count.sameStem, withStem = count.related, len(b.counted)
			}
		}
	}
	return withStem
}

// typos gives the words that w may be a typo of: none, if a document has w.
func (r *ranker) typos(w *queryWord) []uint64 {
	if w.unspaced || slices.ContainsFunc(r.segments, func(s *segment) bool { return s.words.find(w.key) >= 0 }) {
		return nil
	}
	return typoKeys(w.text)
}

// rarity is BM25's inverse document frequency.
func (r *ranker) rarity(documents int) float64 {
	return math.Log(float64(r.documents+1) / (float64(max(documents, 1)) + 0.5))
}

// best picks the documents with the highest scores.
func (r *ranker) best(limit int, keep func(id uint64) bool) []Hit {
	var hits []Hit
	for i, s := range r.segments {
		for document, score := range r.scores[i].scores {
			if score == 0 {
				continue
			}
			hit, at := Hit{s.ids[document], float64(score)}, len(hits)
			for at > 0 && hit.beats(hits[at-1]) {
				at--
			}
			if at < limit && (keep == nil || keep(hit.ID)) {
				hits = slices.Insert(hits[:min(len(hits), limit-1)], at, hit)
			}
		}
	}
	return hits
}

func (h Hit) beats(other Hit) bool {
	return h.Score > other.Score || h.Score == other.Score && h.ID > other.ID
}
