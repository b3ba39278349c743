package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"rockpool/modules/lib/search"
	"rockpool/modules/notes/lines"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	// indexFormat changes whenever sections or their weights do.
	indexFormat = 3
	dims        = 256

	maxSearchedFile = 16 << 20
	// maxIndex leaves the memory limit room to work. Prose takes under half its size in the index, but
	// data that has no word twice takes up to worstGrowth times its size.
	maxIndex    = 160 << 20
	worstGrowth = 5
)

// indexedNote is what the index knows of one file. A section's id is its note's ID, then 32 bits that number it.
type indexedNote struct {
	Path string
	ID   uint64
	// Stamp is zero if the file could have changed unnoticed, which has it read again.
	Stamp uint64
	// Skipped marks a file that is too large, unreadable or not UTF-8.
	Skipped  bool
	CROnly   bool
	Size     int64
	Sections []sectionSpan
}

// savedNotes is saved with the index, in the contract's own encoding.
type savedNotes struct {
	Format uint64
	LastID uint64
	Notes  []indexedNote
}

// noteIndex is the search index of the notes, kept in step with the files.
type noteIndex struct {
	words *search.Index
	savedNotes
	byID map[uint64]*indexedNote
	// listingStamp is the stamp of the listing that the index matches in full, or zero.
	listingStamp uint64
	// waiting counts the files that are still to be indexed, and noRoom those for which there is no room.
	waiting, noRoom int
}

func loadIndex() *noteIndex {
	x := &noteIndex{words: search.New(dims)}
	saved, err := []byte(nil), lockCache()
	if err == nil {
		saved, err = x.words.Load(search.Cache(cache))
	}
	if err != nil || wit.Decode(saved, &x.savedNotes) != nil || x.Format != indexFormat {
		x.words, x.savedNotes = search.New(dims), savedNotes{Format: indexFormat}
	}
	return x
}

func lockCache() error { return cache.Lock("contents", true) }

// walk lists the files to index: the root's, and those of a place that is searched only because it is named.
func (x *noteIndex) walk(under sdk.Entry) (wit.Tree, error) {
	request := wit.WalkRequest{List: wit.ListRequest{Recursive: true, OnlyReadable: true}, Prune: dependencyFolders}
	named := searchedOnRequest(under.Path)
	if !named {
		request.List.Since = x.listingStamp
	}
	tree, err := notes.Walk("", request)
	tree.Listing.Entries = slices.DeleteFunc(tree.Listing.Entries, func(e sdk.Entry) bool { return hasDotName(e.Path) })
	if err != nil || !named {
		return tree, err
	}
	inner := wit.Tree{Listing: wit.Listing{Entries: []sdk.Entry{under}}}
	if under.IsFolder {
		inner, err = notes.Walk(under.Path, request)
	}
	inner.Listing.Entries, inner.Listing.Stamp = append(inner.Listing.Entries, tree.Listing.Entries...), 0
	return inner, err
}

// refresh indexes what has changed, until the given time, and says what the walk left out.
// Whatever is left waiting is out of the index, so no hit is ever stale.
func (x *noteIndex) refresh(under sdk.Entry, until time.Time) (skips string, err error) {
	tree, err := x.walk(under)
	if err == nil && !tree.Listing.Unchanged {
		x.update(tree.Listing, until)
	}
	return describeSkips(tree, under.Path), err
}

func (x *noteIndex) update(listing wit.Listing, until time.Time) {
	known := make(map[string]indexedNote, len(x.Notes))
	for _, n := range x.Notes {
		known[n.Path] = n
	}
	var changed []sdk.Entry
	x.Notes, x.noRoom = make([]indexedNote, 0, len(listing.Entries)), 0
	for _, entry := range listing.Entries {
		if n, ok := known[entry.Path]; ok && n.Stamp == entry.Stamp {
			x.Notes = append(x.Notes, n)
			delete(known, entry.Path)
		} else {
			changed = append(changed, entry)
		}
	}
	if listing.More {
		x.noRoom++
	}
	x.forget(known)
	kept := len(x.Notes)
	x.addAll(changed, until)
	x.byID = make(map[uint64]*indexedNote, len(x.Notes))
	for i := range x.Notes {
		x.byID[x.Notes[i].ID] = &x.Notes[i]
	}
	if x.listingStamp = 0; x.waiting == 0 {
		x.listingStamp = listing.Stamp
	}
	// A cache that cannot be written costs only time, at the next start.
	if len(x.Notes)-kept+len(known) > 0 && lockCache() == nil {
		_ = x.words.Save(search.Cache(cache), wit.Encode(nil, &x.savedNotes))
	}
}

// addAll takes small files first, so that it is large ones that find no time or no room.
func (x *noteIndex) addAll(entries []sdk.Entry, until time.Time) {
	slices.SortStableFunc(entries, func(a, b sdk.Entry) int { return cmp.Compare(a.Size, b.Size) })
	x.waiting = 0
	for i, entry := range entries {
		switch {
		case entry.Size <= maxSearchedFile && !x.hasRoom(entry.Size):
			x.noRoom++
		case i > 0 && time.Now().After(until):
			x.waiting++
		default:
			x.add(entry.Path)
		}
	}
}

// hasRoom keeps the last of the index for files of an ordinary note's size.
func (x *noteIndex) hasRoom(size int64) bool {
	const ordinary, reserve = 256 << 10, 24 << 20
	need := worstGrowth * size
	if size > ordinary {
		need += reserve
	}
	return x.words.Bytes()+need <= maxIndex
}

// largestFolder is the deepest folder that holds over half of the indexed bytes, or else the largest in the root.
func (x *noteIndex) largestFolder() string {
	sizes, total := map[string]int64{}, int64(0)
	for _, n := range x.Notes {
		if !n.Skipped {
			total += n.Size
			for folder := path.Dir(n.Path); folder != "."; folder = path.Dir(folder) {
				sizes[folder] += n.Size
			}
			if !strings.Contains(n.Path, "/") {
				sizes["."] += n.Size
			}
		}
	}
	largest := "."
	for folder, size := range sizes {
		if cmp.Or(cmp.Compare(min(size, total/2), min(sizes[largest], total/2)), cmp.Compare(len(folder), len(largest))) > 0 {
			largest = folder
		}
	}
	return largest
}

func (x *noteIndex) forget(stale map[string]indexedNote) {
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
	x.words.Delete(func(id uint64) bool {
		if id>>32 != last {
			last, lastGone = id>>32, gone[id>>32]
		}
		return lastGone
	})
}

func (x *noteIndex) add(name string) {
	chunk, err := notes.Read(name, 0, maxSearchedFile)
	if wit.NotFound.Is(err) {
		return
	}
	x.LastID++
	n := indexedNote{Path: strings.Clone(name), ID: x.LastID, Size: chunk.Entry.Size}
	if chunk.Entry.Settled {
		n.Stamp = chunk.Entry.Stamp
	}
	n.Skipped = err != nil || chunk.Entry.Size > maxSearchedFile || checkText(name, chunk.Bytes) != nil
	if !n.Skipped {
		pathWords := search.Field{Text: strings.TrimSuffix(name, path.Ext(name))}
		text := string(chunk.Bytes)
		n.CROnly = lines.CROnly(text)
		for s := range sections(text) {
			x.words.Add(n.ID<<32|uint64(len(n.Sections)),
				search.Field{Text: s.text}, search.Field{Text: s.heading, Weight: 2}, search.Field{Text: s.title}, pathWords)
			n.Sections = append(n.Sections, s.span())
		}
	}
	x.Notes = append(x.Notes, n)
}
