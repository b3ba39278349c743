package dispatch

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"rockpool/host/grant/kind"
	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
	"rockpool/host/sandbox/supervisor"
)

// module is a catalog's module with its workers and its grants.
type module struct {
	*catalog.Module
	supervisor *supervisor.Supervisor
	entries    map[string]*entryPoint
	grants     map[string]kind.Grant
}

// entryPoint is a tool or a command.
type entryPoint struct {
	tool    *manifest.Tool
	schema  func() (*jsonschema.Resolved, error)
	command *manifest.Command
	needs   supervisor.Needs
}

func newModule(c *catalog.Catalog, source *catalog.Module, log io.Writer) *module {
	m := &module{Module: source, supervisor: supervisor.New(c.WorkerSpec(source, log)), entries: map[string]*entryPoint{}, grants: map[string]kind.Grant{}}
	for _, tool := range m.Manifest.Tools {
		m.entries[tool.Name] = &entryPoint{tool: &tool, schema: sync.OnceValues(tool.Schema), needs: supervisor.Needs{ReadOnly: tool.ReadOnly, Worker: tool.Worker}}
	}
	for _, command := range m.Manifest.Commands {
		m.entries["/"+manifest.FoldName(command.Name)] = &entryPoint{command: &command, needs: supervisor.Needs{ReadOnly: command.ReadOnly, Worker: command.Worker}}
	}
	told := map[string]bool{"": true}
	for name, rules := range m.GrantsInForce() {
		var note string
		if m.Trial {
			m.grants[name], note = rules.OpenTrial(c.Setup(source, name))
		} else {
			m.grants[name] = rules.Open(c.Setup(source, name))
		}
		if !told[note] {
			told[note] = true
			fmt.Fprintf(log, "rockpool: %s is not installed, so %s\n", m.Name(), note)
		}
	}
	return m
}

// seeSetting ends a refusal with the setting that decides it, if one does.
func (m *module) seeSetting(setting string) string {
	if setting == "" {
		return ""
	}
	return "; the setting " + m.Name() + "." + setting + " decides that"
}

func (m *module) sameAs(other *catalog.Module) bool {
	return other.Enabled && m.Path == other.Path && reflect.DeepEqual(m.Settings, other.Settings) && maps.Equal(m.Secrets, other.Secrets) &&
		m.Digest() == other.Digest()
}

func (m *module) close() {
	m.supervisor.Close()
	for _, grant := range m.grants {
		if closer, ok := grant.(io.Closer); ok {
			closer.Close()
		}
	}
}
