package search

import "slices"

// A Match is a word of a text that stands for a word of the query.
type Match struct {
	// Start and End are byte offsets. Matches in an unspaced script can overlap.
	Start, End int
	// Word tells the words of the query apart. It is below 256.
	Word int
	// Worth is greater for a rarer query word and for a closer form of it.
	Worth float64

	sameStem bool
}

// A Matcher finds the words of a query in texts, as for picking a snippet. It
// maps a word's key to its match, without a position.
type Matcher map[uint64]Match

// add makes some words of a segment stand for a word of the query, unless they are worth more for another.
func (m Matcher) add(s *segment, words []relatedWord, queryWord int, worth float64) {
	for _, w := range words {
		key, match := s.words.keys[w.number], Match{Word: queryWord, Worth: worth * float64(w.weight) / fullWeight, sameStem: w.sameStem}
		if old := m[key]; match.sameStem && !old.sameStem || match.sameStem == old.sameStem && match.Worth > old.Worth {
			m[key] = match
		}
	}
}

// Find gives the matches in text, in order.
func (m Matcher) Find(text string) (matches []Match) {
	for _, t := range appendTokens(nil, text) {
		if match, ok := m[t.key]; ok {
			match.Start, match.End = t.start, t.end
			matches = append(matches, match)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	return matches
}
