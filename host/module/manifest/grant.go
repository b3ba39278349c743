package manifest

import (
	"errors"
	"fmt"
	"slices"
)

// Kind is what a grant gives access to.
type Kind string

// The grant kinds.
const (
	Folder      Kind = "folder"
	File        Kind = "file"
	Cache       Kind = "cache"
	TypedFolder Kind = "typed-folder"
)

// Verb is something that may be done to files.
type Verb string

// The verbs. Remove cannot be asked for: only a cache has it.
const (
	Read    Verb = "read"
	List    Verb = "list"
	Create  Verb = "create"
	Replace Verb = "replace"
	Append  Verb = "append"
	Mkdir   Verb = "mkdir"
	Move    Verb = "move"
	Trash   Verb = "trash"
	Remove  Verb = "remove"
)

// Access is who may read the files and folders that a grant creates.
type Access string

// The kinds of access. Left out, the umask decides.
const (
	Private Access = "private"
	Public  Access = "public"
)

// Size limits in MiB: for one written file, or for a whole cache.
const (
	DefaultMaxMiB = 16
	maxMaxMiB     = 4096
)

// Grant is a right that a module asks for.
type Grant struct {
	Kind Kind `json:"kind"`
	// When, if set, must be true for the grant to be given.
	When *Value[bool] `json:"when,omitempty"`

	Path  Value[string] `json:"path,omitzero"`
	Verbs []Verb        `json:"verbs,omitempty"`
	// Extensions, if set, are the only ones that a file may have.
	Extensions *Value[[]string] `json:"extensions,omitempty"`
	// Blocked names are out of reach at any depth, in any letter case.
	Blocked []string `json:"blocked,omitempty"`
	MaxMiB  int64    `json:"maxMiB,omitempty"`
	Access  Access   `json:"access,omitempty"`
	// History is how many replaced versions of each file the host keeps.
	History int `json:"history,omitempty"`
	// Commands are those whose text is a typed folder.
	Commands []string `json:"commands,omitempty"`

	ProcessRules
}

func (g Grant) check(m *Manifest) error {
	if err := errors.Join(checkValue(m, g.When, "boolean"), checkValue(m, &g.Path, "string"), checkValue(m, g.Extensions, "array")); err != nil {
		return err
	}
	switch g.Kind {
	case Folder, File, Cache, TypedFolder:
		return g.checkFiles(m)
	case Process:
		return g.checkProcess(m)
	default:
		return fmt.Errorf("unknown kind %q", g.Kind)
	}
}

func (g Grant) checkFiles(m *Manifest) error {
	verbs := []Verb{Read, List, Create, Replace, Append, Mkdir, Move, Trash}
	if g.Kind == File {
		verbs = []Verb{Read, Create, Replace, Append}
	}
	for _, verb := range g.Verbs {
		if !slices.Contains(verbs, verb) {
			return fmt.Errorf("verb %q is not one of %q", verb, verbs)
		}
	}
	for _, name := range g.Commands {
		if !slices.ContainsFunc(m.Commands, func(c Command) bool { return c.Name == name }) {
			return fmt.Errorf("there is no command %q", name)
		}
	}
	switch hasPath := g.Kind == Folder || g.Kind == File; {
	case g.hasProcessRules():
		return fmt.Errorf("a %s grant takes none of the fields of a process grant", g.Kind)
	case hasPath && (g.Path.Setting == "" || m.Settings[g.Path.Setting].Format != PathFormat):
		return errors.New(`path must be "$name", a setting with "format": "path", so that the owner can change it`)
	case !hasPath && g.Path != Value[string]{}:
		return fmt.Errorf("a %s grant takes no path", g.Kind)
	case (g.Kind == Cache) != (len(g.Verbs) == 0):
		return errors.New("a cache takes no verbs, and every other grant needs some")
	case (g.Kind == TypedFolder) != (len(g.Commands) > 0):
		return errors.New("a typed folder needs commands, and no other grant takes them")
	case g.Kind == File && g.Extensions != nil: // the owner would be shown a limit that nothing enforces
		return errors.New("a file grant takes no extensions: its path names the file")
	case g.MaxMiB < 0 || g.MaxMiB > maxMaxMiB:
		return fmt.Errorf("maxMiB must be from 1 to %d", maxMaxMiB)
	case g.Access != "" && g.Access != Private && g.Access != Public:
		return fmt.Errorf("access must be %q or %q", Private, Public)
	case g.History < 0 || g.History > 1000 || g.History > 0 && (g.Kind == File || g.Kind == Cache):
		return errors.New("history must be from 0 to 1000, and needs a folder")
	}
	return nil
}
