package openclaw

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"rockpool/host/module/manifest"
)

// PluginID is Rockpool's name in OpenClaw's configuration and on its command line.
const PluginID = "rockpool"

// Version is Rockpool's. A test keeps package.json in step.
const Version = "0.1.0"

// The generated files, relative to the plugin's folder.
const (
	ManifestFile = "openclaw.plugin.json"
	CatalogFile  = "host/openclaw/shim/catalog.json"
)

type object = map[string]any

// Generate returns the files that describe these modules to OpenClaw and to the shim, by name.
// OpenClaw takes only tool names that its manifest lists, and registration cannot wait for the host.
func Generate(modules []*manifest.Manifest) (map[string][]byte, error) {
	modules = slices.SortedFunc(slices.Values(modules), func(a, b *manifest.Manifest) int { return cmp.Compare(a.Name, b.Name) })
	files := map[string][]byte{}
	for name, content := range map[string]any{ManifestFile: newPluginManifest(modules), CatalogFile: shimCatalog(modules)} {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(content); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}

type pluginManifest struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Activation  object   `json:"activation"`
	Skills      []string `json:"skills"`
	CLICommands []object `json:"cliCommands"`
	Contracts   struct {
		Tools []string `json:"tools,omitempty"`
	} `json:"contracts"`
	ToolMetadata   map[string]object `json:"toolMetadata"`
	CommandAliases []object          `json:"commandAliases,omitempty"`
	ConfigSchema   object            `json:"configSchema"`
	UIHints        map[string]uiHint `json:"uiHints"`
}

func newPluginManifest(modules []*manifest.Manifest) pluginManifest {
	p := pluginManifest{
		ID:           PluginID,
		Name:         "Rockpool",
		Description:  "Agent tools that run as sandboxed WebAssembly modules.",
		Activation:   object{"onStartup": true},
		Skills:       []string{"skills"},
		CLICommands:  []object{{"name": PluginID, "description": "Run and manage Rockpool's modules", "hasSubcommands": true}},
		ToolMetadata: map[string]object{},
	}
	p.ConfigSchema, p.UIHints = describeSettings(modules)
	for _, m := range modules {
		for _, tool := range m.Tools {
			p.Contracts.Tools = append(p.Contracts.Tools, tool.Name)
			p.ToolMetadata[tool.Name] = object{"profiles": Profiles}
			if tool.Optional {
				p.ToolMetadata[tool.Name] = object{"optional": true}
			}
		}
		for _, command := range m.Commands {
			p.CommandAliases = append(p.CommandAliases, object{"name": command.Name, "kind": "runtime-slash"})
		}
	}
	return p
}

// shimModule is the Module type of host/openclaw/shim/catalog.js.
type shimModule struct {
	Name     string                     `json:"name"`
	Defaults map[string]json.RawMessage `json:"defaults"`
	Tools    []manifest.Tool            `json:"tools,omitempty"`
	Commands []manifest.Command         `json:"commands,omitempty"`
}

func shimCatalog(modules []*manifest.Manifest) []shimModule {
	catalog := make([]shimModule, len(modules))
	for i, m := range modules {
		catalog[i] = shimModule{m.Name, map[string]json.RawMessage{}, m.Tools, m.Commands}
		for name, schema := range m.Settings {
			if schema.Default != nil {
				catalog[i].Defaults[name] = schema.Default
			}
		}
	}
	return catalog
}

// Profiles are those of OpenClaw's narrow profiles that show a tool, unless it is optional.
var Profiles = []string{"coding", "messaging"}
