package search

import (
	"math"
	"slices"
)

// dropped stands for a document or word that has no place in a merged segment.
const dropped = math.MaxUint32

// A merger keeps its working arrays, since fresh memory is slow in Wasm.
type merger struct {
	words, traits table
}

// merge joins two segments, less the documents that gone picks. Nothing that
// only those documents had is carried over, not even the hash of a word.
func (m *merger) merge(a, b *segment, gone func(id uint64) bool) *segment {
	var ids []uint64
	var lengths []uint32
	var documents [2][]uint32
	for side, s := range []*segment{a, b} {
		documents[side] = make([]uint32, len(s.ids))
		ids, lengths = slices.Grow(ids, len(s.ids)), slices.Grow(lengths, len(s.ids))
		for i, id := range s.ids {
			documents[side][i] = dropped
			if !gone(id) {
				documents[side][i] = uint32(len(ids))
				ids, lengths = append(ids, id), append(lengths, s.lengths[i])
			}
		}
	}
	words := m.words.join([2]*table{&a.words, &b.words}, documents)
	m.traits.join([2]*table{&a.traits, &b.traits}, words)

	s := newSegment(shape{
		uint32(len(ids)),
		uint32(len(m.words.keys)), uint32(len(m.words.entries)),
		uint32(len(m.traits.keys)), uint32(len(m.traits.entries)),
	})
	copy(s.ids, ids)
	copy(s.lengths, lengths)
	s.words.copyFrom(&m.words)
	s.traits.copyFrom(&m.traits)
	return s.seal()
}

// join makes t the union of two tables, with their entries renumbered. It gives
// the new position of each key; a key that both have is given for the first only.
func (t *table) join(from [2]*table, numbers [2][]uint32) (positions [2][]uint32) {
	a, b := from[0].keys, from[1].keys
	positions = [2][]uint32{make([]uint32, len(a)), make([]uint32, len(b))}
	keys := slices.Grow(t.keys[:0], len(a)+len(b))
	starts := append(slices.Grow(t.starts[:0], len(a)+len(b)+1), 0)
	entries := slices.Grow(t.entries[:0], len(from[0].entries)+len(from[1].entries))
	entries = entries[:cap(entries)]
	filled := 0
	for next := [2]int{}; next[0] < len(a) || next[1] < len(b); {
		key := uint64(math.MaxUint64)
		if next[0] < len(a) {
			key = a[next[0]]
		}
		if next[1] < len(b) {
			key = min(key, b[next[1]])
		}
		start := filled
		for side, source := range from {
			i := next[side]
			if i == len(source.keys) || source.keys[i] != key {
				continue
			}
			before, renumber := filled, numbers[side]
			for _, e := range source.list(i) {
				if number := renumber[e.number()]; number != dropped {
					entries[filled] = newEntry(number, e.count())
					filled++
				}
			}
			positions[side][i] = dropped
			if before == start && filled > start {
				positions[side][i] = uint32(len(keys))
			}
			next[side]++
		}
		if filled > start {
			keys, starts = append(keys, key), append(starts, uint32(filled))
		}
	}
	t.keys, t.starts, t.entries = keys, starts, entries[:filled]
	return positions
}

func (t *table) copyFrom(source *table) {
	copy(t.keys, source.keys)
	copy(t.starts, source.starts)
	copy(t.entries, source.entries)
	t.fillSlots()
}
