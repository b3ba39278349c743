package search

// A Match is a word of a text that stands for a word of the query.
type Match struct {
	// Start and End are byte offsets. Matches in an unspaced script can overlap.
	Start, End int
	// Word tells the words of the query apart. It is below 256.
	Word int
	// Worth is greater for a rarer query word and for a closer form of it.
	Worth float64
}

// A Matcher finds the words of a query in texts, as for picking a snippet. It
// maps a word's key to its match, without a position.
type Matcher map[uint64]Match

// Matcher prepares to find, in texts that are in the index, the very words
// that [Index.Search] counts for a query.
func (x *Index) Matcher(query string) Matcher {
	x.flush()
	m, r := Matcher{}, ranker{segments: x.segments, documents: x.Len()}
	for i, w := range parseQuery(query, &x.builder.analyzer) {
		typos, postings := r.typos(&w), 0
		weights := map[uint64]uint32{}
		for _, s := range x.segments {
			for _, related := range s.relatedWords(&w, typos) {
				weights[s.words.keys[related.number]] = related.weight
				if related.sameStem {
					postings += len(s.words.list(int(related.number)))
				}
			}
		}
		rarity := r.rarity(min(postings, r.documents))
		for key, weight := range weights {
			if worth := rarity * float64(weight) / fullWeight; worth > m[key].Worth {
				m[key] = Match{Word: i, Worth: worth}
			}
		}
	}
	return m
}

// Find gives the matches in text, in order.
func (m Matcher) Find(text string) (matches []Match) {
	for _, t := range appendTokens(nil, text) {
		if match, ok := m[t.key]; ok {
			match.Start, match.End = t.start, t.end
			matches = append(matches, match)
		}
	}
	return matches
}
