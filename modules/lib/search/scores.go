package search

// A scoreBuffer holds the scores of one segment's documents for the latest search.
//
// Its loops take most of a search's time. In Wasm a branch or a call in a loop costs several times the
// loop's own work, so they have none, and the arrays are kept between searches. "Search 50000 notes"
// takes 3.1 ms of processor time so, and 4.1 ms with fresh arrays and plain loops.
type scoreBuffer struct {
	scores []wordScore
	// counts are of the current word, times fullWeight: the forms with its stem in the high half, and all
	// related words in the low half. The first countedSize of counted are the documents that have one.
	counts      []uint64
	counted     []uint32
	countedSize int
	// sharedGrams has, for each word, twice the inner grams that it shares with the current word, plus one if it starts alike.
	sharedGrams []uint8
}

type wordScore struct {
	total float32
	// covered is the part of the typical score that comes from words that the document has.
	covered float32
}

func (b *scoreBuffer) reset(documents, words int) {
	if clear(b.scores); b.scores == nil {
		*b = scoreBuffer{scores: make([]wordScore, documents), counts: make([]uint64, documents), counted: make([]uint32, documents+1)}
		b.sharedGrams = make([]uint8, words)
	}
}

// count adds up the occurrences of words, which start with those that have the
// query word's stem. It returns how many documents have one of those.
func (b *scoreBuffer) count(s *segment, words []relatedWord) (withStem int) {
	for _, w := range words {
		weight := uint64(w.weight)
		if w.sameStem {
			weight |= weight << 32
		}
		if b.add(s.postings(int(w.number)), weight); w.sameStem {
			withStem = b.countedSize
		}
	}
	return withStem
}

//go:noinline
func (b *scoreBuffer) add(postings []entry, weight uint64) {
	counts, counted, size := b.counts, b.counted, b.countedSize
	for _, posting := range postings {
		document := posting.number()
		before := counts[document]
		counts[document], counted[size] = before+uint64(posting.count())*weight, document
		size += int((before - 1) >> 63) // one if before was zero
	}
	b.countedSize = size
}

// bm25Terms are the parts of BM25 that are the same for every document.
type bm25Terms struct{ worth, stemWorth, relatedWorth, damping, dampingPerWord float32 }

// score turns the counts into scores, and clears them.
func (b *scoreBuffer) score(lengths []uint32, t bm25Terms) {
	counts, scores := b.counts, b.scores
	for _, document := range b.counted[:b.countedSize] {
		count, score := int64(counts[document]), &scores[document]
		sameStem, related := float32(count>>32), float32(count&(1<<32-1))
		damping := t.damping + t.dampingPerWord*float32(int64(lengths[document]))
		score.total += t.stemWorth*sameStem/(sameStem+damping) + t.relatedWorth*related/(related+damping)
		score.covered += t.worth
		counts[document] = 0
	}
	b.countedSize = 0
}

// previous gives the last document before this one that is above either floor, or -1.
//
//go:noinline
func (b *scoreBuffer) previous(document int, floors wordScore) int {
	scores := b.scores[:document]
	for document = len(scores) - 1; document >= 0; document-- {
		if scores[document].total > floors.total || scores[document].covered > floors.covered {
			break
		}
	}
	return document
}
