package store

import (
	"slices"
	"time"

	"rockpool/modules/memory/item"
)

// A Filter picks the items that have all of its tags and its project, in any letter case.
type Filter struct {
	Tags    []string
	Project string
}

func (f Filter) labels() (hashes []uint64) {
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

// test gives the test for the items that pass the filter and have not expired.
func (f Filter) test() func(*line) bool {
	wanted, now := f.labels(), time.Now().UnixMilli()
	return func(l *line) bool {
		lacks := func(label uint64) bool { return !slices.Contains(l.labels, label) }
		return l.flags&isItem != 0 && (l.expiry == 0 || l.expiry > now) && !slices.ContainsFunc(wanted, lacks)
	}
}
