package store

import (
	"rockpool/modules/lib/search"
	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
)

// A Hit is an item that matches a query, with a score from 0 to 1.
type Hit struct {
	item.Item
	Score float64
	Weak  bool
}

// Search gives the best items for a query, best first.
func (s *Store) Search(call *sdk.Call, query string, filter Filter, limit int) (hits []Hit, err error) {
	err = s.reading(call, func() error {
		s.Meaning.Prune(s.index)
		s.Meaning.Update(s.index, s.text, true)
		visible := filter.test()
		keep := func(serial uint64) bool { return visible(s.line(serial)) }
		found, _ := s.index.Search(search.Query{Text: query, Limit: limit, Keep: keep, Read: s.text, Meaning: s.Meaning})
		lines := make([]line, len(found))
		for i, hit := range found {
			lines[i] = *s.line(hit.ID)
		}
		hits = make([]Hit, 0, len(found))
		return s.eachItem(lines, func(it *item.Item) error {
			hits = append(hits, Hit{*it, found[len(hits)].Score, found[len(hits)].Weak})
			return nil
		})
	})
	return hits, err
}

// EmbedMore takes in the vectors that are ready and asks for the next, between calls.
func (s *Store) EmbedMore(call *sdk.Call) error {
	return s.reading(call, func() error {
		s.Meaning.Update(s.index, s.text, false)
		return nil
	})
}

// text is the index's search.Reader.
func (s *Store) text(serial uint64) (text string) {
	_ = s.eachItem([]line{*s.line(serial)}, func(it *item.Item) error { text = it.Text; return nil })
	return text
}
