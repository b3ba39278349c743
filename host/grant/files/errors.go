package files

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sys/unix"

	"rockpool/host/grant/files/versionlog"
	"rockpool/wit"
)

// explain turns a system error into a fault that names no host path.
func explain(path string, err error) error {
	if _, isFault := errors.AsType[*wit.Fault](err); isFault || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return wit.Timeout.Errorf("the call ended while waiting for %q", path)
	}
	if path == "" {
		path = "."
	}
	if errors.Is(err, versionlog.ErrDamaged) {
		return wit.Failed.Errorf("%q: %s", path, err)
	}
	errno, _ := errors.AsType[unix.Errno](err)
	switch errno {
	case 0:
		return wit.Changed.Errorf("%q changed while it was in use; try again", path)
	case unix.ENOENT:
		return missing(path)
	case unix.EEXIST:
		return exists(path)
	case unix.ELOOP, unix.ENOTDIR:
		return wit.Denied.Errorf("%q was swapped for a link or another kind of file while it was in use", path)
	case unix.ENOSPC, unix.EDQUOT:
		return wit.Failed.Errorf("cannot write %q: the disk is full; free some space and try again", path)
	case unix.EMFILE, unix.ENFILE:
		return wit.Failed.Errorf("%q could not be opened: there are too many open files; try again, or raise the limit (ulimit -n)", path)
	case unix.EROFS:
		return wit.Failed.Errorf("cannot write %q: the folder is on a read-only file system", path)
	case unix.EDEADLK:
		return wit.Failed.Errorf("%q is kept in the cloud and not downloaded; in Finder, choose Keep Downloaded for its folder", path)
	case unix.EPERM:
		return wit.Failed.Errorf("permission denied for %q: it is locked, or the system protects it; on macOS, allow the program that runs "+
			"Rockpool in System Settings > Privacy & Security > Files and Folders, or Full Disk Access", path)
	case unix.EACCES:
		return wit.Failed.Errorf("permission denied for %q: the file or its folder is read-only, or another user's", path)
	case unix.ENAMETOOLONG:
		return wit.TooLarge.Errorf("a name in %.300q is longer than the file system allows (usually 255 bytes)", path)
	default:
		return wit.Failed.Errorf("%q: %s", path, errno.Error())
	}
}

// isExhausted knows the errors that say nothing about a file, and would befall any other too.
func isExhausted(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

func (g *Grant) howToChange() string {
	if g.kind == KindTypedFolder {
		return "type another path"
	}
	return strings.TrimSpace("change the setting " + g.pathSetting)
}

func outOfReach(path, why string) error {
	return wit.Denied.Errorf("%q is out of reach: it leads to %s", path, why)
}

func missing(path string) error { return wit.NotFound.Errorf("%q does not exist", path) }
func exists(path string) error  { return wit.Exists.Errorf("%q already exists", path) }

func changed(path string) error {
	return wit.Changed.Errorf("%q was changed by someone else meanwhile, and nothing was written; try again", path)
}

func notRegular(path string) error {
	return wit.Denied.Errorf("%q is not a regular file or folder", path)
}
