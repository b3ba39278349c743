package files

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/host/grant/files/versionlog"
	"rockpool/wit"
)

// Trash takes a file away, as a version that is never pruned.
func (c *Session) Trash(ctx context.Context, g *Grant, target wit.Target) (wit.Version, error) {
	p, err := c.resolveLocked(ctx, g, target.Path, resolveOptions{file: true})
	if err != nil {
		return wit.Version{}, err
	}
	defer p.close()
	if err := checkMovable(p, target.Path); err != nil {
		return wit.Version{}, err
	}
	name, err := g.trash(ctx, p)
	return plainVersion(name, p.stat).describe(), explain(p.path(), err)
}

func (g *Grant) trash(ctx context.Context, p *resolvedPath) (name string, err error) {
	h, err := lockHistory(ctx, p.root, p.segments, true)
	if err != nil {
		return "", err
	}
	defer h.close()
	log, err := h.lastLog()
	if err != nil {
		return "", err
	}
	name = idOf(h.nextTime(log)) + trashedSuffix
	// A file with another name could still be changed through that one, so it is copied.
	if p.stat.Nlink > 1 || renameNew(p.dir, p.name, h.dir, name) != nil {
		if err = historyFiles.copyFile(p, h.file(name)); err != nil {
			return "", err
		}
		if err = changed(p.path()); sameContent(p.stat, statAt(p.dir, p.name)) {
			err = unix.Unlinkat(p.dir, p.name, 0)
		}
		if err != nil {
			_ = unix.Unlinkat(h.dir, name, 0)
			return "", err
		}
	}
	return name, errors.Join(g.sync(h.dir), g.sync(p.dir))
}

// Trashed lists the trashed files at or below a folder, newest first.
func (*Session) Trashed(ctx context.Context, g *Grant, target wit.Target) (trashed []wit.TrashedFile, err error) {
	err = g.readHistory(ctx, target.Path, resolveOptions{}, func(p *resolvedPath, top *history) error {
		return eachHistory(ctx, top.dir, p.segments, func(segments []string, h *history) error {
			path := strings.Join(segments, "/")
			for _, name := range h.names {
				if stat := statAt(h.dir, name); stat != nil && strings.HasSuffix(name, trashedSuffix) && g.allowsExtension(path) && g.barredPath(p.root, segments) == "" {
					trashed = append(trashed, wit.TrashedFile{Path: path, Version: plainVersion(name, stat).describe()})
				}
			}
			return nil
		})
	})
	slices.SortStableFunc(trashed, func(a, b wit.TrashedFile) int { return cmp.Compare(b.Version.ID, a.Version.ID) })
	return trashed[:min(len(trashed), wit.MaxList)], err
}

// Versions lists the earlier texts of a path, newest first and each once.
func (*Session) Versions(ctx context.Context, g *Grant, target wit.Target) (listed []wit.Version, err error) {
	err = g.readHistory(ctx, target.Path, resolveOptions{file: true}, func(p *resolvedPath, h *history) error {
		versions, err := h.versions()
		// A log ends with the text that Rockpool left, which is no earlier one if the file still has it or was trashed with it.
		successor, seen := p, map[string]bool{}
		for _, v := range slices.Backward(versions) {
			if !v.inLog() {
				successor = h.file(v.name)
				listed = append(listed, v.describe())
				continue
			}
			if !seen[v.Sum] && !successor.holds(v.Version) {
				listed, seen[v.Sum] = append(listed, v.describe()), true
			}
			successor = &resolvedPath{}
		}
		return err
	})
	return listed[:min(len(listed), wit.MaxList)], err
}

func (p *resolvedPath) holds(v versionlog.Version) bool {
	if p.stat == nil || p.stat.Size != v.Size {
		return false
	}
	text, err := p.readAll()
	return err == nil && versionlog.Sum(text) == v.Sum
}

// ReadVersion returns the text of a version.
func (*Session) ReadVersion(ctx context.Context, g *Grant, request wit.RestoreRequest) (text []byte, err error) {
	err = g.withVersion(ctx, request, func(h *history, v version) (err error) {
		if v.Size > wit.MaxRead {
			return wit.TooLarge.Errorf("one read is limited to %d MiB", wit.MaxRead>>20)
		}
		text, err = h.text(v)
		return err
	})
	return text, err
}

// Restore puts a version back, and saves what it replaces.
func (c *Session) Restore(ctx context.Context, g *Grant, request wit.RestoreRequest) (entry wit.Entry, err error) {
	err = g.withVersion(ctx, request, func(h *history, v version) error {
		// The version is taken in hand first, since saving another may evict it.
		var text []byte
		var plain *os.File
		var err error
		if v.inLog() {
			text, err = h.text(v)
		} else if plain, err = h.file(v.name).open(unix.O_RDONLY); err == nil {
			defer plain.Close()
		}
		if err != nil {
			return err
		}
		p, err := c.resolveLocked(ctx, g, request.Target.Path, resolveOptions{file: true, parents: g.allow(VerbMkdir) == nil})
		if err != nil {
			return err
		}
		defer p.close()
		if err := g.checkWrite(p, 0); err != nil {
			return err
		}
		err = g.withHistory(ctx, p, func() error {
			if plain != nil {
				return g.copyOpened(plain, p)
			}
			return g.replaceWith(p, &attributes{mode: uint32(v.Mode), uid: -1, gid: -1}, wit.Piece{Bytes: text})
		})
		if err == nil {
			entry = describe(p.path(), p.stat, time.Now())
		}
		return err
	})
	return entry, err
}

func (g *Grant) withVersion(ctx context.Context, request wit.RestoreRequest, use func(*history, version) error) error {
	found := false
	err := g.readHistory(ctx, request.Target.Path, resolveOptions{file: true}, func(_ *resolvedPath, h *history) error {
		versions, err := h.versions()
		at := slices.IndexFunc(versions, func(v version) bool { return v.describe().ID == request.ID })
		if found = at >= 0; found {
			return use(h, versions[at])
		}
		return err
	})
	if err == nil && !found {
		return wit.NotFound.Errorf("%q has no saved version %.40q", request.Target.Path, request.ID)
	}
	return err
}

// readHistory calls use with a path's history, if it has one. That outlives the file and its folder.
func (g *Grant) readHistory(ctx context.Context, path string, options resolveOptions, use func(*resolvedPath, *history) error) error {
	if g.history == 0 && g.allow(VerbTrash) != nil {
		return wit.Denied.Errorf("this grant keeps no history")
	}
	typed, _ := split(path)
	p, err := g.resolve(path, options)
	if wit.NotFound.Is(err) {
		if p, err = g.resolve("", resolveOptions{}); err == nil {
			p.segments, p.stat = typed, nil
		}
	}
	if wit.NotFound.Is(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer p.close()
	var h *history
	if p.lookAlike { // the name as typed may be that of a trashed file
		h, _ = openHistory(p.root, typed, false)
	}
	if h == nil {
		h, err = openHistory(p.root, p.segments, false)
	}
	if errors.Is(err, unix.ENOENT) {
		return nil
	} else if err == nil {
		defer h.close()
		if err = g.hideExcluded(ctx, p.root, h); err == nil {
			err = use(p, h)
		}
	}
	return explain(path, err)
}
