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
	// First and Last, unless zero, bound the time of creation, in Unix milliseconds.
	First, Last int64
}

// Narrows reports whether the filter can leave any item out.
func (f Filter) Narrows() bool {
	return len(f.Tags) > 0 || f.Project != "" || f.First != 0 || f.Last != 0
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
		inPeriod := (f.First == 0 || l.created >= f.First) && (f.Last == 0 || l.created != 0 && l.created <= f.Last)
		return l.flags&isItem != 0 && inPeriod && (l.expiry == 0 || l.expiry > now) && !slices.ContainsFunc(wanted, lacks)
	}
}
