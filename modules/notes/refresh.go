package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rockpool/modules/notes/lines"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

const (
	maxSearchedFile = 16 << 20
	// maxIndex leaves the memory limit room to work. Prose takes under half its size in the index, but
	// data that has no word twice takes up to worstGrowth times its size.
	maxIndex    = 160 << 20
	worstGrowth = 5
)

// refresh indexes what has changed in a file or folder, until the given time, and says what the walk
// left out. Whatever is left waiting is out of the index, so no hit is ever stale.
func (x *noteIndex) refresh(under sdk.Entry, until time.Time) (skips string, err error) {
	if x.place != under.Path {
		x.place, x.listingStamp = under.Path, 0
	}
	tree := wit.Tree{Listing: wit.Listing{Entries: []sdk.Entry{under}}}
	if under.IsFolder {
		list := wit.ListRequest{Recursive: true, OnlyReadable: true, Since: x.listingStamp}
		tree, err = notes.Walk(under.Path, wit.WalkRequest{List: list, Prune: dependencyFolders})
	}
	if !searchedOnRequest(under.Path) {
		tree.Listing.Entries = slices.DeleteFunc(tree.Listing.Entries, func(e sdk.Entry) bool { return hasDotName(e.Path) })
	}
	if err == nil && !tree.Listing.Unchanged {
		x.update(tree.Listing, until)
	}
	return describeSkips(tree, under.Path), err
}

// update makes the index match a listing of the place.
func (x *noteIndex) update(listing wit.Listing, until time.Time) {
	var changed []sdk.Entry
	listed, hadNotes := make(map[string]bool, len(listing.Entries)), false
	for _, entry := range listing.Entries {
		listed[entry.Path] = true
		if n := x.notes[entry.Path]; n == nil || n.Stamp != entry.Stamp {
			changed, hadNotes = append(changed, entry), hadNotes || n != nil
		}
	}
	for path := range x.notes {
		if within(x.place, path) && !listed[path] {
			x.drop(path)
			hadNotes = true
		}
	}
	x.addAll(changed, until)
	x.save()

	x.listingStamp, x.skipped = 0, nil
	if listing.More {
		x.noRoom++
	}
	for _, entry := range listing.Entries {
		if n := x.notes[entry.Path]; n != nil && n.Skipped {
			x.skipped = append(x.skipped, n.Path)
		}
	}
	if x.waiting > 0 {
		return
	}
	x.listingStamp = listing.Stamp
	// An index that is being built anew, a folder at a time, will want the other folders' vectors again.
	if x.place == "" || hadNotes {
		x.meaning.Prune(x.words)
	}
}

// addAll takes small files first, so that it is large ones that find no time or no room.
// It saves after 1, 2, 4 and so on seconds, so that even a call that is killed gets further.
func (x *noteIndex) addAll(entries []sdk.Entry, until time.Time) {
	slices.SortStableFunc(entries, func(a, b sdk.Entry) int { return cmp.Compare(a.Size, b.Size) })
	x.waiting, x.noRoom = 0, 0
	start, saveAfter := time.Now(), time.Second
	for i, entry := range entries {
		sdk.Progress("Indexing notes", i, len(entries))
		now := time.Now()
		if now.Sub(start) > saveAfter {
			x.save()
			saveAfter = 2 * time.Since(start)
		}
		switch {
		case entry.Size <= maxSearchedFile && !x.hasRoom(entry):
			x.noRoom++
			x.drop(entry.Path)
		case i > 0 && now.After(until):
			x.waiting++
			x.drop(entry.Path)
		default:
			x.add(entry.Path)
		}
	}
}

// hasRoom keeps the last of the index for files of an ordinary note's size.
func (x *noteIndex) hasRoom(entry sdk.Entry) bool {
	const ordinary, reserve = 256 << 10, 24 << 20
	growth := entry.Size
	if n := x.notes[entry.Path]; n != nil && !n.Skipped {
		growth = max(0, growth-n.Size)
	}
	need := worstGrowth * growth
	if growth > ordinary {
		need += reserve
	}
	if x.words.Bytes()+need > maxIndex {
		x.deleteGone()
	}
	return x.words.Bytes()+need <= maxIndex
}

func (x *noteIndex) add(name string) {
	chunk, err := notes.Read(name, 0, maxSearchedFile)
	if wit.NotFound.Is(err) {
		x.drop(name)
		return
	}
	n := &indexedNote{Path: strings.Clone(name), Size: chunk.Entry.Size}
	if chunk.Entry.Settled {
		n.Stamp = chunk.Entry.Stamp
	}
	n.Skipped = err != nil || chunk.Entry.Size > maxSearchedFile || checkText(name, chunk.Bytes) != nil
	if !n.Skipped {
		n.CROnly = lines.CROnly(string(chunk.Bytes))
		var old []notePart
		if before := x.notes[name]; before != nil && before.CROnly == n.CROnly {
			old = before.Parts
		}
		n.Parts = x.indexParts(n, chunk.Bytes, old)
	}
	x.put(n)
}
