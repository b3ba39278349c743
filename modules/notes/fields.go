package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rockpool/modules/notes/frontmatter"
	"rockpool/modules/sdk"
)

type fieldsArgs struct {
	Path        string
	Set, Remove []string
}

func setFields(call *sdk.Call, args fieldsArgs) (sdk.Result, error) {
	changes, err := args.changes()
	if err != nil {
		return sdk.Result{}, err
	}
	old, err := lockNote(args.Path)
	if err != nil {
		return sdk.Result{}, adviseIfMissing(err, args.Path)
	} else if !isMarkdown(old.Path) {
		return sdk.Result{}, fmt.Errorf("%q is not a Markdown note, so it has no fields", old.Path)
	}
	text, changed := old.text, []string{}
	for _, field := range changes {
		before := text
		if text, err = frontmatter.Change(text, field); err != nil {
			return sdk.Result{}, err
		} else if text != before {
			changed = append(changed, field.Name)
		}
	}
	if len(changed) == 0 {
		return sdk.Textf("%s already has its fields as asked.", old.Path).With(written{old.Path, old.Size}), nil
	}
	entry, err := old.replaceWith(call, text)
	if err != nil {
		return sdk.Result{}, err
	}
	return sdk.Textf("Changed %s in %s.", strings.Join(changed, ", "), entry.Path).With(written{entry.Path, entry.Size}), nil
}

// changes has a field for each name, with no values if it is to be removed.
func (a fieldsArgs) changes() (fields []frontmatter.Field, err error) {
	find := func(name string) int {
		return slices.IndexFunc(fields, func(f frontmatter.Field) bool { return f.Name == name })
	}
	for _, assignment := range a.Set {
		name, value, ok := strings.Cut(assignment, "=")
		if strings.HasSuffix(name, " ") { // as in "status = done"
			value = strings.TrimPrefix(value, " ")
		}
		if name = strings.TrimSpace(name); !ok || name == "" {
			return nil, fmt.Errorf(`%q sets no field; write it as "status=done"`, assignment)
		}
		if find(name) < 0 {
			fields = append(fields, frontmatter.Field{Name: name})
		}
		field := &fields[find(name)]
		field.Values = append(field.Values, value)
	}
	for _, name := range a.Remove {
		if name = strings.TrimSpace(name); find(name) >= 0 && fields[find(name)].Values != nil {
			return nil, fmt.Errorf("%q is both set and removed", name)
		}
		fields = append(fields, frontmatter.Field{Name: name})
	}
	if len(fields) == 0 {
		return nil, errors.New("give set, remove or both")
	}
	return fields, nil
}
