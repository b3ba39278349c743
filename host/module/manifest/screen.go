package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rockpool/host/internal/config"
	"rockpool/host/internal/jsontext"
)

const (
	maxDepth = 32
	// maxPatterns is small because a few bytes of a pattern can compile to megabytes.
	maxPatterns = 8 << 10
)

// screen refuses, before anything is decoded or compiled, a manifest that could exhaust the host.
func screen(data []byte) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return config.ExplainJSON(data, err)
	}
	if jsontext.Depth(data) > maxDepth+1 {
		return fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	return new(screener).walk(gjson.ParseBytes(data))
}

type screener struct{ patternBytes int }

// walk sees a repeated key each time, and in any letter case, as the decoder does.
func (s *screener) walk(node gjson.Result) (err error) {
	node.ForEach(func(key, child gjson.Result) bool {
		is := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(key.Str, name) })
		}
		if is("pattern", "refuse") && child.Type == gjson.String || is("patternProperties", "flags", "operands") {
			s.patternBytes += len(child.Raw)
		}
		switch {
		case is("$ref", "$dynamicRef"):
			// One that refers to itself would send the validator round for ever, and not every model provider takes them.
			err = fmt.Errorf("schemas must be written out, without %s", key.Str)
		case s.patternBytes > maxPatterns:
			err = fmt.Errorf("its patterns are over the limit of %d KiB in all", maxPatterns>>10)
		case child.Type == gjson.JSON:
			err = s.walk(child)
		}
		return err == nil
	})
	return err
}
