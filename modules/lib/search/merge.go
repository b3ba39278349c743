package search

import (
	"math"
	"slices"
)

// dropped stands for a document or word that has no place in a new segment.
const dropped = math.MaxUint32

// A merger makes segments out of others. It keeps its working arrays, since
// fresh memory is slow in Wasm.
type merger struct {
	words, traits table
}

// without copies a segment, less the documents that gone picks. Nothing that
// only those documents had is carried over, not even the hash of a word.
func (m *merger) without(s *segment, gone func(id uint64) bool) *segment {
	ids, lengths := make([]uint64, 0, len(s.ids)), make([]uint32, 0, len(s.ids))
	documents := make([]uint32, len(s.ids))
	for i, id := range s.ids {
		if documents[i] = dropped; !gone(id) {
			documents[i] = uint32(len(ids))
			ids, lengths = append(ids, id), append(lengths, s.lengths[i])
		}
	}
	words := m.words.renumber(&s.words, documents)
	m.traits.renumber(&s.traits, words)
	return m.segment(ids, lengths)
}

// merge makes one segment of two.
func (m *merger) merge(a, b *segment) *segment {
	documents := make([]uint32, len(a.ids)+len(b.ids))
	for i := range documents {
		documents[i] = uint32(i)
	}
	inA, inB := m.words.join(&a.words, &b.words, documents, documents[len(a.ids):])
	m.traits.join(&a.traits, &b.traits, inA, inB)
	return m.segment(slices.Concat(a.ids, b.ids), slices.Concat(a.lengths, b.lengths))
}

func (m *merger) segment(ids []uint64, lengths []uint32) *segment {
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

func (t *table) copyFrom(source *table) {
	copy(t.keys, source.keys)
	copy(t.starts, source.starts)
	copy(t.entries, source.entries)
	t.fillSlots()
}

// makeRoom gives t arrays to be overwritten.
func (t *table) makeRoom(keys, entries int) {
	t.keys = slices.Grow(t.keys[:0], keys)[:keys]
	t.starts = slices.Grow(t.starts[:0], keys+1)[:keys+1]
	t.entries = slices.Grow(t.entries[:0], entries)[:entries]
}

// renumber makes t a copy of source with new numbers in its entries. It gives
// the new position of each key.
func (t *table) renumber(source *table, numbers []uint32) (positions []uint32) {
	t.makeRoom(len(source.keys), len(source.entries))
	positions = make([]uint32, len(source.keys))
	keys := 0
	for i, key := range source.keys {
		start := t.starts[keys]
		end := copyRenumbered(t.entries, start, source.list(i), numbers)
		if positions[i] = dropped; end > start {
			positions[i], t.keys[keys], t.starts[keys+1] = uint32(keys), key, end
			keys++
		}
	}
	t.makeRoom(keys, int(t.starts[keys]))
	return positions
}

// join makes t the union of two tables, with new numbers in their entries. It
// gives the new position of each key; a key that both have is given for a only.
func (t *table) join(a, b *table, numbersA, numbersB []uint32) (inA, inB []uint32) {
	t.makeRoom(len(a.keys)+len(b.keys), len(a.entries)+len(b.entries))
	inA, inB = make([]uint32, len(a.keys)), make([]uint32, len(b.keys))
	keys, end := 0, uint32(0)
	for i, j := 0, 0; i < len(a.keys) || j < len(b.keys); keys++ {
		takeA := j == len(b.keys) || i < len(a.keys) && a.keys[i] <= b.keys[j]
		if takeA {
			inA[i], t.keys[keys], end = uint32(keys), a.keys[i], copyRenumbered(t.entries, end, a.list(i), numbersA)
			i++
		}
		if !takeA || j < len(b.keys) && b.keys[j] == t.keys[keys] {
			inB[j], t.keys[keys], end = uint32(keys), b.keys[j], copyRenumbered(t.entries, end, b.list(j), numbersB)
			if takeA {
				inB[j] = dropped
			}
			j++
		}
		t.starts[keys+1] = end
	}
	t.makeRoom(keys, int(end))
	return inA, inB
}

// copyRenumbered copies the entries that are not dropped to start, and gives their end.
func copyRenumbered(to []entry, start uint32, entries []entry, numbers []uint32) (end uint32) {
	at := uint64(start)
	for _, e := range entries {
		number := uint64(numbers[e>>8])
		to[at] = entry(number<<8) | e&maxCount
		at += 1 - number>>31
	}
	return uint32(at)
}
