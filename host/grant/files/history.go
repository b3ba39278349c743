package files

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/text/unicode/norm"

	"rockpool/wit"
)

// The versions of a/b.md are the files .trash/rockpool/a/b.md/<id>.<reason>.
// An id is a UTC time, so names sort by age.
const (
	trashName      = ".trash"
	idLayout       = "20060102-150405.000000"
	replacedSuffix = "." + string(wit.Replaced)
	trashedSuffix  = "." + string(wit.Trashed)
)

// history is the open folder of one path's versions.
type history struct {
	dir int
	// names are oldest first.
	names []string
}

// historyFiles makes histories, which are private whatever the grant's own files are.
var historyFiles = &Grant{access: AccessPrivate}

// openHistory follows no link, so that versions cannot be led out of the root.
func openHistory(root *rootInfo, segments []string, create bool) (*history, error) {
	dir, err := unix.Open(root.real, folderFlags, 0)
	for i, name := range slices.Concat([]string{trashName, "rockpool"}, segments) {
		if err != nil {
			break
		}
		parent := dir
		name = norm.NFC.String(name)
		if dir, err = openFolder(parent, name); errors.Is(err, unix.ENOENT) && create {
			dir, err = historyFiles.makeFolder(parent, name)
		}
		if i == 1 && create && err == nil {
			hideFromGit(dir)
		}
		closeFD(parent)
	}
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		return nil, wit.Failed.Errorf("old versions cannot be kept, because %s or a folder in it is a link or a file; move that away", trashName)
	} else if err != nil {
		return nil, err
	}
	names, err := readFolder(dir)
	if err != nil {
		closeFD(dir)
		return nil, err
	}
	h := &history{dir: dir}
	for _, name := range names {
		if _, ok := parseVersion(name); ok && is(statAt(dir, name), unix.S_IFREG) {
			h.names = append(h.names, name)
		}
	}
	return h, nil
}

func (h *history) close() { closeFD(h.dir) }

func hideFromGit(dir int) {
	if stat := statAt(dir, ".gitignore"); stat != nil && stat.Size > 0 {
		return
	}
	if fd, err := unix.Openat(dir, ".gitignore", unix.O_WRONLY|unix.O_CREAT|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0o600); err == nil {
		_, _ = unix.Write(fd, []byte("*\n")) // tried again at each write
		closeFD(fd)
	}
}

func parseVersion(name string) (wit.Version, bool) {
	if !strings.HasSuffix(name, replacedSuffix) && !strings.HasSuffix(name, trashedSuffix) {
		return wit.Version{}, false
	}
	dot := strings.LastIndexByte(name, '.')
	saved, err := time.Parse(idLayout, name[:dot])
	return wit.Version{ID: name[:dot], Reason: wit.Reason(name[dot+1:]), SavedMs: saved.UnixMilli()}, err == nil
}

// nextID is later than every other, even if the clock was set back.
func (h *history) nextID() string {
	now := time.Now().UTC()
	if len(h.names) > 0 {
		newest, _ := parseVersion(h.names[len(h.names)-1])
		if last, _ := time.Parse(idLayout, newest.ID); now.Sub(last) < time.Microsecond {
			now = last.Add(time.Microsecond)
		}
	}
	return now.Format(idLayout)
}

// retire saves the path's file as a version, then runs commit, which takes the
// file away. Running prepare in between lets one journal flush serve both.
func (g *Grant) retire(p *resolvedPath, suffix string, prepare, commit func() error) (wit.Version, error) {
	h, err := openHistory(p.root, p.segments, true)
	if err != nil {
		return wit.Version{}, err
	}
	defer h.close()
	name := h.nextID() + suffix
	// A file with another name could still be changed through that one.
	err = h.add(p, name, p.stat.Nlink == 1)
	for _, step := range []func() error{prepare, func() error { return g.sync(h.dir) }, commit} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		_ = unix.Unlinkat(h.dir, name, 0)
		return wit.Version{}, err
	}
	if suffix == replacedSuffix {
		h.prune(g.history - 1)
	}
	version, _ := parseVersion(name)
	version.Size = p.stat.Size
	return version, nil
}

// add puts a file on the history: by a hard link if it may and the drive can, else as a copy.
func (h *history) add(from *resolvedPath, name string, mayLink bool) error {
	if mayLink && unix.Linkat(from.dir, from.name, h.dir, name, 0) == nil {
		return nil
	}
	source := *from
	return historyFiles.copyFile(&source, &resolvedPath{dir: h.dir, name: name})
}

func (g *Grant) copyFile(from, to *resolvedPath) error {
	source, err := from.open(unix.O_RDONLY)
	if err != nil {
		return err
	}
	defer source.Close()
	return g.replace(to, replaceOptions{keepOld: true, like: from.stat}, func(file *os.File) error {
		_, err := io.Copy(file, source)
		return err
	})
}

// prune drops the oldest replaced versions. Trashed files are kept for ever.
func (h *history) prune(keep int) {
	for _, name := range slices.Backward(h.names) {
		if !strings.HasSuffix(name, replacedSuffix) {
			continue
		}
		if keep--; keep < 0 {
			_ = unix.Unlinkat(h.dir, name, 0) // the next write tries again
		}
	}
}

// carryHistory offers a file's versions under its new path too. They also stay
// under the old one, so that moving back and forth loses none.
func carryHistory(root *rootInfo, from, to []string) error {
	old, err := openHistory(root, from, false)
	if errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return err
	}
	defer old.close()
	h, err := openHistory(root, to, true)
	if err != nil {
		return err
	}
	defer h.close()
	for _, name := range slices.Backward(old.names) {
		if strings.HasSuffix(name, trashedSuffix) {
			break // the rest are of an earlier file with the same path
		}
		if !slices.Contains(h.names, name) {
			err = errors.Join(err, h.add(&resolvedPath{dir: old.dir, name: name}, name, true))
		}
	}
	return err
}
