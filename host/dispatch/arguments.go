package dispatch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"rockpool/host/dispatch/slash"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// Parsed JSON takes many times its size, so only strings may be large.
const (
	maxArguments  = 256
	maxStructured = 1 << 20
)

// checkArguments validates a JSON object and converts it for the wire. A null
// counts as left out, which is what models mean by it.
func checkArguments(schema *jsonschema.Resolved, raw []byte) ([]wit.Argument, error) {
	if raw = bytes.TrimSpace(raw); len(raw) == 0 || string(raw) == "null" {
		raw = []byte("{}")
	}
	if !IsObject(raw) {
		return nil, fmt.Errorf("they must be %w", errNotObject)
	}
	var arguments []wit.Argument
	var err error
	values, structured := map[string]any{}, 0
	gjson.ParseBytes(raw).ForEach(func(key, field gjson.Result) bool {
		argument := wit.Argument{Name: key.Str, Value: field.Str, IsJSON: field.Type != gjson.String}
		var value any = field.Str
		if argument.IsJSON {
			structured += len(field.Raw)
		}
		switch _, repeated := values[key.Str]; {
		case field.Type == gjson.Null:
			return true
		case repeated:
			err = fmt.Errorf("%.80q is given twice", key.Str)
		case len(values) == maxArguments || structured > maxStructured:
			err = fmt.Errorf("over the limit of %d arguments, or of %d MiB for those that are not strings", maxArguments, maxStructured>>20)
		case argument.IsJSON:
			// The module gets what was validated, written again: 5.0 becomes 5.
			if err = json.Unmarshal([]byte(field.Raw), &value); err == nil {
				argument.Value = toJSON(value)
			}
		}
		values[key.Str], arguments = value, append(arguments, argument)
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	if err := schema.Validate(values); err != nil {
		return nil, fmt.Errorf("%s. %s", manifest.Violation(err), signature(schema.Schema()))
	}
	return arguments, nil
}

// signature is for a model that was shown no schema, as under OpenClaw's Tool Search.
func signature(schema *jsonschema.Schema) string {
	var parameters []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if slices.Contains(schema.Required, name) {
			name += " (required)"
		}
		parameters = append(parameters, name)
	}
	return "Parameters: " + cmp.Or(strings.Join(parameters, ", "), "none") + "."
}

func commandArguments(command *manifest.Command, input slash.Input) []wit.Argument {
	arguments := []wit.Argument{{Name: "text", Value: input.Text}}
	for name, values := range input.Flags {
		if command.Flags[name] == manifest.ListFlag {
			arguments = append(arguments, wit.Argument{Name: name, Value: toJSON(values), IsJSON: true})
		} else {
			arguments = append(arguments, wit.Argument{Name: name, Value: values[0]})
		}
	}
	return arguments
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // only JSON's own types come here
	return string(text)
}
