package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"rockpool/modules/lib/search"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	// catalogFormat changes whenever sections or their weights do.
	catalogFormat = 2
	dims          = 256

	maxSearchedFile = 16 << 20
	// maxIndex leaves the memory limit room to work. Prose takes under half its size in the index, but
	// data that has no word twice takes up to worstGrowth times its size.
	maxIndex    = 160 << 20
	worstGrowth = 5
)

// note is what the index knows of one file. A section's id is its note's ID, then 32 bits that number it.
type note struct {
	Path string
	ID   uint64
	// Stamp is zero if the file could have changed unnoticed, which has it read again.
	Stamp uint64
	// Skipped marks a file that is too large, unreadable or not UTF-8.
	Skipped bool
	Places  places
}

// catalog is saved with the index, in the contract's own encoding.
type catalog struct {
	Format uint64
	LastID uint64
	Notes  []note
}

// library is the search index of the notes, kept in step with the files.
type library struct {
	index *search.Index
	catalog
	byID map[uint64]*note
	// listed is the stamp of the listing that the index matches in full, or zero.
	listed uint64
	// waiting counts the files that are still to be indexed, and beyond those for which there is no room.
	waiting, beyond int
}

func openLibrary() *library {
	l := &library{index: search.New(dims)}
	saved, err := []byte(nil), lockCache()
	if err == nil {
		saved, err = l.index.Load(search.Cache(cache))
	}
	if err != nil || wit.Decode(saved, &l.catalog) != nil || l.Format != catalogFormat {
		l.index, l.catalog = search.New(dims), catalog{Format: catalogFormat}
	}
	return l
}

func lockCache() error { return cache.Lock("contents", true) }

// refresh indexes what has changed, until the given time. Whatever is left
// waiting is out of the index, so no hit is ever stale.
func (l *library) refresh(until time.Time) error {
	listing, err := notes.List("", wit.ListRequest{Recursive: true, OnlyReadable: true, Since: l.listed})
	if err != nil || listing.Unchanged {
		return err
	}
	known := make(map[string]note, len(l.Notes))
	for _, n := range l.Notes {
		known[n.Path] = n
	}
	var changed []sdk.Entry
	l.Notes, l.beyond = make([]note, 0, len(listing.Entries)), 0
	for _, entry := range listing.Entries {
		if n, ok := known[entry.Path]; ok && n.Stamp == entry.Stamp {
			l.Notes = append(l.Notes, n)
			delete(known, entry.Path)
		} else {
			changed = append(changed, entry)
		}
	}
	if listing.More {
		l.beyond++
	}
	l.forget(known)
	kept := len(l.Notes)
	l.addAll(changed, until)
	l.byID = make(map[uint64]*note, len(l.Notes))
	for i := range l.Notes {
		l.byID[l.Notes[i].ID] = &l.Notes[i]
	}
	if l.listed = 0; l.waiting == 0 {
		l.listed = listing.Stamp
	}
	// A cache that cannot be written costs only time, at the next start.
	if len(l.Notes)-kept+len(known) > 0 && lockCache() == nil {
		_ = l.index.Save(search.Cache(cache), wit.Encode(nil, &l.catalog))
	}
	return nil
}

// addAll takes small files first, so that it is large ones that find no time or no room.
func (l *library) addAll(entries []sdk.Entry, until time.Time) {
	slices.SortStableFunc(entries, func(a, b sdk.Entry) int { return cmp.Compare(a.Size, b.Size) })
	l.waiting = 0
	for i, entry := range entries {
		switch {
		case entry.Size <= maxSearchedFile && !l.hasRoom(entry.Size):
			l.beyond++
		case i > 0 && time.Now().After(until):
			l.waiting++
		default:
			l.add(entry.Path)
		}
	}
}

// hasRoom keeps the last of the index for files of an ordinary note's size.
func (l *library) hasRoom(size int64) bool {
	const ordinary, reserve = 256 << 10, 24 << 20
	need := worstGrowth * size
	if size > ordinary {
		need += reserve
	}
	return l.index.Bytes()+need <= maxIndex
}

func (l *library) forget(stale map[string]note) {
	if len(stale) == 0 {
		return
	}
	gone := make(map[uint64]bool, len(stale))
	for _, n := range stale {
		gone[n.ID] = true
	}
	// A note's sections lie together, so most need no look-up.
	var last uint64
	var lastGone bool
	l.index.Delete(func(id uint64) bool {
		if id>>32 != last {
			last, lastGone = id>>32, gone[id>>32]
		}
		return lastGone
	})
}

func (l *library) add(name string) {
	chunk, err := notes.Read(name, 0, maxSearchedFile)
	if wit.NotFound.Is(err) {
		return
	}
	l.LastID++
	n := note{Path: strings.Clone(name), ID: l.LastID}
	if chunk.Entry.Settled {
		n.Stamp = chunk.Entry.Stamp
	}
	n.Skipped = err != nil || chunk.Entry.Size > maxSearchedFile || checkText(name, chunk.Bytes) != nil
	if !n.Skipped {
		pathWords := search.Field{Text: strings.TrimSuffix(name, path.Ext(name))}
		for s := range sections(asString(chunk.Bytes)) {
			l.index.Add(n.ID<<32|uint64(len(n.Places)/placeSize),
				search.Field{Text: s.text}, search.Field{Text: s.heading, Weight: 2}, search.Field{Text: s.title}, pathWords)
			n.Places = appendPlace(n.Places, s)
		}
	}
	l.Notes = append(l.Notes, n)
}
