package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rockpool/host/catalog"
	"rockpool/host/manifest"
)

// right is one thing that an owner agrees to: a grant, a limit, or a way to call the module.
//
// Its text tells what holds under the owner's config. The rest is taken from the manifest alone, by
// the settings' names and defaults, so a comparison holds under any config.
type right struct {
	text    string
	details []string
	// ordinary rights are shown only when they change.
	ordinary bool

	subject string
	// A right is wider with another power, without a guard, with more in only, or with a larger amount.
	powers, guards []string
	only           []string // nil is no restriction
	amounts        []int64
}

func (r right) within(old right) bool {
	return r.subject == old.subject && subset(r.powers, old.powers) && subset(old.guards, r.guards) &&
		(old.only == nil || r.only != nil && subset(r.only, old.only)) &&
		slices.EqualFunc(r.amounts, old.amounts, func(amount, before int64) bool { return amount <= before })
}

func subset(some, all []string) bool {
	set := make(map[string]bool, len(all))
	for _, item := range all {
		set[item] = true
	}
	return !slices.ContainsFunc(some, func(item string) bool { return !set[item] })
}

// guard adds a restriction, and its words.
func (r *right) guard(applies bool, text string) {
	if applies {
		r.guards, r.details = append(r.guards, text), append(r.details, text)
	}
}

// reader reads the rights out of a configured module.
type reader struct {
	*catalog.Module
	defaults manifest.Settings
}

func read(m *catalog.Module) reader {
	defaults := manifest.Settings{}
	for name, schema := range m.Manifest.Settings {
		var value any
		if json.Unmarshal(schema.Default, &value) == nil {
			defaults[name] = value
		}
	}
	return reader{m, defaults}
}

func (m reader) rights() []right { return slices.Concat(m.entryPoints(), m.grants(), m.limits()) }

// origin names the setting behind a value, and the default if the owner has set another.
func (m reader) origin(setting string) string {
	if setting == "" {
		return ""
	}
	if fallback, ok := m.defaults[setting]; ok && m.Configured[setting] {
		return fmt.Sprintf(" (setting %s.%s, by default %s)", m.Name(), setting, word(fmt.Sprint(fallback)))
	}
	return fmt.Sprintf(" (setting %s.%s)", m.Name(), setting)
}

func (m reader) when(r *right, when *manifest.Value[bool]) {
	if when == nil {
		return
	}
	r.guard(when.Setting == "" && !when.Literal, "switched off")
	if when.Setting != "" {
		r.guards = append(r.guards, "when "+when.Setting)
		state := map[bool]string{true: "on", false: "off"}[when.Get(m.Settings)]
		r.details = append(r.details, "only when switched on; now "+state+m.origin(when.Setting))
	}
	if !when.Get(m.defaults) {
		r.guards = append(r.guards, "off by default")
	}
}

func (m reader) restrict(r *right, what string, list *manifest.Value[[]string]) {
	if list == nil {
		return
	}
	r.only = append([]string{}, list.Get(m.defaults)...)
	if list.Setting != "" {
		r.guards = append(r.guards, "only "+list.Setting)
	}
	r.details = append(r.details, what+": "+cmp.Or(words(list.Get(m.Settings)), "none")+m.origin(list.Setting))
}

func (m reader) entryPoints() (rights []right) {
	for _, tool := range m.Manifest.Tools {
		r := right{subject: "tool " + tool.Name, text: "tool " + tool.Name}
		// Clients go by these hints when they decide whether to ask before a call.
		if tool.ReadOnly {
			r.powers, r.text = []string{"read-only"}, r.text+" (says it is read-only)"
		}
		r.guard(tool.Destructive, "says it is destructive")
		r.guard(tool.Optional, "hidden in OpenClaw until you allow it")
		m.when(&r, tool.When)
		m.restrict(&r, "only for these agents", tool.Agents)
		rights = append(rights, r)
	}
	for _, command := range m.Manifest.Commands {
		r := right{subject: "/" + command.Name, text: "command /" + command.Name}
		if open := command.Open; open != nil {
			if open.Setting != "" {
				r.powers = append(r.powers, "opened by "+open.Setting)
			}
			if slices.Contains(open.Get(m.defaults), command.Name) {
				r.powers = append(r.powers, "open")
			}
			if m.Opens(command) {
				r.details = []string{"OPEN to unauthorised senders" + m.origin(open.Setting)}
			} else if r.powers != nil {
				r.details = []string{"closed to unauthorised senders" + m.origin(open.Setting)}
			}
		}
		rights = append(rights, r)
	}
	return rights
}

func (m reader) limits() []right {
	limits := m.Manifest.Limits
	timeout, byDefault := limits.Timeout(m.Settings), limits.Timeout(m.defaults)
	clock := right{
		subject: "time", amounts: []int64{int64(byDefault)}, ordinary: max(timeout, byDefault) <= manifest.DefaultTimeout,
		text: fmt.Sprintf("take %s for a call%s; the usual limit is %s", timeout, m.origin(limits.TimeoutMs.Setting), manifest.DefaultTimeout),
	}
	if setting := limits.TimeoutMs.Setting; setting != "" {
		clock.guards = []string{setting}
	}
	mib := limits.Memory() >> 20
	return []right{clock, {
		subject: "memory", amounts: []int64{mib}, ordinary: mib <= manifest.DefaultMemoryMiB,
		text: fmt.Sprintf("use %d MiB of memory; the usual limit is %d MiB", mib, manifest.DefaultMemoryMiB),
	}}
}

func (m reader) grants() (rights []right) {
	for _, name := range slices.Sorted(maps.Keys(m.Manifest.Grants)) {
		grant := m.Manifest.Grants[name]
		var r right
		switch grant.Kind {
		case manifest.Cache:
			mib := cmp.Or(grant.MaxMiB, manifest.DefaultMaxMiB)
			r = right{subject: "cache " + name, amounts: []int64{mib}, text: fmt.Sprintf("keep a private cache of up to %d MiB", mib)}
		case manifest.Folder, manifest.File, manifest.TypedFolder:
			r = m.files(grant)
		}
		m.when(&r, grant.When)
		rights = append(rights, r)
	}
	return rights
}

var verbWords = map[manifest.Verb]string{
	manifest.Read: "read", manifest.List: "list", manifest.Create: "create", manifest.Replace: "overwrite",
	manifest.Append: "append to", manifest.Mkdir: "make folders for", manifest.Move: "move", manifest.Trash: "trash",
}

func (m reader) files(grant manifest.Grant) right {
	setting, mib := grant.Path.Setting, cmp.Or(grant.MaxMiB, manifest.DefaultMaxMiB)
	r := right{
		subject: fmt.Sprintf("%s %s %q", grant.Kind, setting, grant.Path.Get(m.defaults)),
		amounts: []int64{mib, -int64(grant.History)},
	}
	var verbs, commands []string
	for _, verb := range grant.Verbs {
		if !slices.Contains(verbs, verbWords[verb]) {
			verbs = append(verbs, verbWords[verb])
		}
	}
	for _, command := range grant.Commands {
		commands = append(commands, "/"+command)
	}
	r.powers = slices.Concat(verbs, commands)
	where := realPath(grant.Path.Get(m.Settings)) + m.origin(setting)
	switch grant.Kind {
	case manifest.File:
		where = "the file " + where
	case manifest.TypedFolder:
		where = "files in the folder that an authorised sender types after " + strings.Join(commands, " or ")
	default:
		where = "files in " + where
	}
	r.text = strings.Join(verbs, ", ") + " " + where
	m.restrict(&r, "only names that end in", grant.Extensions)
	if grant.Extensions == nil && grant.Kind != manifest.File {
		r.details = append(r.details, "files of every kind")
	}
	for _, name := range grant.Blocked {
		r.guards = append(r.guards, "blocked "+name)
	}
	if len(grant.Blocked) > 0 {
		r.details = append(r.details, "never anything named "+words(grant.Blocked))
	}
	if mib != manifest.DefaultMaxMiB {
		r.details = append(r.details, fmt.Sprintf("up to %d MiB a file; the usual limit is %d MiB", mib, manifest.DefaultMaxMiB))
	}
	if grant.History > 0 {
		r.details = append(r.details, fmt.Sprintf("%d earlier versions of each file are kept", grant.History))
	}
	r.guard(grant.Access == manifest.Private, "only you can read new files")
	if grant.Access == manifest.Public {
		r.powers, r.details = append(r.powers, "public"), append(r.details, "every user of this machine can read new files")
	}
	return r
}

// realPath shows where a path leads, through the links in as much of it as exists.
func realPath(path string) string {
	if path == "" {
		return "a place that you have yet to set"
	}
	existing := path
	for existing != filepath.Dir(existing) {
		if target, err := filepath.EvalSymlinks(existing); err == nil {
			path = filepath.Join(target, path[len(existing):])
			break
		}
		existing = filepath.Dir(existing)
	}
	if home, _ := os.UserHomeDir(); strings.HasPrefix(home+"/", strings.TrimSuffix(path, "/")+"/") {
		return word(path) + ", which holds YOUR WHOLE HOME FOLDER"
	}
	return word(path)
}
