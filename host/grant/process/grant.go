// Package process is the process grant: it runs one program for a module, in
// the ways that the module's manifest lists and no other.
package process

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// Grant is a manifest's process grant, bound to its owner's settings. It is safe for concurrent use.
type Grant struct {
	rules  manifest.Grant
	module *catalog.Module
	home   string
	// keeper is the host's own executable.
	keeper    string
	idleAfter time.Duration

	mu      sync.Mutex
	server  *server
	idle    *time.Timer
	schemas map[string]*jsonschema.Resolved
}

// New starts nothing yet.
func New(c *catalog.Catalog, module *catalog.Module, rules manifest.Grant) *Grant {
	return &Grant{
		rules: rules, module: module, home: c.Config.Home, keeper: c.Executable,
		idleAfter: 5 * time.Minute, schemas: map[string]*jsonschema.Resolved{},
	}
}

// Program is the program as its setting names it.
func (g *Grant) Program() string { return g.rules.Program.Get(g.module.Settings) }

// name is the program's name for a message, which must hold no host path.
func (g *Grant) name() string { return filepath.Base(g.Program()) }

func (g *Grant) setting(value manifest.Value[string]) string {
	return g.module.Name() + "." + value.Setting
}

func (g *Grant) maxOutput() int { return int(cmp.Or(g.rules.MaxMiB, manifest.DefaultMaxMiB)) << 20 }

func (g *Grant) tooLarge() error {
	return wit.TooLarge.Errorf("%s printed more than the limit of %d MiB; ask for less", g.name(), g.maxOutput()>>20)
}

func (g *Grant) expandHome(path string) string {
	if first, rest, _ := strings.Cut(path, "/"); first == "~" {
		return filepath.Join(g.home, rest)
	}
	return path
}

// workDir resolves a job's folder, links included, and keeps it inside the granted one.
func (g *Grant) workDir(asked string) (string, error) {
	const maxPath = 4096
	setting := g.setting(g.rules.Path)
	if len(asked) > maxPath {
		return "", wit.TooLarge.Errorf("the working folder (cwd) of this call is over the limit of %d bytes", maxPath)
	}
	root, err := realFolder(g.rules.Path.Get(g.module.Settings))
	if err != nil {
		return "", wit.NotFound.Errorf("the working folder in the setting %s does not exist; create it or change the setting", setting)
	}
	dir := g.expandHome(asked)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	// The nearest folder that exists decides, so that a module learns nothing of what lies outside.
	nearest := dir
	resolved, err := realFolder(nearest)
	for err != nil && nearest != "/" {
		nearest = filepath.Dir(nearest)
		resolved, err = realFolder(nearest)
	}
	switch {
	case !within(root, resolved):
		return "", wit.Denied.Errorf("the working folder (cwd) of this call is outside the one in the setting %s; give a folder at or under that", setting)
	case nearest != dir:
		return "", wit.NotFound.Errorf("the working folder (cwd) of this call does not exist; give a folder at or under the setting %s", setting)
	}
	return resolved, nil
}

func realFolder(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", os.ErrNotExist
	}
	return filepath.EvalSymlinks(path + "/.") // which fails for a file
}

func within(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
}

// environment is all that the program sees of the host's, plus the fixed values.
func (g *Grant) environment() map[string]string {
	env := map[string]string{}
	for _, name := range g.rules.PassEnv {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	maps.Copy(env, g.rules.Env)
	return env
}

func environ(env map[string]string) []string {
	list := []string{} // nil would inherit everything
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}

func withTimeout(ctx context.Context, job wit.Job) (context.Context, context.CancelFunc) {
	if job.TimeoutMs <= 0 || job.TimeoutMs > manifest.MaxTimeout.Milliseconds() {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(job.TimeoutMs)*time.Millisecond)
}

// stopped words the end of a context that has ended.
func (g *Grant) stopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return wit.Timeout.Errorf("%s ran out of time and was stopped", g.name())
	}
	return wit.Failed.Errorf("%s was stopped because the call was cancelled", g.name())
}
