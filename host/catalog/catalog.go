// Package catalog finds the installed modules and joins each with its settings.
package catalog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rockpool/host/config"
)

// Catalog is every installed module, enabled or not.
type Catalog struct {
	Config *config.Config
	// Executable is the host binary, which is also every worker. The standard
	// modules are in the "modules" folder beside it.
	Executable string
	Modules    []*Module
	// Broken modules, by name, are left out so that the others still run.
	Broken map[string]error
}

// Executable is the real path of the running binary.
func Executable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Load finds the modules and checks the config against them.
func Load(cfg *config.Config, executable string) (*Catalog, error) {
	c := find(cfg, executable)
	return c, c.configure(c.names())
}

// LoadAlone makes a catalog of one file, which need not be installed.
func LoadAlone(cfg *config.Config, executable, path string) (*Catalog, error) {
	m, err := Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := find(cfg, executable)
	installed := c.Module(m.Name())
	m.Trial = installed == nil || installed.Digest() != m.Digest()
	known := append(c.names(), m.Name())
	c.Modules, c.Broken = []*Module{m}, nil
	return c, c.configure(known)
}

// StandardDir holds the modules that ship with the host.
func (c *Catalog) StandardDir() string { return filepath.Join(filepath.Dir(c.Executable), "modules") }

// OwnFiles are the places that no grant may reach.
func (c *Catalog) OwnFiles() []string {
	return append(c.Config.OwnFiles(), c.Executable, c.StandardDir())
}

// Module returns the module of that name, or nil.
func (c *Catalog) Module(name string) *Module {
	for _, m := range c.Modules {
		if m.Name() == name {
			return m
		}
	}
	return nil
}

// Clash reports a tool or command of m that another module already has.
func (c *Catalog) Clash(m *Module) error {
	names := m.Names()
	for _, other := range c.Modules {
		for _, name := range other.Names() {
			if other.Name() != m.Name() && slices.Contains(names, name) {
				return fmt.Errorf("%s already belongs to the module %s", name, other.Name())
			}
		}
	}
	return nil
}

func find(cfg *config.Config, executable string) *Catalog {
	c := &Catalog{Config: cfg, Executable: executable, Broken: map[string]error{}}
	files, _ := os.ReadDir(c.StandardDir()) // a host may come without standard modules
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".wasm"); ok {
			c.add(name, filepath.Join(c.StandardDir(), file.Name()), "")
		}
	}
	return c
}

// add loads one module. A digest, if given, pins its bytes.
func (c *Catalog) add(name, path, digest string) {
	m, err := Open(path)
	if err == nil && m.Name() != name {
		err = fmt.Errorf("the file holds the module %s", m.Name())
	}
	if err == nil {
		err = c.Clash(m)
	}
	if err != nil {
		c.Broken[name] = err
		return
	}
	m.digest = digest
	c.Modules = append(c.Modules, m)
}

func (c *Catalog) names() []string {
	names := slices.Sorted(maps.Keys(c.Broken))
	for _, m := range c.Modules {
		names = append(names, m.Name())
	}
	return names
}

func (c *Catalog) configure(known []string) error {
	for _, key := range slices.Sorted(maps.Keys(c.Config.Sections)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("config: %w", unknownKey(key, append(known, "stateDir")))
		}
	}
	for _, m := range c.Modules {
		if err := m.Configure(c.Config); err != nil {
			return err
		}
	}
	return nil
}
