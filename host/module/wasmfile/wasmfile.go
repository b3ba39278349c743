// Package wasmfile reads and stamps .wasm files without compiling or running them.
package wasmfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	// MaxSize is the largest module.
	MaxSize = 64 << 20

	header          = "\x00asm\x01\x00\x00\x00"
	manifestSection = "rockpool.manifest"
	maxManifest     = 1 << 20
	maxSections     = 256

	customID, importID, exportID = 0, 2, 7
)

var errDamaged = errors.New("the file is cut short or damaged")

// Read returns a module's bytes, refusing a file over MaxSize.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxSize {
		return nil, fmt.Errorf("a module must be a regular file of at most %d MiB", MaxSize>>20)
	}
	return os.ReadFile(path)
}

// Digest is the SHA-256 of a module, in hex.
func Digest(wasm []byte) string {
	sum := sha256.Sum256(wasm)
	return hex.EncodeToString(sum[:])
}

// Stamp appends a manifest to a module as a custom section.
func Stamp(wasm, manifest []byte) []byte { return AddSection(wasm, manifestSection, manifest) }

// AddSection appends a custom section to a module.
func AddSection(wasm []byte, name string, content []byte) []byte {
	return appendSized(append(wasm, customID), append(sectionLabel(name), content...))
}

func sectionLabel(name string) []byte { return appendSized(nil, []byte(name)) }

// CutAtSection returns the part of a module that comes before a custom section, and that section's content.
func CutAtSection(wasm []byte, name string) (before, content []byte, err error) {
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	if err != nil {
		return nil, nil, err
	}
	end := int64(len(header))
	for _, s := range all {
		_, start, size := s.Outer()
		if content, found := bytes.CutPrefix(wasm[start:start+size], sectionLabel(name)); found && s.id == customID {
			return wasm[:end], content, nil
		}
		end = start + size
	}
	return nil, nil, fmt.Errorf("the module has no section %s", name)
}

// Manifest returns a module's manifest. It reads only the section headers
// besides, so listing tools costs the same however large the module is.
func Manifest(file io.ReaderAt, size int64) ([]byte, error) {
	all, err := sections(file, size)
	if err != nil {
		return nil, err
	}
	label := sectionLabel(manifestSection)
	var found []byte
	for _, s := range all {
		start := make([]byte, len(label))
		if _, err := io.ReadFull(s, start); s.id != customID || err != nil || !bytes.Equal(start, label) {
			continue
		}
		if found != nil {
			return nil, errors.New("the module has two manifests")
		}
		if s.Size() > maxManifest {
			return nil, fmt.Errorf("the manifest is over the limit of %d MiB", maxManifest>>20)
		}
		if found, err = io.ReadAll(s); err != nil {
			return nil, err
		}
	}
	if found == nil {
		return nil, errors.New("the module has no Rockpool manifest; build it with `rockpool module build`")
	}
	return found, nil
}

type section struct {
	id byte
	*io.SectionReader
}

func sections(file io.ReaderAt, size int64) ([]section, error) {
	var buf [len(header)]byte
	if n, _ := file.ReadAt(buf[:], 0); string(buf[:n]) != header {
		return nil, errors.New("not a WebAssembly core module")
	}
	var all []section
	for at := int64(len(header)); at < size; {
		n, _ := file.ReadAt(buf[:], at)
		length, width := binary.Uvarint(buf[1:max(n, 1)])
		at += int64(1 + width)
		if width <= 0 || at > size || length > uint64(size-at) || len(all) == maxSections {
			return nil, errDamaged
		}
		all = append(all, section{buf[0], io.NewSectionReader(file, at, int64(length))})
		at += int64(length)
	}
	return all, nil
}
