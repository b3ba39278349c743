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
	see   func(found) error
	// skip is told of each folder in reach that a recursive visit does not enter.
	skip func(path string, why wit.SkipReason) error
}

// visit goes through what a folder holds, in name order. It never enters what is barred.
func (g *Grant) visit(ctx context.Context, start *resolvedPath, v visitor) error {
	prune := foldPath(v.prune)
	var descend func(parent int, name, path string, folded []string, at location) error
	descend = func(parent int, name, path string, folded []string, at location) error {
		dir, err := openFolder(parent, name)
		var names []string
		if err == nil {
			defer closeFD(dir)
			names, err = readFolder(dir)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && (len(folded) == len(start.segments) || isExhausted(err)):
			return err
		case errors.Is(err, unix.ENOENT): // it has just been removed
			return nil
		case err != nil: // one folder does not hide the rest
			return v.skip(path, wit.Unreadable)
		}
		prefix, stat := strings.TrimPrefix(path+"/", "/"), new(unix.Stat_t)
		folded = append(folded, "")
		for _, name := range names {
			foldedName := fold(name)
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
			switch err = v.see(f); {
			case err != nil || !v.recursive || f.barred || !is(stat, unix.S_IFDIR):
			case slices.Contains(prune, foldedName):
				err = v.skip(f.path, wit.Pruned)
			case len(folded) >= maxDepth:
				err = v.skip(f.path, wit.TooDeep)
			default:
				err = descend(dir, name, f.path, folded, child)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return descend(start.dir, start.name, start.path(), foldPath(start.segments), start.location)
}
