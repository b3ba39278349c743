package openclaw

import (
	"maps"
	"slices"

	"rockpool/host/module/manifest"
)

// FileTools is OpenClaw's name for all of its own file tools.
const FileTools = "group:fs"

// Profiles are those of OpenClaw's narrow profiles that show a tool, unless it is optional. The others have no file tools.
var Profiles = []string{"coding"}

// Like names what a tool stands in for: OpenClaw's file tools if its module has a path, and the plugin
// that the module replaces. An agent that is denied any of these gets the tool only if it is allowed by name.
func Like(m *manifest.Manifest, tool manifest.Tool) (names []string) {
	hasPath := slices.ContainsFunc(slices.Collect(maps.Keys(m.Settings)), m.IsPath)
	if hasPath && tool.Agents == nil { // a tool with agents of its own is already given by name
		names = append(names, FileTools, "read")
		if !tool.ReadOnly {
			names = append(names, "write")
		}
	}
	if m.Replaces != nil {
		names = append(names, m.Replaces.Plugin)
	}
	return names
}
