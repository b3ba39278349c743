package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// writeArchive packs dir under "package/", as npm does. It records no owner, time or umask, so
// the same files always give the same bytes.
func writeArchive(path, dir string) error {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		header := &tar.Header{Name: "package/" + name, Size: int64(len(content)), Mode: 0o644, ModTime: time.Unix(0, 0)}
		if entry.Name() == "rockpool" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	if err := errors.Join(err, archive.Close(), zipper.Close()); err != nil {
		return err
	}
	return writeFile(path, packed.Bytes())
}
