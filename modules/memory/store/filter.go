package store

import (
	"cmp"
	"slices"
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
			if !slices.Contains(c.labelsOf(l), label{l.serial, hash}) {
				return false
			}
		}
		return true
	}
}

func (c *catalog) labelsOf(l *line) []label {
	start, _ := slices.BinarySearchFunc(c.labels, l.serial, func(a label, serial uint64) int { return cmp.Compare(a.serial, serial) })
	end := start
	for end < len(c.labels) && c.labels[end].serial == l.serial {
		end++
	}
	return c.labels[start:end]
}
