package openclaw

import (
	"cmp"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"rockpool/host/module/manifest"
)

// uiHint is how OpenClaw's settings page shows one setting.
type uiHint struct {
	Label       string `json:"label"`
	Help        string `json:"help,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Advanced    bool   `json:"advanced,omitempty"`
	Sensitive   *bool  `json:"sensitive,omitempty"`
}

func describeSettings(modules []*manifest.Manifest) (schema object, hints map[string]uiHint) {
	sections := object{"stateDir": object{"type": "string"}}
	hints = map[string]uiHint{"stateDir": {
		Label: "State folder", Help: "Holds added modules, compiled code, caches and the audit log.",
		Placeholder: "{openclaw}/rockpool", Advanced: true,
	}}
	for _, m := range modules {
		settings := object{"enabled": object{"type": "boolean", "default": true}}
		hints[m.Name] = uiHint{Label: m.Name, Help: m.Description}
		hints[m.Name+".enabled"] = uiHint{Label: "Enabled", Help: "Switches the module's tools and commands on or off."}
		for name, setting := range m.Settings {
			settings[name], hints[m.Name+"."+name] = describeSetting(name, *setting)
		}
		sections[m.Name] = object{"type": "object", "additionalProperties": false, "properties": settings}
	}
	// An update brings a manifest without the added modules. If it refused their sections, OpenClaw
	// would refuse the update. The host still refuses a section that no module has.
	return object{"type": "object", "properties": sections, "additionalProperties": object{"type": "object"}}, hints
}

func describeSetting(name string, schema jsonschema.Schema) (*jsonschema.Schema, uiHint) {
	hint := uiHint{Label: cmp.Or(schema.Title, name), Help: schema.Description}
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
