package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"rockpool/wit"
)

// Process is the kind of grant that runs one program. Its path is the working
// folder, and its maxMiB caps the output.
const Process Kind = "process"

// ProcessRules are the fields that only a process grant has. docs/process-grant.md documents them.
type ProcessRules struct {
	Program Value[string] `json:"program,omitzero"`
	// Prefix comes first on every command line.
	Prefix []SettingFlag `json:"prefix,omitempty"`
	// PassEnv are the host's variables that the program sees, and Env are fixed ones.
	PassEnv []string          `json:"passEnv,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// EndFlags puts "--" before the operands. Without it none may start with a dash.
	EndFlags    bool                  `json:"endFlags,omitempty"`
	Subcommands map[string]Subcommand `json:"subcommands,omitempty"`
	Server      *Server               `json:"server,omitempty"`
}

// SettingFlag is a flag whose value is a setting. It is left out while that is not set.
type SettingFlag struct {
	Flag  string        `json:"flag"`
	Value Value[string] `json:"value"`
}

// Subcommand is one way to run the program to its end.
type Subcommand struct {
	// Always are arguments that the host adds.
	Always []string `json:"always,omitempty"`
	// Flags maps each flag to what its value must match. The empty pattern means no value.
	Flags map[string]Pattern `json:"flags,omitempty"`
	// Operands has a pattern for each operand.
	Operands []Pattern `json:"operands,omitempty"`
	// Refuse, if set, matches values that are refused although their own pattern fits.
	Refuse *Pattern `json:"refuse,omitempty"`
	// StopAfter, if set, ends the program as soon as it has printed a line that holds this text.
	StopAfter string `json:"stopAfter,omitempty"`
}

// Server is the way to run the program as an MCP server on stdio.
type Server struct {
	Args []string `json:"args"`
	// Tools maps each tool that may be called to the schema of its arguments.
	Tools map[string]json.RawMessage `json:"tools"`
	// RestartOn are files and folders that the server reads only when it starts.
	RestartOn []string `json:"restartOn,omitempty"`
}

// Tool returns one of the server's tools, whose Schema is what its arguments must fit.
func (s *Server) Tool(name string) Tool { return Tool{Name: name, InputSchema: s.Tools[name]} }

// Pattern is a regular expression that a whole value must match. Its dot matches line breaks too.
type Pattern struct {
	Source string
	whole  *regexp.Regexp
}

// Matches reports whether all of value matches.
func (p Pattern) Matches(value string) bool { return p.whole != nil && p.whole.MatchString(value) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.Source = string(text)
	// Compiled alone first, because "a)|(b" would slip out of the anchors.
	if _, err = regexp.Compile(p.Source); err == nil {
		p.whole, err = regexp.Compile(`^(?s:` + p.Source + `)$`)
	}
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.Source), nil }

func (g Grant) hasProcessRules() bool { return !reflect.ValueOf(g.ProcessRules).IsZero() }

func (g Grant) checkProcess(m *Manifest) error {
	const maxOutputMiB = wit.MaxRead >> 20
	others := Grant{Kind: g.Kind, When: g.When, Path: g.Path, MaxMiB: g.MaxMiB, ProcessRules: g.ProcessRules}
	switch {
	case !reflect.DeepEqual(g, others):
		return errors.New("a process grant takes none of the fields that describe files, except path and maxMiB")
	case g.Program.Setting == "":
		return errors.New(`program must be "$name", a string setting, so that the owner can change it`)
	case g.Path.Setting == "" || m.Settings[g.Path.Setting].Format != PathFormat:
		return errors.New(`path, the working folder, must be "$name", a setting with "format": "path"`)
	case g.MaxMiB < 0 || g.MaxMiB > maxOutputMiB:
		return fmt.Errorf("maxMiB must be from 1 to %d", maxOutputMiB)
	case len(g.Subcommands) == 0 && g.Server == nil:
		return errors.New("a process grant needs subcommands or a server")
	}
	problems := []error{checkValue(m, &g.Program, "string")}
	for _, name := range append(slices.Collect(maps.Keys(g.Env)), g.PassEnv...) {
		problems = append(problems, checkName("variable", name, plainName))
	}
	for _, prefix := range g.Prefix {
		problems = append(problems, checkFlag(prefix.Flag), checkValue(m, &prefix.Value, "string"))
	}
	for _, subcommand := range g.Subcommands {
		for flag := range subcommand.Flags {
			problems = append(problems, checkFlag(flag))
		}
	}
	return errors.Join(problems...)
}

func checkFlag(flag string) error {
	name := strings.TrimLeft(flag, "-")
	if name == flag {
		return fmt.Errorf("flag %.70q must start with a dash", flag)
	}
	return checkName("flag", name, plainName)
}

// serverTools are the tools of other programs that the module may call.
func (m *Manifest) serverTools() []Tool {
	var tools []Tool
	for _, grant := range m.Grants {
		if grant.Server != nil {
			for name := range grant.Server.Tools {
				tools = append(tools, grant.Server.Tool(name))
			}
		}
	}
	return tools
}
