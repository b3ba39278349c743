package manifest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// CheckSchemas resolves every schema. Loading leaves that until a tool is first
// called; building and installing do it at once.
func (m *Manifest) CheckSchemas() error {
	for name, schema := range m.Settings {
		if _, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}); err != nil {
			return fmt.Errorf("setting %s: %w", name, err)
		}
	}
	for _, tool := range append(m.serverTools(), m.Tools...) {
		if _, err := tool.Schema(); err != nil {
			return err
		}
	}
	return nil
}

// Schema resolves the tool's input schema.
func (t Tool) Schema() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(t.InputSchema, &schema); err != nil {
		return nil, fmt.Errorf("the schema of %s is invalid: %w", t.Name, err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s is invalid: %w", t.Name, err)
	}
	return resolved, nil
}

// Violation shortens a schema error to its cause. The library prefixes each
// step of its descent and quotes the value, however long.
func Violation(err error) string {
	text := strings.TrimPrefix(err.Error(), "validating root: ")
	where := ""
	for strings.HasPrefix(text, "validating ") {
		step, rest, ok := strings.Cut(text, ": ")
		if !ok {
			break
		}
		where, text = strings.TrimPrefix(step, "validating "), rest
	}
	if len(text) > 300 {
		text = strings.ToValidUTF8(text[:150]+"…"+text[len(text)-150:], "")
	}
	if where = strings.TrimPrefix(strings.ReplaceAll(where, "/properties/", "/"), "/"); where != "" {
		return where + ": " + text
	}
	return text
}
