package wit_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// contract is a WIT package, or the Go that should match it, in comparable form.
type contract struct {
	Version string
	// Types are "record { name: type, ... }" or "enum { case, ... }".
	Types map[string]string
	// Imports and Exports are "(request type) -> reply type".
	Imports, Exports map[string]string
}

var (
	comments = regexp.MustCompile(`//.*`)
	spaces   = regexp.MustCompile(`\s+`)
)

// parseWIT takes the subset of WIT that README.md maps, and refuses anything else.
func parseWIT(text string) (contract, error) {
	c := contract{Types: map[string]string{}, Imports: map[string]string{}, Exports: map[string]string{}}
	text = strings.ReplaceAll(spaces.ReplaceAllString(comments.ReplaceAllString(text, ""), " "), "%", "")
	var current string
	var imported []string
	owners := map[string]string{}
	rules := map[string]func(m []string){
		`package rockpool:module@([\d.]+);`: func(m []string) {
			if c.Version != "" && c.Version != m[1] {
				m[1] = c.Version + " and " + m[1]
			}
			c.Version = m[1]
		},
		`(?:interface|world) ([a-z-]+) \{`: func(m []string) { current = m[1] },
		`\}`:                               func([]string) {},
		`use [a-z-]+\.\{[a-z, -]+\};`:      func([]string) {},
		`import ([a-z-]+);`:                func(m []string) { imported = append(imported, m[1]) },
		`(record|enum) ([a-z-]+) \{ ([^{}]*?),? \}`: func(m []string) { c.Types[m[2]] = m[1] + " { " + m[3] + " }" },
		`(export )?([a-z-]+): func\((?:[a-z-]+: ([a-z0-9-]+))?\)( -> [^;]+)?;`: func(m []string) {
			if signature := "(" + m[3] + ")" + m[4]; m[1] != "" {
				c.Exports[m[2]] = signature
			} else {
				c.Imports[m[2]], owners[m[2]] = signature, current
			}
		},
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		before := len(text)
		for pattern, apply := range rules {
			if m := regexp.MustCompile("^" + pattern).FindStringSubmatch(text); m != nil {
				text = text[len(m[0]):]
				apply(m)
				break
			}
		}
		if len(text) == before {
			return c, fmt.Errorf("outside the subset: %.60s", text)
		}
	}
	for function, owner := range owners {
		if !slices.Contains(imported, owner) {
			return c, fmt.Errorf("the world does not import %s, which has %s", owner, function)
		}
	}
	return c, nil
}
