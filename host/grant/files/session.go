package files

import (
	"context"
	"errors"

	"golang.org/x/sys/unix"

	"rockpool/wit"
)

const maxLocks = 16

// Session is one call's use of its grants. Its methods are the contract's file functions.
//
// Writers exclude each other with flock on the folder that holds the file. That
// needs no lock file, holds across processes and overlapping grants, and ends
// with the process however it dies.
type Session struct {
	held map[identity]int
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
	s, err := c.resolveLocked(ctx, g, place.Target.Path, reach{file: true, create: place.Parents, parents: place.Parents})
	if err != nil {
		return none, err
	}
	id, _ := identifyFolder(s.dir)
	if _, ok := c.held[id]; ok {
		s.close()
		return none, nil
	}
	if c.held == nil {
		c.held = map[identity]int{}
	}
	c.held[id] = s.dir
	return none, nil
}

// resolveLocked is resolve for a writer. Closing the spot unlocks it.
func (c *Session) resolveLocked(ctx context.Context, g *Grant, path string, how reach) (*spot, error) {
	s, err := g.resolve(path, how)
	if err != nil {
		return nil, err
	}
	if err = c.lock(ctx, s.dir); err == nil {
		err = g.lookAgain(s, how)
	}
	if err != nil {
		s.close()
		return nil, explain(s.path(), err)
	}
	return s, nil
}

// lookAgain sees what the previous holder of the lock left.
func (g *Grant) lookAgain(s *spot, how reach) error {
	if err := s.look(); err != nil {
		return err
	}
	return g.checkKind(s, s.path(), how)
}

func (c *Session) lock(ctx context.Context, dir int) error {
	if len(c.held) > 0 {
		id, err := identifyFolder(dir)
		if _, ok := c.held[id]; ok || err != nil {
			return err
		}
	}
	if err := unix.Flock(dir, unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
		return err
	}
	// The wait cannot be interrupted, so it runs on a duplicate. The lock belongs
	// to both; if the caller has gone by then, closing the duplicate frees it.
	twin, err := unix.FcntlInt(uintptr(dir), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	locked := make(chan error, 1)
	go func() {
		err := unix.Flock(twin, unix.LOCK_EX)
		for errors.Is(err, unix.EINTR) {
			err = unix.Flock(twin, unix.LOCK_EX)
		}
		closeFD(twin)
		locked <- err
	}()
	select {
	case err := <-locked:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func identifyFolder(dir int) (identity, error) {
	var stat unix.Stat_t
	err := unix.Fstat(dir, &stat)
	return identify(&stat), err
}
