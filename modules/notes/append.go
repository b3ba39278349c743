package main

import (
	"strings"

	"rockpool/modules/notes/lines"
	"rockpool/modules/notes/markdown"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

type appendArgs struct {
	writeArgs
	Heading string
}

func appendFile(call *sdk.Call, args appendArgs) (sdk.Result, error) {
	old, err := lockNote(args.Path)
	if err == nil && args.Heading != "" {
		return appendToSection(call, old, args)
	}
	if err != nil && (args.Heading != "" || !wit.NotFound.Is(err)) {
		return sdk.Result{}, err
	}
	var remark string
	if isMarkdown(old.Path) && markdown.NeedsLineEnd(old.text, args.Content) {
		args.Content, remark = lines.Ending(old.text)+args.Content, " The note had no final line end, so one was added first."
	}
	if lines.CROnly(old.text) { // one LF would make all that it has a single line
		args.Content = lines.Convert(args.Content, "\r")
	}
	entry, err := write(args.writeArgs, wit.Append)
	if err != nil {
		return sdk.Result{}, err
	}
	recordChange(call, old, old.text+args.Content)
	return sdk.Textf("Added %s to %s (now %s).%s", sdk.Plural(len(args.Content), "byte"), entry.Path, sdk.Plural(entry.Size, "byte"), remark).
		With(written{entry.Path, entry.Size}), nil
}

// appendToSection adds whole lines after a section's last text, so the blank lines before the next heading stay there.
func appendToSection(call *sdk.Call, old note, args appendArgs) (sdk.Result, error) {
	if err := checkContent(args.Content); err != nil {
		return sdk.Result{}, err
	}
	section, err := markdown.FindSection(old.text, args.Heading)
	if err != nil {
		return sdk.Result{}, err
	}
	view := lines.WithLF(old.text)
	at := lines.End(view, len(strings.TrimRight(view[:section.End], " \t\r\n")))
	added := strings.TrimSuffix(lines.Convert(args.Content, "\n"), "\n") + "\n"
	if view[at-1] != '\n' {
		added = "\n" + added
	}
	added = lines.Convert(added, lines.Ending(old.text))
	entry, err := old.replaceWith(call, old.text[:at]+added+old.text[at:])
	if err != nil {
		return sdk.Result{}, err
	}
	return sdk.Textf("Added %s under %q in %s.", sdk.Plural(len(added), "byte"), section.Text, entry.Path).With(written{entry.Path, entry.Size}), nil
}
