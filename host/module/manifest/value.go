package manifest

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Settings are a module's settings, checked, with defaults filled in and paths expanded.
type Settings map[string]any

// Defaults are the settings' defaults as the manifest spells them, with no path expanded.
func (m *Manifest) Defaults() Settings {
	defaults := Settings{}
	for name, schema := range m.Settings {
		var value any
		if json.Unmarshal(schema.Default, &value) == nil {
			defaults[name] = value
		}
	}
	return defaults
}

// IsPath reports whether there is a setting of this name that holds a path.
func (m *Manifest) IsPath(setting string) bool {
	return m.Settings[setting] != nil && m.Settings[setting].Format == PathFormat
}

// Value is a manifest field that is written out, or taken from a setting as "$name".
type Value[T any] struct {
	Setting string
	Literal T
}

// Get returns the value. A setting that is not set gives the zero value.
func (v Value[T]) Get(settings Settings) T {
	if v.Setting == "" {
		return v.Literal
	}
	var value T
	if data, err := json.Marshal(settings[v.Setting]); err == nil {
		_ = json.Unmarshal(data, &value) // the manifest's check has matched the types
	}
	return value
}

// Check makes sure that a "$name" refers to a setting of the wanted type. The value may be nil.
func (v *Value[T]) Check(m *Manifest, want string) error {
	if v == nil || v.Setting == "" {
		return nil
	}
	if schema := m.Settings[v.Setting]; schema == nil || schema.Type != want {
		return fmt.Errorf("%.70q must name a setting of type %s", "$"+v.Setting, want)
	}
	return nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value[T]) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil && len(text) > 1 && strings.HasPrefix(text, "$") {
		v.Setting = text[1:]
		return nil
	}
	return json.Unmarshal(data, &v.Literal)
}

// MarshalJSON implements json.Marshaler.
func (v Value[T]) MarshalJSON() ([]byte, error) {
	if v.Setting != "" {
		return json.Marshal("$" + v.Setting)
	}
	return json.Marshal(v.Literal)
}

// Holds reports whether a "when" condition is absent or true.
func Holds(when *Value[bool], settings Settings) bool {
	return when == nil || when.Get(settings)
}
