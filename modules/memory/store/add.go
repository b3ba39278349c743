package store

import (
	"rockpool/modules/memory/item"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// A headcount says how many items the file has while it has this stamp, and that
// no raw secrets are left in it. It lets a save go ahead without the catalog,
// so that saving costs the same in a store of any size.
type headcount struct{ stamp, items, check uint64 }

const headcountName = "headcount"

func newHeadcount(stamp, items uint64) headcount {
	return headcount{stamp, items, item.Hash(asText(bytesOf([]uint64{stamp, items})))}
}

func (s *Store) noteHeadcount(stamp, items uint64) {
	s.headcount = newHeadcount(stamp, items)
	_ = cache.Write(headcountName, bytesOf([]headcount{s.headcount})) // else the next process counts again
}

// Add appends as many of the items as leave the store at no more than maxItems.
// It gives how many that was, and how many the store has now.
func (s *Store) Add(call *sdk.Call, items []item.Item, maxItems int) (added, total int, err error) {
	if err := file.Lock("", true); err != nil {
		return 0, 0, err
	}
	entry, total, err := s.countItems(call)
	if added = min(len(items), max(maxItems-total, 0)); err != nil || added == 0 {
		return 0, total, err
	}
	var lines []byte
	if entry != nil && entry.Size > 0 {
		// A torn last line must not swallow the next one.
		last, err := file.Read("", entry.Size-1, 1)
		if err != nil {
			return 0, total, err
		}
		if string(last.Bytes) != "\n" {
			lines = append(lines, '\n')
		}
	}
	for i := range added {
		lines = items[i].AppendRecord(lines)
	}
	written, err := file.Write("", wit.Append, lines, sdk.WriteOptions{Parents: true})
	if err != nil {
		return 0, total, err
	}
	if entry == nil || written.Size == entry.Size+int64(len(lines)) {
		s.noteHeadcount(written.Stamp, uint64(total+added))
	}
	return added, total + added, nil
}

// countItems also readies the file for a write, by dropping any raw secrets.
func (s *Store) countItems(call *sdk.Call) (entry *sdk.Entry, items int, err error) {
	if entry, err = file.Stat(""); entry == nil {
		return nil, 0, err
	}
	known := []headcount{s.headcount}
	if s.headcount.stamp != entry.Stamp {
		data, _ := cache.Read(headcountName)
		copy(bytesOf(known), data)
	}
	if known[0] == newHeadcount(entry.Stamp, known[0].items) {
		return entry, int(known[0].items), nil
	}
	err = s.synced(call, func() error {
		if items = s.count(isItem); s.count(hasRawSecrets) == 0 {
			return nil
		}
		return s.rewrite(nil)
	})
	if err == nil {
		entry, err = file.Stat("")
	}
	return entry, items, err
}
