package files

import (
	"context"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

// maxOwnEntries limits the files and folders of a cache or data grant.
const maxOwnEntries = 4096

// hasQuota is true of the grants whose size limit is for all their files together.
func (g *Grant) hasQuota() bool { return ownVerbs[g.kind] != nil }

// checkQuota refuses to leave a file of this size, or a folder, at a path. A change that takes no more room always passes.
func (g *Grant) checkQuota(p *resolvedPath, size int64) error {
	if !g.hasQuota() || p.stat != nil && size <= p.stat.Size {
		return nil
	}
	root, err := g.resolve("", resolveOptions{})
	if err != nil {
		return err
	}
	defer root.close()
	entries, path := 1, p.path()
	err = g.visit(context.Background(), root, visitor{
		recursive: true,
		skip:      func(string, wit.SkipReason) error { return nil },
		see: func(f found) error {
			if f.path != path && !f.barred {
				if entries++; is(f.stat, unix.S_IFREG) {
					size += f.stat.Size
				}
			}
			return nil
		},
	})
	if size > g.maxBytes || entries > maxOwnEntries {
		return wit.TooLarge.Errorf("the %s would be over its quota of %d MiB or %d files", g.kind, g.maxBytes>>20, maxOwnEntries)
	}
	return err
}
