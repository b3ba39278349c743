package manifest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

// CheckSchemas resolves every schema. Loading leaves that until a tool is first
// called; building and installing do it at once.
func (m *Manifest) CheckSchemas() error {
	for name, schema := range m.Settings {
		if _, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}); err != nil {
			return fmt.Errorf("setting %s: %w", name, err)
		}
	}
	for _, tool := range m.Tools {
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

// checkPlain refuses schema references. Not every model provider accepts them,
// and one that refers to itself would send the host's validator round for ever.
func checkPlain(data []byte) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return err
	}
	return walk(gjson.ParseBytes(data), 0)
}

// walk sees a repeated key each time, as the decoder does. A map would keep only the last.
func walk(node gjson.Result, depth int) (err error) {
	const maxDepth = 32
	if depth > maxDepth {
		return fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	node.ForEach(func(key, child gjson.Result) bool {
		if strings.EqualFold(key.Str, "$ref") || strings.EqualFold(key.Str, "$dynamicRef") {
			err = fmt.Errorf("schemas must be written out, without %s", key.Str)
		} else if child.Type == gjson.JSON {
			err = walk(child, depth+1)
		}
		return err == nil
	})
	return err
}
