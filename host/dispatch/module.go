package dispatch

import (
	"encoding/json"
	"io"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"rockpool/host/grant/files"
	"rockpool/host/grant/process"
	"rockpool/host/internal/config"
	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
	"rockpool/host/sandbox/supervisor"
)

// module is a catalog's module with its worker and its grants.
type module struct {
	*catalog.Module
	config     *config.Config
	ownFiles   []string
	supervisor *supervisor.Supervisor
	entries    map[string]*entryPoint
	files      map[string]*files.Grant
	programs   map[string]*process.Grant
}

// entryPoint is a tool or a command.
type entryPoint struct {
	tool    *manifest.Tool
	schema  func() (*jsonschema.Resolved, error)
	command *manifest.Command
}

func newModule(c *catalog.Catalog, source *catalog.Module, log io.Writer) *module {
	m := &module{Module: source, config: c.Config, ownFiles: c.OwnFiles(), entries: map[string]*entryPoint{}, files: map[string]*files.Grant{}}
	m.programs = map[string]*process.Grant{}
	settings, _ := json.Marshal(m.Settings) // it came from JSON
	m.supervisor = supervisor.New(supervisor.Spec{
		Executable: c.Executable, Code: m.Code, CompiledDir: c.Config.CompiledDir(m.Name()), Settings: settings,
		MemoryBytes: m.Manifest.Limits.Memory(), Timeout: m.Manifest.Limits.Timeout(m.Settings), Log: log,
	})
	for _, tool := range m.Manifest.Tools {
		m.entries[tool.Name] = &entryPoint{tool: &tool, schema: sync.OnceValues(tool.Schema)}
	}
	for _, command := range m.Manifest.Commands {
		m.entries["/"+manifest.FoldName(command.Name)] = &entryPoint{command: &command}
	}
	for name, grant := range m.Manifest.Grants {
		if manifest.Holds(grant.When, m.Settings) {
			m.give(c, name, grant)
		}
	}
	return m
}

// give binds a grant. A typed folder is bound by each call instead.
func (m *module) give(c *catalog.Catalog, name string, grant manifest.Grant) {
	switch grant.Kind {
	case manifest.Cache:
		dir := filepath.Join(m.config.CacheDir(m.Name()), name)
		if m.Trial { // it may have borrowed an installed module's name
			dir = filepath.Join(m.config.TrialDir(m.Name()), ".cache", name)
		}
		m.files[name] = files.New(grant, m.Settings, dir, nil)
	case manifest.Folder, manifest.File:
		if setting := grant.Path.Setting; m.Trial && !m.Configured[setting] {
			m.files[name] = files.New(grant, m.Settings, filepath.Join(m.config.TrialDir(m.Name()), setting), nil)
		} else if path := grant.Path.Get(m.Settings); path != "" {
			m.files[name] = files.New(grant, m.Settings, path, m.ownFiles)
		}
	case manifest.Process:
		m.programs[name] = process.New(c, m.Module, grant)
	case manifest.TypedFolder:
	}
}

// seeSetting ends a refusal with the setting that decides it, if one does.
func (m *module) seeSetting(setting string) string {
	if setting == "" {
		return ""
	}
	return "; the setting " + m.Name() + "." + setting + " decides that"
}

func (m *module) sameAs(other *catalog.Module) bool {
	return other.Enabled && m.Path == other.Path && reflect.DeepEqual(m.Settings, other.Settings) && m.Digest() == other.Digest()
}

func (m *module) close() {
	m.supervisor.Close()
	for _, program := range m.programs {
		program.Close()
	}
}
