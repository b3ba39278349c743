package wasmfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"rockpool/wit"
)

// maxLinks keeps a file of empty names from taking many times its size in the host.
const maxLinks = 10_000

// Import is a function that a module needs.
type Import struct{ Module, Name string }

// Linkage is the functions that a module needs and offers.
type Linkage struct {
	Imports []Import
	Exports []string
}

// ReadLinkage lists a module's imported and exported functions.
func ReadLinkage(wasm []byte) (Linkage, error) {
	var linkage Linkage
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	if err != nil {
		return linkage, err
	}
	for _, s := range all {
		if s.id != importID && s.id != exportID {
			continue
		}
		body, _ := io.ReadAll(s) // a bytes.Reader cannot fail
		c := cursor{rest: body}
		n := c.number()
		if n > maxLinks || len(linkage.Imports)+len(linkage.Exports) > maxLinks {
			return linkage, fmt.Errorf("the module is over the limit of %d imports and exports", maxLinks)
		}
		for ; n > 0 && !c.bad; n-- {
			var module string
			if s.id == importID {
				module = c.name()
			}
			name, isFunction, _ := c.name(), c.number() == 0, c.number()
			switch {
			case s.id == importID && !isFunction:
				return linkage, errors.New("the module imports something other than a function")
			case s.id == importID:
				linkage.Imports = append(linkage.Imports, Import{module, name})
			case isFunction:
				linkage.Exports = append(linkage.Exports, name)
			}
		}
		if c.bad {
			return linkage, errDamaged
		}
	}
	return linkage, nil
}

// CheckLinkage refuses a module that imports anything but these host functions, or lacks
// what the contract requires.
func CheckLinkage(wasm []byte, functions []string) error {
	linkage, err := ReadLinkage(wasm)
	if err != nil {
		return err
	}
	for _, i := range linkage.Imports {
		builtIn := i.Module == "wasi_snapshot_preview1" || i.Module == "extism:host/env"
		if !builtIn && (i.Module != wit.ImportModule || i.Name != wit.ImportNext && !slices.Contains(functions, i.Name)) {
			return fmt.Errorf("the module imports %.80q from %.80q, which contract %s does not have", i.Name, i.Module, wit.Contract)
		}
	}
	for _, name := range []string{wit.ExportStart, wit.ExportCall} {
		if !slices.Contains(linkage.Exports, name) {
			return fmt.Errorf("the module does not export %q; build it on the Rockpool SDK", name)
		}
	}
	return nil
}

type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) number() uint64 {
	n, width := binary.Uvarint(c.rest)
	if width <= 0 {
		c.bad = true
		return 0
	}
	c.rest = c.rest[width:]
	return n
}

func (c *cursor) name() string {
	n := c.number()
	if n > uint64(len(c.rest)) {
		c.bad = true
		return ""
	}
	name := string(c.rest[:n])
	c.rest = c.rest[n:]
	return name
}
