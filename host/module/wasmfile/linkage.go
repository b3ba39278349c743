package wasmfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rockpool/wit"
)

// ExtismBuiltIns is the namespace of Extism's own functions.
const ExtismBuiltIns = "extism:host/env"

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

// SDKLinkage is what a module built on the SDK may import, given the host's functions, and what it must export.
func SDKLinkage(functions []string) Linkage {
	linkage := Linkage{Imports: []Import{{wit.ImportModule, wit.ImportNext}}, Exports: []string{wit.ExportStart, wit.ExportCall}}
	for _, name := range functions {
		linkage.Imports = append(linkage.Imports, Import{wit.ImportModule, name})
	}
	return linkage
}

// ExtismLinkage is the same for an Extism plugin, which exports its tools, and its commands without their slash.
func ExtismLinkage(functions, entryPoints []string) (linkage Linkage) {
	for _, name := range functions {
		linkage.Imports = append(linkage.Imports, ExtismImport(name))
	}
	for _, name := range entryPoints {
		linkage.Exports = append(linkage.Exports, strings.TrimPrefix(name, "/"))
	}
	return linkage
}

// QuickJSLinkage is the same for the engine of an imported plugin.
func QuickJSLinkage() Linkage {
	linkage := Linkage{Exports: []string{"qjs_init"}}
	for _, name := range []string{"call", "interrupt", "promise_rejection", "module_normalize", "module_load", "get_timezone_offset"} {
		linkage.Imports = append(linkage.Imports, Import{"env", "host_" + name})
	}
	return linkage
}

// ExtismImport is a host function as an Extism plugin imports it. The prefix keeps it apart from C's read and write.
func ExtismImport(function string) Import {
	return Import{"extism:host/user", "rockpool_" + strings.ReplaceAll(function, "-", "_")}
}

// CheckLinkage refuses a module that imports more than want does, WASI and Extism's own functions aside, or exports less.
func CheckLinkage(wasm []byte, want Linkage) error {
	linkage, err := ReadLinkage(wasm)
	if err != nil {
		return err
	}
	for _, i := range linkage.Imports {
		if i.Module != "wasi_snapshot_preview1" && i.Module != ExtismBuiltIns && !slices.Contains(want.Imports, i) {
			return fmt.Errorf(`the module imports %.80q from %.80q, which contract %s does not have for its "abi"`, i.Name, i.Module, wit.Contract)
		}
	}
	for _, name := range want.Exports {
		switch {
		case slices.Contains(linkage.Exports, name):
		case name == wit.ExportStart:
			return fmt.Errorf(`the module does not export %q; build it on the Rockpool SDK, or if it is an Extism plugin, put "abi": "extism" in its manifest`, name)
		default:
			return fmt.Errorf("the module does not export %q; it exports %.40q", name, linkage.Exports[:min(len(linkage.Exports), 20)])
		}
	}
	return nil
}

// MoveImport gives an import, in place, another namespace of the same length. The module need not have the import.
func MoveImport(wasm []byte, from Import, namespace string) error {
	spell := func(module string) []byte {
		return slices.Concat([]byte{byte(len(module))}, []byte(module), []byte{byte(len(from.Name))}, []byte(from.Name))
	}
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	for _, s := range all {
		if _, start, size := s.Outer(); s.id == importID {
			body := wasm[start : start+size]
			copy(body, bytes.ReplaceAll(body, spell(from.Module), spell(namespace)))
		}
	}
	return err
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
