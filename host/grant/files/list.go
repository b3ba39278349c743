package files

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// List returns a page of a folder. It leaves out whatever the grant cannot
// reach, and does not descend into linked folders.
func (*Session) List(ctx context.Context, g *Grant, request wit.ListRequest) (wit.Listing, error) {
	if err := g.allow(VerbList); err != nil {
		return wit.Listing{}, err
	}
	s, err := g.resolve(request.Target.Path, resolveOptions{})
	if segments, _ := split(request.Target.Path); wit.NotFound.Is(err) && len(segments) == 0 {
		return wit.Listing{}, nil // the root is created by the first write
	} else if err != nil {
		return wit.Listing{}, err
	}
	defer s.close()
	if s.stat != nil && !s.isFolder() {
		return wit.Listing{}, wit.Invalid.Errorf("%q is a file, not a folder", s.path())
	}
	if request.Limit <= 0 || request.Limit > wit.MaxList {
		request.Limit = wit.MaxList
	}
	page := pager{grant: g, request: request, now: time.Now(), listing: wit.Listing{Stamp: 1}}
	err = g.visit(ctx, s, request.Recursive, page.add)
	if err != nil && !errors.Is(err, fs.SkipAll) {
		return wit.Listing{}, explain(s.path(), err)
	}
	if page.listing.Stamp != 0 && page.listing.Stamp == request.Since {
		page.listing.Entries, page.listing.Unchanged = nil, true
	}
	return page.listing, nil
}

var pathSeed = maphash.MakeSeed()

type pager struct {
	grant   *Grant
	request wit.ListRequest
	now     time.Time
	listing wit.Listing
	seen    int64
	bytes   int
}

func (p *pager) add(f found) error {
	regular := is(f.stat, unix.S_IFREG)
	if f.barred || p.request.OnlyReadable && (!regular || !p.grant.allowsExtension(f.name)) {
		return nil
	}
	if !regular && !is(f.stat, unix.S_IFDIR) {
		target, err := p.grant.resolve(f.path, resolveOptions{})
		if err != nil {
			return nil //nolint:nilerr // what is out of reach is not listed
		}
		defer target.close()
		if f.stat = target.stat; f.stat == nil {
			return nil
		}
	}
	if p.seen++; p.seen <= p.request.Offset {
		return nil
	}
	if int64(len(p.listing.Entries)) == p.request.Limit || p.bytes > wit.MaxRead {
		p.listing.More = true
		return fs.SkipAll
	}
	entry := describe(f.path, f.stat, p.now)
	p.listing.Entries = append(p.listing.Entries, entry)
	p.bytes += len(f.path) + 40
	if entry.Settled && p.listing.Stamp != 0 {
		p.listing.Stamp = mix(mix(p.listing.Stamp, entry.Stamp), maphash.String(pathSeed, f.path))
	} else {
		p.listing.Stamp = 0
	}
	return nil
}

// found is an entry met by visit.
type found struct {
	name, path string
	// stat is good until the visitor returns.
	stat   *unix.Stat_t
	barred bool
}

// visit calls see for what a folder holds, in name order. It never enters what is barred.
func (g *Grant) visit(ctx context.Context, s *resolvedPath, recursive bool, see func(found) error) error {
	var descend func(parent int, name, prefix string, folded []string) error
	descend = func(parent int, name, prefix string, folded []string) error {
		dir, err := openFolder(parent, name)
		if err != nil {
			if len(folded) > len(s.segments) {
				return nil // one folder that cannot be opened does not hide the rest
			}
			return err
		}
		defer closeFD(dir)
		names, err := readFolder(dir)
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		folded = append(folded, "")
		stat := new(unix.Stat_t)
		for _, name := range names {
			if unix.Fstatat(dir, name, stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
				continue // it has just been removed
			}
			folded[len(folded)-1] = fold(name)
			f := found{name, prefix + name, stat, g.barred(s.root, folded) != "" || len(folded) > maxDepth}
			if err = see(f); err == nil && recursive && is(stat, unix.S_IFDIR) && !f.barred {
				err = descend(dir, f.name, f.path+"/", folded)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return descend(s.dir, s.name, strings.TrimPrefix(s.path()+"/", "/"), foldPath(s.segments))
}

// readFolder returns an open folder's names, in order.
func readFolder(dir int) (names []string, err error) {
	var buf [8 << 10]byte
	for _, err = unix.Seek(dir, 0, io.SeekStart); err == nil; {
		var n int
		if n, err = unix.ReadDirent(dir, buf[:]); n <= 0 {
			break
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
	if errors.Is(err, unix.ENOENT) {
		return nil, nil // it has just been removed
	}
	slices.Sort(names)
	return names, err
}
