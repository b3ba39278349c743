package search

import (
	"math"
	"slices"
)

const (
	k1           = 1.2  // BM25's usual values
	lengthEffect = 0.75 // known as b
	// Every document counts as this many words longer. Otherwise "Thanks, Ben!" beats a message that says something about Ben.
	addedLength  = 30.0
	relatedShare = 0.6 // of a word's worth; the rest goes to the forms with its stem
)

// A wordScorer scores the documents for one query, a word at a time.
type wordScorer struct {
	segments      []*segment
	documents     int
	averageLength float64
	buffers       []scoreBuffer // one for each segment
	matcher       Matcher
	// typical is the score of a document of average length that has each word once.
	typical float64
}

// A scoreBuffer holds the scores of one segment's documents.
type scoreBuffer struct {
	scores  []wordScore
	counted []uint32 // the documents that have the current word
}

type wordScore struct {
	total float32
	// covered is the part of the typical score that comes from words that the document has.
	covered float32
	// These count the current word, times fullWeight.
	sameStem, related uint32
}

func scoreWords(segments []*segment, words []queryWord) *wordScorer {
	r, totalLength := &wordScorer{segments: segments, matcher: Matcher{}}, uint64(1)
	for _, s := range segments {
		r.documents += len(s.ids)
		totalLength += s.totalLength
		r.buffers = append(r.buffers, scoreBuffer{scores: make([]wordScore, len(s.ids))})
	}
	r.averageLength = float64(totalLength) / float64(r.documents)
	for i := range words {
		r.score(i, &words[i])
	}
	return r
}

// score adds a query word's share to each document.
func (r *wordScorer) score(number int, w *queryWord) {
	typos, withStem, withRelated := r.typos(w), 0, 0
	related := make([][]relatedWord, len(r.segments))
	for i, s := range r.segments {
		related[i] = s.relatedWords(w, typos)
		withStem += r.buffers[i].count(s, related[i])
		withRelated += len(r.buffers[i].counted)
	}
	stemWorth, relatedWorth := (1-relatedShare)*r.rarity(withStem), relatedShare*r.rarity(withRelated)
	worth := stemWorth + relatedWorth
	if withStem == 0 {
		worth = r.rarity(withRelated)
	}
	r.typical += worth
	r.matcher[w.key] = Match{Word: number, Worth: worth, sameStem: true}
	for i, s := range r.segments {
		r.matcher.add(s, related[i], number, worth)
		b := &r.buffers[i]
		for _, document := range b.counted {
			length := (float64(s.lengths[document]) + addedLength) / (r.averageLength + addedLength)
			damping, score := fullWeight*k1*(1-lengthEffect+lengthEffect*length), &b.scores[document]
			sameStem, related := float64(score.sameStem), float64(score.related)
			gain := (k1 + 1) * (stemWorth*sameStem/(sameStem+damping) + relatedWorth*related/(related+damping))
			*score = wordScore{total: score.total + float32(gain), covered: score.covered + float32(worth)}
		}
		b.counted = b.counted[:0]
	}
}

// count adds up the occurrences of words, which start with those that have the
// query word's stem. It returns how many documents have one of those.
func (b *scoreBuffer) count(s *segment, words []relatedWord) (withStem int) {
	for _, w := range words {
		for _, posting := range s.words.list(int(w.number)) {
			score := &b.scores[posting.number()]
			if score.related == 0 {
				b.counted = append(b.counted, posting.number())
			}
			score.related += posting.count() * w.weight
			if w.sameStem {
				score.sameStem, withStem = score.related, len(b.counted)
			}
		}
	}
	return withStem
}

// typos gives the words that w may be a typo of: none, if a document has w.
func (r *wordScorer) typos(w *queryWord) []uint64 {
	if !w.isSpelt() || slices.ContainsFunc(r.segments, func(s *segment) bool { return s.words.find(w.key) >= 0 }) {
		return nil
	}
	return typoKeys(w.text)
}

// rarity is BM25's inverse document frequency.
func (r *wordScorer) rarity(documents int) float64 {
	return math.Log(float64(r.documents+1) / (float64(max(documents, 1)) + 0.5))
}
