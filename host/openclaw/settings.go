package openclaw

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rockpool/host/module/manifest"
)

// uiHint is how OpenClaw's settings page shows one setting. OpenClaw's config editor folds an advanced
// one away, as it does one that does not say, and its set-up wizard asks for all the others.
type uiHint struct {
	Label       string `json:"label"`
	Help        string `json:"help,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Order       int    `json:"order,omitempty"`
	Advanced    bool   `json:"advanced"`
	Sensitive   *bool  `json:"sensitive,omitempty"`
}

// switches are the settings that the host gives every module.
var switches = map[string]*jsonschema.Schema{
	"enabled":  {Type: "boolean", Title: "Enabled", Description: "Switches the module's tools and commands on or off.", Default: []byte("true")},
	"readOnly": {Type: "boolean", Title: "Read-only", Description: "Withdraws the tools and commands that change something."},
}

func describeSettings(modules []*manifest.Manifest) (schema object, hints map[string]uiHint) {
	sections := object{"stateDir": object{"type": "string"}}
	hints = map[string]uiHint{"stateDir": {
		Label: "State folder", Help: "Holds added modules, compiled code, caches and the audit log.",
		Placeholder: "{openclaw}/rockpool", Advanced: true,
	}}
	hints["agents"] = uiHint{Label: "Agents", Help: "Settings that differ for one agent, by its id.", Advanced: true}
	overrides := object{}
	for _, m := range modules {
		hints[m.Name] = uiHint{Label: m.Name, Help: m.Description, Advanced: true}
		hints["agents.*."+m.Name] = hints[m.Name]
		all := maps.Clone(switches)
		maps.Insert(all, maps.All(m.Settings))
		all["readOnly"] = switches["readOnly"] // a module's own default must not pass for the owner's choice
		settings, withoutDefaults := object{}, object{}
		main := mainSettings(m)
		for name, setting := range all {
			described, hint := describeSetting(name, *setting)
			place := slices.Index(main, name)
			hint.Order, hint.Advanced = cmp.Or(place+1, len(main)+1), true
			hints["agents.*."+m.Name+"."+name] = hint
			hint.Advanced = place < 0
			hints[m.Name+"."+name] = hint
			// OpenClaw fills in defaults, which in an agent's section would override the module's own.
			override := *described
			override.Default = nil
			settings[name], withoutDefaults[name] = described, &override
		}
		sections[m.Name], overrides[m.Name] = closedObject(settings), closedObject(withoutDefaults)
	}
	sections["agents"] = object{"type": "object", "additionalProperties": openObject(overrides)}
	return openObject(sections), hints
}

// mainSettings are those that the module lists as such, or else all of its own.
func mainSettings(m *manifest.Manifest) []string {
	if len(m.MainSettings) > 0 {
		return m.MainSettings
	}
	return slices.Sorted(maps.Keys(m.Settings))
}

// groupSettings gives each module a part of the settings page. Those with more tools and commands come first.
func groupSettings(modules []*manifest.Manifest) []object {
	mostOffered := func(a, b *manifest.Manifest) int { return cmp.Compare(len(b.Names()), len(a.Names())) }
	groups := []object{}
	for _, m := range slices.SortedStableFunc(slices.Values(modules), mostOffered) {
		groups = append(groups, object{"id": m.Name, "title": m.Name, "properties": []string{m.Name}})
	}
	return groups
}

func closedObject(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

// openObject takes unknown sections. An update brings a manifest without the added modules, and if
// it refused their sections, OpenClaw would refuse the update. The host still refuses one that no module has.
func openObject(sections object) object {
	return object{"type": "object", "properties": sections, "additionalProperties": object{"type": "object"}}
}

func describeSetting(name string, schema jsonschema.Schema) (*jsonschema.Schema, uiHint) {
	hint := uiHint{Label: cmp.Or(schema.Title, name), Help: schema.Description}
	if schema.Format == manifest.SecretFormat {
		hint.Sensitive = new(true)
		return &jsonschema.Schema{Types: []string{"string", "object"}}, hint // the value, or a SecretRef
	}
	// OpenClaw masks a setting by its name, as it would the switch redactSecrets.
	if schema.Type == "boolean" || schema.Type == "integer" {
		hint.Sensitive = new(false)
	}
	// OpenClaw fills in defaults, and the host would take such a folder or program for one that the
	// owner chose.
	if json.Unmarshal(schema.Default, &hint.Placeholder) == nil {
		schema.Default = nil
	}
	// OpenClaw's validator does not know the "path" format.
	schema.Title, schema.Description, schema.Format = "", "", ""
	return &schema, hint
}

// describeSecrets has OpenClaw look up the SecretRefs in secret settings, and hide those settings.
func describeSecrets(modules []*manifest.Manifest) object {
	var paths []object
	for _, m := range modules {
		for _, name := range m.SecretNames() {
			for _, section := range []string{m.Name, "agents.*." + m.Name} {
				// With an owner, a failed look-up costs only this setting, not the gateway's start.
				paths = append(paths, object{"path": section + "." + name, "expected": "string", "ownerKind": "capability"})
			}
		}
	}
	if paths == nil {
		return object{}
	}
	return object{"secretInputs": object{"paths": paths}}
}
