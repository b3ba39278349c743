// Package atomicfile writes Rockpool's own files so that no reader, and no crash, sees half of one.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file, and returns once that is on disk.
func Write(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.OpenFile(path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}

// Rename renames a file inside one folder, and returns once that is on disk.
func Rename(from, to string) error {
	dir, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return dir.Sync()
}
