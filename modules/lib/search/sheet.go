package search

import "math"

// A sheet is where a search keeps the score of one segment's documents. It is
// all zero between searches.
//
// Its loops take most of a search's time. In Wasm a call or a branch in a loop
// costs several times the loop's own work, so they have none: a document is
// always written to a list, and the list grows only if the document is new.
type sheet struct {
	// tallies count the current query word, times whole: the forms with its
	// stem in the high half, and all its relatives in the low half.
	tallies []uint64
	scores  []float32
	// The documents that have a tally, and those that have a score.
	withTally, withScore     []uint32
	counted, scored, cleared int
}

func (h *sheet) fit(documents int) {
	if len(h.tallies) < documents {
		*h = sheet{
			tallies: make([]uint64, documents), scores: make([]float32, documents),
			withTally: make([]uint32, documents+1), withScore: make([]uint32, documents+1),
		}
	}
}

// count tallies the occurrences of relatives, which start with those that have
// the same stem. It returns how many documents have one of those.
func (h *sheet) count(s *segment, relatives []relative) (withStem int) {
	for _, r := range relatives {
		weight := uint64(r.weight)
		if r.sameStem {
			weight |= weight << 32
		}
		h.tally(s.words.list(int(r.word)), weight)
		if r.sameStem {
			withStem = h.counted
		}
	}
	return withStem
}

//go:noinline
func (h *sheet) tally(postings []entry, weight uint64) {
	tallies, list, n := h.tallies, h.withTally, h.counted
	for _, posting := range postings {
		document := posting.number()
		before := tallies[document]
		tallies[document] = before + uint64(posting.count())*weight
		list[n] = document
		n += int((before - 1) >> 63)
	}
	h.counted = n
}

// credit turns the tallies into scores, by BM25.
func (h *sheet) credit(lengths []uint32, stemWorth, alikeWorth, dampingPerToken float32) {
	tallies, scores, list, n := h.tallies, h.scores, h.withScore, h.scored
	for _, document := range h.withTally[:h.counted] {
		tally, before := int64(tallies[document]), scores[document]
		sameStem, alike := float32(tally>>32), float32(tally&(1<<32-1))
		damping := whole*k1*(1-lengthEffect) + dampingPerToken*float32(int64(lengths[document]))
		a, b := sameStem+damping, alike+damping
		scores[document] = before + (stemWorth*sameStem*b+alikeWorth*alike*a)/(a*b) // two fractions, one division
		tallies[document] = 0
		list[n] = document
		n += int((uint64(math.Float32bits(before)) - 1) >> 63)
	}
	h.counted, h.scored = 0, n
}

// next clears scores until it meets one of at least floor, and returns that
// one. It returns 0 when there are no more.
//
//go:noinline
func (h *sheet) next(floor float32) (document uint32, score float32) {
	scores := h.scores
	for i, document := range h.withScore[h.cleared:h.scored] {
		if score, scores[document] = scores[document], 0; score >= floor && score > 0 {
			h.cleared += i + 1
			return document, score
		}
	}
	h.scored, h.cleared = 0, 0
	return 0, 0
}
