package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"rockpool/host/grant/process"
	"rockpool/host/internal/terminal"
	"rockpool/host/module/manifest"
)

// program reads a process grant. Nobody can tell whether one pattern or schema allows less than
// another, so a way to run the program is either as it was, or new.
func (m reader) program(grant manifest.Grant) right {
	lines := process.New(m.installed, m.Module, grant).Describe()
	r := right{text: lines[0], details: lines[1:], amounts: []int64{cmp.Or(grant.MaxMiB, manifest.DefaultMaxMiB)}}
	r.smallPrint = []string{"program: " + m.source(grant.Program), "folder: " + m.source(grant.Path)}
	for _, prefix := range grant.Prefix {
		r.smallPrint = append(r.smallPrint, prefix.Flag+": "+m.source(prefix.Value))
	}
	r.subject = asJSON(grant.Kind, r.smallPrint, grant.Env, grant.EndFlags)
	r.powers = slices.Clone(grant.PassEnv)
	for name, subcommand := range grant.Subcommands {
		r.powers = append(r.powers, asJSON(name, subcommand))
	}
	if server := grant.Server; server != nil {
		rules := []string{"server, and the files that restart it: " + asJSON(server.Args, server.RestartOn)}
		for _, name := range slices.Sorted(maps.Keys(server.Tools)) {
			rules = append(rules, "server tool, and its schema: "+asJSON(name, server.Tools[name]))
		}
		r.powers, r.smallPrint = append(r.powers, rules...), append(r.smallPrint, rules...)
	}
	return r
}

// source tells where a value comes from, whatever the config.
func (m reader) source(value manifest.Value[string]) string {
	if value.Setting == "" {
		return terminal.Word(value.Literal)
	}
	kind := cmp.Or(m.Manifest.Settings[value.Setting].Format, "text")
	return fmt.Sprintf("the %s in %s.%s, by default %s", terminal.Word(kind), m.Name(), value.Setting, terminal.Word(value.Get(m.defaults)))
}

func asJSON(values ...any) string {
	text, _ := json.Marshal(values) // they came from JSON
	return string(text)
}
