package search

import (
	"math"
	"slices"
)

// dropped is the new number of a document or word that is left out of a new segment.
const dropped = math.MaxUint32

// merge makes one segment of two, less the documents that gone picks. Nothing
// that only those documents had is carried over, not even the hash of a word.
func merge(a, b *segment, gone func(id uint64) bool) *segment {
	ids, digests, lengths, kept := slices.Concat(a.ids, b.ids), slices.Concat(a.digests, b.digests), slices.Concat(a.lengths, b.lengths), 0
	documents := make([]uint32, len(ids))
	for i, id := range ids {
		if documents[i] = dropped; !gone(id) {
			documents[i], ids[kept], digests[kept], lengths[kept] = uint32(kept), id, digests[i], lengths[i]
			kept++
		}
	}
	words, wordsOfA, wordsOfB := join(&a.words, &b.words, documents, documents[len(a.ids):])
	forms, _, _ := join(&a.forms, &b.forms, wordsOfA, wordsOfB)
	return newSegment(ids[:kept], digests[:kept], lengths[:kept], &words, &forms)
}

// join makes the union of two tables, with new numbers in their entries. It
// gives the new position of each key; a key that both have is given for a only.
func join(a, b *table, numbersA, numbersB []uint32) (t table, inA, inB []uint32) {
	keys := len(a.keys) + len(b.keys)
	t = table{keys: make([]uint64, 0, keys), starts: make([]uint32, 1, keys+1), entries: make([]entry, 0, len(a.entries)+len(b.entries))}
	inA, inB = make([]uint32, len(a.keys)), make([]uint32, len(b.keys))
	// take appends the list of one key, and gives the key's new position.
	take := func(from *table, i int, numbers []uint32) uint32 {
		before := len(t.entries)
		for _, e := range from.list(i) {
			if number := numbers[e.number()]; number != dropped {
				t.entries = append(t.entries, newEntry(number, e.count()))
			}
		}
		if last := len(t.keys) - 1; len(t.entries) == before || last >= 0 && t.keys[last] == from.keys[i] {
			t.starts[last+1] = uint32(len(t.entries))
			return dropped
		}
		t.keys, t.starts = append(t.keys, from.keys[i]), append(t.starts, uint32(len(t.entries)))
		return uint32(len(t.keys) - 1)
	}
	for i, j := 0, 0; i < len(a.keys) || j < len(b.keys); {
		if j == len(b.keys) || i < len(a.keys) && a.keys[i] <= b.keys[j] {
			inA[i] = take(a, i, numbersA)
			i++
		} else {
			inB[j] = take(b, j, numbersB)
			j++
		}
	}
	return t, inA, inB
}
