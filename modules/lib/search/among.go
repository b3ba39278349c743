package search

import "slices"

// An IDRange has the ids from From on that are below To.
type IDRange struct{ From, To uint64 }

// A span is a run of one segment's documents.
type span struct{ segment, from, to int }

// takingPart finds the documents of [Query.Among], the latest first, as those mostly win ties.
func (x *Index) takingPart(among []IDRange) (segments []*segment, spans []span) {
	for _, s := range slices.Backward(x.segments) {
		before := len(spans)
		if among == nil {
			spans = append(spans, span{len(segments), 0, len(s.ids)})
		}
		for _, ids := range slices.Backward(among) {
			if ids.From <= s.ids[len(s.ids)-1] && ids.To > s.ids[0] {
				from, _ := slices.BinarySearch(s.ids, ids.From)
				to, _ := slices.BinarySearch(s.ids, ids.To)
				spans = append(spans, span{len(segments), from, to})
			}
		}
		if len(spans) > before {
			segments = append(segments, s)
		}
	}
	return segments, spans
}
