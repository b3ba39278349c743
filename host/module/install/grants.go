package install

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rockpool/host/internal/terminal"
	"rockpool/host/module/manifest"
)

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
		case manifest.Process:
			r = m.program(grant)
		default:
			panic("no words for a grant of kind " + grant.Kind) // nobody may agree to what is not shown
		}
		r.name = "grant " + name
		m.when(&r, grant.When)
		rights = append(rights, r)
	}
	return rights
}

var verbWords = map[manifest.Verb]string{
	manifest.Read: "read", manifest.List: "list", manifest.Create: "create", manifest.Replace: "overwrite",
	manifest.Append: "append", manifest.Mkdir: "make folders", manifest.Move: "move", manifest.Trash: "trash",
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
	where := m.realPath(grant.Path.Get(m.Settings)) + m.origin(setting)
	switch grant.Kind {
	case manifest.File:
		where = "the file " + where
	case manifest.TypedFolder:
		where = "the folder that an authorised sender types after " + strings.Join(commands, " or ")
	default:
		where = "the folder " + where
	}
	r.text, r.details = "use "+where, []string{"to " + strings.Join(verbs, ", ")}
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
		r.powers = append(r.powers, "history") // it reaches the versions that other modules left in the folder
		r.details = append(r.details, fmt.Sprintf("%d earlier versions of each file are kept", grant.History))
	}
	r.guard(grant.Access == manifest.Private, "only you can read new files")
	if grant.Access == manifest.Public {
		r.powers, r.details = append(r.powers, "public"), append(r.details, "every user of this machine can read new files")
	}
	return r
}

func (m reader) realPath(path string) string {
	if path == "" {
		return "a place that you have yet to set"
	}
	path = throughLinks(path)
	if strings.HasPrefix(throughLinks(m.installed.Config.Home)+"/", strings.TrimSuffix(path, "/")+"/") {
		return terminal.Word(path) + ", which holds YOUR WHOLE HOME FOLDER"
	}
	return terminal.Word(path)
}

// throughLinks resolves as much of a path as exists.
func throughLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(target, path)
	}
	return filepath.Join(throughLinks(filepath.Dir(path)), filepath.Base(path))
}
