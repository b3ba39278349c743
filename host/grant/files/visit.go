package files

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// Most of a visit is the kernel's describing of each entry, so that runs ahead of the visitor, on all processors.
// On two, a search of "All of 100000 notes" takes 134 ms so, and 223 ms on one.
const (
	foldersAhead = 4
	// A folder's entries are described a batch at a time, so that a page of a large one does not pay for the rest.
	entriesInBatch, entriesForOneProcessor = 2048, 256
)

// found is an entry met by visit.
type found struct {
	name, path string
	// dir holds the entry. It is open until the visitor returns.
	dir  int
	stat *unix.Stat_t
	// barred entries are out of the grant's reach.
	barred bool
}

// visitor says what visit does. Its functions are called one at a time.
type visitor struct {
	recursive bool
	// prune names the folders that are seen and not entered.
	prune []string
	// after, if set, is the path below the start up to which an earlier visit has seen everything.
	after []string
	see   func(found) error
	// skip is told of each folder in reach that a recursive visit does not enter.
	skip func(path string, why wit.SkipReason) error
}

// visit goes through what a folder holds, in name order. It never enters what is barred.
func (g *Grant) visit(ctx context.Context, start *resolvedPath, v visitor) error {
	v.prune = foldPath(v.prune)
	top := &visitedFolder{
		visitor: v, grant: g, root: start.root,
		parent: start.dir, name: start.name, path: start.path(), folded: foldPath(start.segments), at: start.location,
	}
	if top.open(); top.err != nil {
		return top.err
	}
	defer top.close()
	return top.visit(ctx)
}

// A visitedFolder is a folder that a visit enters. Its visitor's after is relative to it.
type visitedFolder struct {
	visitor
	grant      *Grant
	root       *rootInfo
	parent     int
	name, path string
	folded     []string
	at         location

	opened sync.Once
	dir    int
	err    error
	// batch has the entries to visit next, and rest names those after it.
	batch []describedEntry
	rest  folderNames
}

// A describedEntry is an entry, and what the visit does with it.
type describedEntry struct {
	found
	seen    bool // or is not there to be seen
	skipped wit.SkipReason
	inside  *visitedFolder
}

// open opens the folder and describes its first batch, or waits until another goroutine has.
func (f *visitedFolder) open() {
	f.opened.Do(func() {
		if f.dir, f.err = openFolder(f.parent, f.name); f.err != nil {
			return
		}
		known := false
		if len(f.after) > 0 { // only a later page trusts memory
			f.rest, known = f.grant.names.get(f.dir)
		}
		if !known || len(f.rest.added) > 0 {
			if f.rest, f.err = f.grant.names.read(f.dir); f.err != nil {
				closeFD(f.dir)
				return
			}
		}
		if len(f.after) > 0 {
			first, _ := slices.BinarySearch(f.rest.names, f.after[0])
			f.rest.names, f.rest.folded = f.rest.names[first:], f.rest.folded[first:]
		}
		f.describeBatch()
	})
}

// close also keeps a folder from being opened, if it has not been yet.
func (f *visitedFolder) close() {
	if f.opened.Do(func() { f.err = unix.EBADF }); f.err == nil {
		closeFD(f.dir)
		f.err, f.batch, f.rest = unix.EBADF, nil, folderNames{}
	}
}

func (f *visitedFolder) describeBatch() {
	f.batch = make([]describedEntry, min(len(f.rest.names), entriesInBatch))
	var others sync.WaitGroup
	for from := entriesForOneProcessor; from < len(f.batch); from += entriesForOneProcessor {
		others.Go(func() { f.describeFrom(from) })
	}
	f.describeFrom(0)
	others.Wait()
	f.rest.names, f.rest.folded = f.rest.names[len(f.batch):], f.rest.folded[len(f.batch):]
}

func (f *visitedFolder) describeFrom(from int) {
	prefix, folded := strings.TrimPrefix(f.path+"/", "/"), append(slices.Clip(f.folded), "")
	stats := make([]unix.Stat_t, min(len(f.batch)-from, entriesForOneProcessor))
	for i := range stats {
		e, stat, name, foldedName := &f.batch[from+i], &stats[i], f.rest.names[from+i], f.rest.folded[from+i]
		folded[len(folded)-1] = foldedName
		e.found = found{name, prefix + name, f.dir, stat, f.grant.barredName(f.root, folded) != ""}
		if err := unix.Fstatat(f.dir, name, stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
			if e.seen = true; !errors.Is(err, unix.ENOENT) && !e.barred {
				e.skipped = wit.Unreadable
			}
			continue
		}
		at := f.root.protected.child(f.at, foldedName, stat)
		e.barred, e.seen = e.barred || f.root.protected.covers(at) != "", len(f.after) > 0 && name == f.after[0]
		switch {
		case !f.recursive || e.barred || !is(stat, unix.S_IFDIR):
		case slices.Contains(f.prune, foldedName):
			e.skipped = wit.Pruned
		case isInCloud(stat): // entering it would download it
			e.skipped = wit.NotDownloaded
		case len(folded) >= maxDepth:
			e.skipped = wit.TooDeep
		default:
			e.inside = &visitedFolder{visitor: f.visitor, grant: f.grant, root: f.root, parent: f.dir, name: name, path: e.path, folded: slices.Clone(folded), at: at}
			if e.inside.after = nil; e.seen {
				e.inside.after = f.after[1:]
			}
		}
	}
}

func (f *visitedFolder) visit(ctx context.Context) error {
	for ; len(f.batch) > 0 && ctx.Err() == nil; f.describeBatch() {
		if err := f.visitBatch(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *visitedFolder) visitBatch(ctx context.Context) (err error) {
	var toEnter []*visitedFolder
	for i := range f.batch {
		if inside := f.batch[i].inside; inside != nil {
			toEnter = append(toEnter, inside)
			defer inside.close() // if the visit ends early
		}
	}
	for _, inside := range toEnter[:min(len(toEnter), foldersAhead)] {
		go inside.open()
	}
	for i := 0; i < len(f.batch) && err == nil; i++ {
		e := &f.batch[i]
		if !e.seen {
			err = f.see(e.found)
		}
		if err == nil && e.skipped != "" {
			err = f.skip(e.path, e.skipped)
		} else if err == nil && e.inside != nil {
			if len(toEnter) > foldersAhead {
				go toEnter[foldersAhead].open()
			}
			toEnter, err = toEnter[1:], e.inside.enter(ctx)
		}
	}
	return err
}

// enter visits a folder below the start. One that cannot be read does not hide the rest.
func (f *visitedFolder) enter(ctx context.Context) error {
	defer f.close()
	switch f.open(); {
	case f.err == nil:
		return f.visit(ctx)
	case isExhausted(f.err):
		return f.err
	case errors.Is(f.err, unix.ENOENT): // it has just been removed
		return nil
	case errors.Is(f.err, unix.EDEADLK):
		return f.skip(f.path, wit.NotDownloaded)
	}
	return f.skip(f.path, wit.Unreadable)
}
