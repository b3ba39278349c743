package search

import (
	"slices"
)

// What one occurrence of a word counts for a query word. These are whole
// numbers so that their sum does not depend on the order of segments.
const (
	whole      = 64 // the word itself
	stemWeight = 58
	typoWeight = 48
	gramWeight = 52 // times the likeness
)

// A relative is a word of one segment that stands for a query word.
type relative struct {
	word     uint32
	weight   uint32 // out of whole
	sameStem bool
}

// A finder finds the relatives of query words, and keeps its working arrays.
type finder struct {
	// shared has, for each word, twice the inner grams that it shares with the
	// query word, plus one if it starts alike. It is all zero between calls.
	shared    []uint8
	touched   []entry
	relatives []relative
}

const alreadyFound = 128 // above any count, with room for one on top

// find returns a list that is good until the next call.
func (f *finder) find(s *segment, w *queryWord, typos []uint64) []relative {
	if len(f.shared) < len(s.words.keys) {
		f.shared = make([]uint8, len(s.words.keys))
	}
	f.relatives = f.relatives[:0]
	f.add(s.words.find(w.key), whole, true)
	f.add(s.words.find(w.stem), stemWeight, true)
	for _, e := range s.traits.lookUp(w.stem) {
		f.add(int(e.number()), stemWeight, true)
	}
	for _, key := range typos {
		f.add(s.words.find(key), typoWeight, false)
		for _, e := range s.traits.lookUp(asBare(key)) {
			f.add(int(e.number()), typoWeight, false)
		}
	}
	f.addAlike(s, w.grams)
	for _, r := range f.relatives {
		f.shared[r.word] = 0
	}
	return f.relatives
}

func (f *finder) add(word int, weight uint32, sameStem bool) {
	if word >= 0 && f.shared[word] == 0 {
		f.shared[word] = alreadyFound
		f.relatives = append(f.relatives, relative{uint32(word), weight, sameStem})
	}
}

func (f *finder) addAlike(s *segment, grams []uint64) {
	shared, touched := f.shared, f.touched[:0]
	for i, gram := range grams {
		list := s.traits.lookUp(gram)
		touched = touch(shared, slices.Grow(touched, len(list)), list, uint8(min(i+1, 2)))
	}
	for _, e := range touched {
		count := shared[e.number()]
		shared[e.number()] = 0
		// Most words share one gram by chance, and need no closer look.
		if count == 2 || count == 1 && len(grams) > 1 && e.count() > 1 {
			continue
		}
		if like := likeness(len(grams), int(e.count()), int(count/2), count%2 == 1); like > 0 {
			f.relatives = append(f.relatives, relative{e.number(), uint32(gramWeight * like), false})
		}
	}
	f.touched = touched
}

// touch adds step for each word, and appends those that had none. touched has
// room for all. See sheet for why the loop is written so.
//
//go:noinline
func touch(shared []uint8, touched, words []entry, step uint8) []entry {
	n := len(touched)
	touched = touched[:cap(touched)]
	for _, word := range words {
		before := shared[word.number()]
		shared[word.number()] = before + step
		touched[n] = word
		n += int((uint64(before) - 1) >> 63)
	}
	return touched[:n]
}
