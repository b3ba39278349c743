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

// A Matcher finds the words of a query in texts, as for picking a snippet.
type Matcher struct {
	words   map[uint64]Match // by key, without a position
	present [4096]bool       // by the low bits of a key; spares most words the map
	tokens  []token
}

// Matcher prepares to find, in texts that are in the index, the very words
// that [Index.Search] counts for a query.
func (x *Index) Matcher(query string) *Matcher {
	x.flush()
	m, r := &Matcher{words: map[uint64]Match{}}, &x.ranker
	r.start(x.segments)
	for i, w := range parseQuery(query, &x.builder.embedder) {
		typos, postings := r.typos(&w), 0
		weights := map[uint64]uint32{}
		for _, s := range x.segments {
			for _, relative := range r.find(s, &w, typos) {
				weights[s.words.keys[relative.word]] = relative.weight
				if relative.sameStem {
					postings += len(s.words.list(int(relative.word)))
				}
			}
		}
		rarity := r.rarity(min(postings, r.documents))
		for key, weight := range weights {
			if worth := rarity * float64(weight) / whole; worth > m.words[key].Worth {
				m.words[key], m.present[key%uint64(len(m.present))] = Match{Word: i, Worth: worth}, true
			}
		}
	}
	return m
}

// Find gives the matches in text, in order.
func (m *Matcher) Find(text string) []Match {
	var matches []Match
	m.tokens = appendTokens(m.tokens[:0], text)
	for _, t := range m.tokens {
		if !m.present[t.key%uint64(len(m.present))] {
			continue
		}
		if match, ok := m.words[t.key]; ok {
			match.Start, match.End = t.start, t.end
			matches = append(matches, match)
		}
	}
	return matches
}
