package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"rockpool/host/internal/terminal"
	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
)

// right is one thing that an owner agrees to: a grant, a limit, or a way to call the module.
//
// Its text tells what holds under the owner's config. The rest is taken from the manifest alone, by
// the settings' names and defaults, so a comparison holds under any config.
type right struct {
	// name pairs a right with its earlier self, for showing a difference.
	name    string
	text    string
	details []string
	// smallPrint is shown only where it differs.
	smallPrint []string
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
	installed *catalog.Catalog
	defaults  manifest.Settings
}

func read(installed *catalog.Catalog, m *catalog.Module) reader {
	return reader{m, installed, m.Manifest.Defaults()}
}

func (m reader) rights() []right { return slices.Concat(m.entryPoints(), m.asked()) }

// asked is what the module may do, as against who may call it.
func (m reader) asked() []right {
	rights := slices.Concat(m.grants(), m.limits())
	if replaces := m.Manifest.Replaces; replaces != nil {
		rights = append(rights, m.succession(replaces))
	}
	return rights
}

// succession is what migrate would do on the module's word: write these defaults into the
// config, and leave the new tools to whoever has the old ones that they name.
func (m reader) succession(replaces *manifest.Replaces) right {
	r := right{
		name: "replaces", subject: asJSON(replaces.Plugin, replaces.NewTools),
		text: "take the place and the settings of the OpenClaw plugin " + replaces.Plugin + ", if you run `rockpool migrate`",
	}
	for _, name := range slices.Sorted(maps.Keys(replaces.Defaults)) {
		r.powers = append(r.powers, asJSON(name, replaces.Defaults[name]))
		r.details = append(r.details, fmt.Sprintf("which may set %s.%s to %s", m.Name(), name, terminal.Word(fmt.Sprint(replaces.Defaults[name]))))
	}
	for _, name := range slices.Sorted(maps.Keys(replaces.NewTools)) {
		r.smallPrint = append(r.smallPrint, name+" goes to agents that have: "+cmp.Or(words(replaces.NewTools[name]), "nothing"))
	}
	return r
}

// origin names the setting behind a value, and the default if the owner has set another.
func (m reader) origin(setting string) string {
	if setting == "" {
		return ""
	}
	if fallback, ok := m.defaults[setting]; ok && m.Configured[setting] {
		return fmt.Sprintf(" (setting %s.%s, by default %s)", m.Name(), setting, terminal.Word(fmt.Sprint(fallback)))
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
	r.only = []string{}
	for _, item := range list.Get(m.defaults) {
		r.only = append(r.only, "item "+item)
	}
	if list.Setting != "" { // whatever its default, the owner may have filled it for another purpose
		r.only, r.guards = append(r.only, "setting "+list.Setting), append(r.guards, "only "+list.Setting)
	}
	r.details = append(r.details, what+": "+cmp.Or(words(list.Get(m.Settings)), "none")+m.origin(list.Setting))
}

func (m reader) entryPoints() (rights []right) {
	for _, tool := range m.Manifest.Tools {
		r := right{name: "tool " + tool.Name, subject: "tool " + tool.Name, text: "tool " + tool.Name}
		// Clients go by these hints when they decide whether to ask before a call.
		if tool.ReadOnly {
			r.powers, r.details = []string{"read-only"}, []string{"says it is read-only"}
		}
		r.guard(tool.Destructive, "says it is destructive")
		r.guard(tool.Optional, "hidden in OpenClaw until you allow it")
		m.when(&r, tool.When)
		m.restrict(&r, "only for these agents", tool.Agents)
		rights = append(rights, r)
	}
	for _, command := range m.Manifest.Commands {
		r := right{name: "/" + command.Name, subject: "/" + command.Name, text: "command /" + command.Name}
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
		name: "time", subject: "time", amounts: []int64{int64(byDefault)}, ordinary: max(timeout, byDefault) <= manifest.DefaultTimeout,
		text: fmt.Sprintf("take %s for a call%s; the usual limit is %s", timeout, m.origin(limits.TimeoutMs.Setting), manifest.DefaultTimeout),
	}
	if setting := limits.TimeoutMs.Setting; setting != "" {
		clock.powers, clock.guards = []string{setting}, []string{setting}
	}
	mib := limits.Memory() >> 20
	return []right{clock, {
		name: "memory", subject: "memory", amounts: []int64{mib}, ordinary: mib <= manifest.DefaultMemoryMiB,
		text: fmt.Sprintf("use %d MiB of memory; the usual limit is %d MiB", mib, manifest.DefaultMemoryMiB),
	}}
}
