package frontmatter

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"rockpool/modules/notes/lines"
)

// maxSize bounds the YAML that is parsed, whose tree takes far more memory than its text.
const maxSize = 256 << 10

// Field is a property of a note. A field inside another has a name such as "outer.inner".
type Field struct {
	Name string
	// Values are a list's items, or the one value. An empty field has none.
	Values []string
}

// Fields reads a note's frontmatter, or else the "name:: value" lines with which a Logseq page starts.
func Fields(note string) ([]Field, error) {
	note = lines.WithLF(note)
	block := Find(note)
	if !block.Exists() {
		return pageProperties(note[block.Body:]), nil
	}
	pairs, err := parse(note[block.Start:block.End])
	return flatten("", pairs), err
}

// Values gives the values of all fields with this name, in any letter case.
func Values(fields []Field, name string) (values []string, found bool) {
	for _, field := range fields {
		if strings.EqualFold(field.Name, name) {
			values, found = append(values, field.Values...), true
		}
	}
	return values, found
}

// Check says why the frontmatter that a note seems to start with cannot be read.
func Check(note string) error {
	note = lines.WithLF(note)
	block := Find(note)
	if first := lines.End(note, block.Body); !block.Exists() && isDashes(note[block.Body:first]) && strings.Contains(note[first:lines.End(note, first)], ":") {
		return errors.New("no line of three dashes closes it")
	}
	pairs, err := parse(note[block.Start:block.End])
	seen := map[string]bool{}
	for _, p := range pairs {
		if seen[p.key.Value] {
			return fmt.Errorf("it has the field %q twice", p.key.Value)
		}
		seen[p.key.Value] = true
	}
	return err
}

type pair struct{ key, value *yaml.Node }

// parse returns the top-level fields. Their line numbers, and those in an error, are the note's.
func parse(text string) ([]pair, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("it is over %d KiB", maxSize>>10)
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("\n"+text), &document); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`it is not a list of "name: value" fields`)
	}
	return pairsOf(document.Content[0]), nil
}

func pairsOf(mapping *yaml.Node) (pairs []pair) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		pairs = append(pairs, pair{mapping.Content[i], mapping.Content[i+1]})
	}
	return pairs
}

func flatten(prefix string, pairs []pair) (fields []Field) {
	for _, p := range pairs {
		fields = append(fields, Field{prefix + p.key.Value, scalars(p.value)})
		if p.value.Kind == yaml.MappingNode {
			fields = append(fields, flatten(prefix+p.key.Value+".", pairsOf(p.value))...)
		}
	}
	return fields
}

func scalars(node *yaml.Node) (values []string) {
	if node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode && node.Value != "" && node.Tag != "!!null" {
		return []string{node.Value}
	}
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			values = append(values, scalars(item)...)
		}
	}
	return values
}
