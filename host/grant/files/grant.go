// Package files performs a module's file requests under its folder, file,
// cache and typed-folder grants. It trusts nothing that the module sends.
//
// Paths are walked one segment at a time with openat and O_NOFOLLOW. os.Root
// would keep them inside the root, but it follows links that stay inside, so a
// link swapped in at the right moment could reach a blocked folder.
package files

import (
	"slices"
	"strings"
	"sync"

	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// Grant is a manifest's grant, bound to a real path.
type Grant struct {
	kind       string
	path       string
	verbs      []Verb
	extensions []string // nil allows any
	blocked    []string
	maxBytes   int64
	access     Access
	history    int
	ownFiles   []string

	mu    sync.Mutex
	known *rootInfo
}

// New binds a grant to an absolute path. Nothing at or under ownFiles can be reached through it.
func New(spec Rules, settings manifest.Settings, path string, ownFiles []string) *Grant {
	g := &Grant{
		kind: spec.Kind, path: path, verbs: spec.Verbs, access: spec.Access, history: spec.History, ownFiles: ownFiles,
		maxBytes: spec.maxMiB() << 20,
		blocked:  []string{trashName, draftName},
	}
	for _, name := range spec.Blocked {
		g.blocked = append(g.blocked, fold(name))
	}
	if spec.Extensions != nil {
		g.extensions = []string{}
		for _, extension := range spec.Extensions.Get(settings) {
			g.extensions = append(g.extensions, "."+strings.ToLower(strings.TrimLeft(strings.TrimSpace(extension), "*.")))
		}
	}
	if spec.Kind == KindCache {
		g.verbs = []Verb{VerbRead, VerbList, VerbCreate, VerbReplace, VerbAppend, VerbRemove}
		g.access = AccessPrivate
	}
	return g
}

// allow refuses unless the grant has one of the verbs.
func (g *Grant) allow(verbs ...Verb) error {
	if slices.ContainsFunc(verbs, func(verb Verb) bool { return slices.Contains(g.verbs, verb) }) {
		return nil
	}
	return wit.Denied.Errorf("this module was not granted the right to %s here", verbs[0])
}

// modes are those of new files and folders, and whether they override the umask.
func (g *Grant) modes() (file, folder uint32, exact bool) {
	switch g.access {
	case AccessPrivate:
		return 0o600, 0o700, true
	case AccessPublic:
		return 0o644, 0o755, true
	default:
		return 0o666, 0o777, false
	}
}
