package files

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

const (
	maxLocks       = 16
	outOfOrderWait = 2 * time.Second
)

// Session is one call's use of its grants. Its methods are the contract's file functions.
//
// Writers exclude each other with flock on the folder that holds the file. That
// needs no lock file, holds across processes and overlapping grants, and ends
// with the process however it dies.
type Session struct {
	held map[identity]int
	// madeFolders is set by a Lock that had to make its file's folder.
	madeFolders bool
}

// Close releases the session's locks.
func (c *Session) Close() error {
	for _, fd := range c.held {
		closeFD(fd)
	}
	c.held = nil
	return nil
}

// Lock keeps other writers away from a file until Close.
func (c *Session) Lock(ctx context.Context, g *Grant, place wit.Place) (none wit.None, err error) {
	if err := g.allow(VerbReplace, VerbAppend); err != nil {
		return none, err
	}
	if len(c.held) >= maxLocks {
		return none, wit.TooLarge.Errorf("a call may hold at most %d locks", maxLocks)
	}
	p, err := c.resolveLocked(ctx, g, place.Target.Path, resolveOptions{file: true})
	if c.madeFolders = place.Parents && wit.NotFound.Is(err); c.madeFolders {
		p, err = c.resolveLocked(ctx, g, place.Target.Path, resolveOptions{file: true, create: true, parents: true})
	}
	if err != nil {
		return none, err
	}
	id := identify(statOf(p.dir))
	if _, ok := c.held[id]; ok {
		p.close()
		return none, nil
	}
	if c.held == nil {
		c.held = map[identity]int{}
	}
	c.held[id] = p.dir
	return none, nil
}

// resolveLocked is resolve for a writer. Closing the path unlocks it.
func (c *Session) resolveLocked(ctx context.Context, g *Grant, path string, options resolveOptions) (*resolvedPath, error) {
	p, err := g.resolve(path, options)
	if err != nil {
		return nil, err
	}
	if err = c.lock(ctx, p.dir); err == nil {
		err = g.lookAgain(p, options)
	}
	if err != nil {
		p.close()
		return nil, explain(p.path(), err)
	}
	return p, nil
}

// lookAgain sees what the previous holder of the lock left.
func (g *Grant) lookAgain(p *resolvedPath, options resolveOptions) error {
	if err := p.look(); err != nil {
		return err
	}
	return g.checkKind(p, p.path(), options)
}

// lock locks folders until their descriptors are closed. Calls cannot deadlock, since they
// wait long only for a folder that comes after all that they hold, in an order that every process agrees on.
func (c *Session) lock(ctx context.Context, dirs ...int) error {
	byIdentity := map[identity]int{}
	for _, dir := range dirs {
		byIdentity[identify(statOf(dir))] = dir
	}
	for _, id := range slices.SortedFunc(maps.Keys(byIdentity), identity.compare) {
		if _, held := c.held[id]; held {
			continue
		}
		wait := ctx
		if slices.ContainsFunc(slices.Collect(maps.Keys(c.held)), func(held identity) bool { return held.compare(id) > 0 }) {
			var cancel context.CancelFunc
			wait, cancel = context.WithTimeoutCause(ctx, outOfOrderWait, wit.Changed.Errorf("another call is busy in that folder; try again"))
			defer cancel()
		}
		if err := lockFolder(wait, byIdentity[id]); err != nil {
			return err
		}
	}
	return nil
}

func lockFolder(ctx context.Context, dir int) error {
	if err := unix.Flock(dir, unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
		return err
	}
	// The wait cannot be interrupted, so it runs on a duplicate. The lock belongs
	// to both; if the caller has gone by then, closing the duplicate frees it.
	duplicate, err := unix.FcntlInt(uintptr(dir), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	locked := make(chan error, 1)
	go func() {
		err := unix.Flock(duplicate, unix.LOCK_EX)
		for errors.Is(err, unix.EINTR) {
			err = unix.Flock(duplicate, unix.LOCK_EX)
		}
		closeFD(duplicate)
		locked <- err
	}()
	select {
	case err := <-locked:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
