package store

import (
	"slices"
	"sort"
	"time"

	"rockpool/modules/memory/item"
)

// A Filter picks the items that have all of its tags and its project, in any letter case.
type Filter struct {
	Tags    []string
	Project string
}

func (f Filter) hashes() (hashes []uint64) {
	add := func(kind, label string) {
		if label = item.Fold(label); label != "" {
			hashes = append(hashes, item.Hash(kind+label))
		}
	}
	for _, tag := range f.Tags {
		add("tag ", tag)
	}
	add("project ", f.Project)
	return hashes
}

// visible gives the test for the items that pass a filter and have not expired.
func (c *catalog) visible(filter Filter) func(*line) bool {
	wanted, now := filter.hashes(), time.Now().UnixMilli()
	return func(l *line) bool {
		if l.flags&isItem == 0 || l.expiry != 0 && l.expiry <= now {
			return false
		}
		for _, hash := range wanted {
			if start, end := c.labelsOf(l.serial); !slices.Contains(c.labels[start:end], label{l.serial, hash}) {
				return false
			}
		}
		return true
	}
}

func (c *catalog) labelsOf(serial uint64) (start, end int) {
	start = sort.Search(len(c.labels), func(i int) bool { return c.labels[i].serial >= serial })
	for end = start; end < len(c.labels) && c.labels[end].serial == serial; {
		end++
	}
	return start, end
}
