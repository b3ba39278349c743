package process

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"rockpool/host/internal/terminal"
	"rockpool/host/module/manifest"
)

// Describe says in plain words, with the owner's real values, all that the
// grant allows. The first line is the summary.
func (g *Grant) Describe() []string {
	program := g.expandHome(g.Program())
	if path, err := exec.LookPath(program); err == nil {
		program = quoteAll(path)
	} else {
		program = quoteAll(program) + " (not found now)"
	}
	lines := []string{
		fmt.Sprintf("Run the program %s with all your rights, outside the sandbox, only in these ways:", program),
	}
	start := append([]string{g.name()}, g.prefix()...)
	for _, name := range slices.Sorted(maps.Keys(g.rules.Subcommands)) {
		rules := g.rules.Subcommands[name]
		lines = append(lines, quoteAll(slices.Concat(start, strings.Fields(name), rules.Always)...)+g.describeValues(rules))
	}
	if server := g.rules.Server; server != nil {
		lines = append(lines, fmt.Sprintf("%s, kept running until idle for %.0f minutes", quoteAll(slices.Concat(start, server.Args)...), g.idleAfter.Minutes()))
		for _, tool := range slices.Sorted(maps.Keys(server.Tools)) {
			lines = append(lines, fmt.Sprintf("its tool %s, with %s", quoteAll(tool), describeSchema(server.Tools[tool])))
		}
	}
	lines = append(lines, fmt.Sprintf("working in %s or a folder under it, with at most %d MiB of output",
		quoteAll(g.rules.Path.Get(g.module.Settings)), g.maxOutput()>>20))
	if len(g.rules.PassEnv) > 0 {
		lines = append(lines, "seeing your environment variables "+strings.Join(g.rules.PassEnv, ", "))
	}
	if len(g.rules.Env) > 0 {
		lines = append(lines, "and the fixed variables "+quoteAll(environ(g.rules.Env)...))
	}
	return lines
}

func (g *Grant) describeValues(rules manifest.Subcommand) string {
	var text strings.Builder
	for _, flag := range slices.Sorted(maps.Keys(rules.Flags)) {
		fmt.Fprintf(&text, " [%s%s]", flag, describePattern(rules.Flags[flag]))
	}
	if g.rules.EndFlags && len(rules.Operands) > 0 {
		text.WriteString(" --")
	}
	for _, operand := range rules.Operands {
		text.WriteString(describePattern(operand))
	}
	if rules.Refuse != nil {
		text.WriteString(", never with" + describePattern(*rules.Refuse))
	}
	if rules.StopAfter != "" {
		fmt.Fprintf(&text, ", stopped once it prints %q", rules.StopAfter)
	}
	return text.String()
}

func describePattern(pattern manifest.Pattern) string {
	switch pattern.Source {
	case "":
		return ""
	case ".+", ".*":
		return " <any text>"
	case "[0-9]+":
		return " <a number>"
	}
	return fmt.Sprintf(" <text matching %#q>", pattern.Source)
}

func describeSchema(schema json.RawMessage) string {
	var object struct {
		Properties           map[string]any
		PatternProperties    map[string]any
		AdditionalProperties any
	}
	_ = json.Unmarshal(schema, &object) // what it cannot read counts as open
	switch {
	case object.AdditionalProperties != false || len(object.PatternProperties) > 0:
		return "any arguments"
	case len(object.Properties) == 0:
		return "no arguments"
	}
	return "the arguments " + quoteAll(slices.Sorted(maps.Keys(object.Properties))...)
}

func quoteAll(words ...string) string { return terminal.Words(words, " ") }
