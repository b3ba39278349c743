package files

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// found is an entry met by visit.
type found struct {
	name, path string
	// dir holds the entry. It and stat are good until the visitor returns.
	dir  int
	stat *unix.Stat_t
	// barred entries are out of the grant's reach.
	barred bool
}

// visitor says what visit does.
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
	prune := foldPath(v.prune)
	var descend func(parent int, name, path string, folded, after []string, at location) error
	descend = func(parent int, name, path string, folded, after []string, at location) error {
		dir, err := openFolder(parent, name)
		var folder folderNames
		if err == nil {
			defer closeFD(dir)
			var known bool
			if folder, known = g.names.get(dir); !known || len(after) == 0 || len(folder.added) > 0 { // only a later page trusts memory
				folder, err = g.names.read(dir)
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && (len(folded) == len(start.segments) || isExhausted(err)):
			return err
		case errors.Is(err, unix.ENOENT): // it has just been removed
			return nil
		case errors.Is(err, unix.EDEADLK):
			return v.skip(path, wit.NotDownloaded)
		case err != nil: // one folder does not hide the rest
			return v.skip(path, wit.Unreadable)
		}
		prefix, stat := strings.TrimPrefix(path+"/", "/"), new(unix.Stat_t)
		folded = append(folded, "")
		first, resumes := 0, false
		if len(after) > 0 {
			first, resumes = slices.BinarySearch(folder.names, after[0])
		}
		for i := first; i < len(folder.names); i++ {
			name, foldedName := folder.names[i], folder.folded[i]
			folded[len(folded)-1] = foldedName
			f := found{name, prefix + name, dir, stat, g.barredName(start.root, folded) != ""}
			if err := unix.Fstatat(dir, name, stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
				if !errors.Is(err, unix.ENOENT) && !f.barred {
					if err := v.skip(f.path, wit.Unreadable); err != nil {
						return err
					}
				}
				continue
			}
			child := start.root.protected.child(at, foldedName, stat)
			f.barred = f.barred || start.root.protected.covers(child) != ""
			var afterInside []string
			if resumes && i == first {
				afterInside = after[1:]
			} else {
				err = v.see(f)
			}
			switch {
			case err != nil || !v.recursive || f.barred || !is(stat, unix.S_IFDIR):
			case slices.Contains(prune, foldedName):
				err = v.skip(f.path, wit.Pruned)
			case isInCloud(stat): // entering it would download it
				err = v.skip(f.path, wit.NotDownloaded)
			case len(folded) >= maxDepth:
				err = v.skip(f.path, wit.TooDeep)
			default:
				err = descend(dir, name, f.path, folded, afterInside, child)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return descend(start.dir, start.name, start.path(), foldPath(start.segments), v.after, start.location)
}
