package main

import (
	"rockpool/modules/notes/lines"
	"rockpool/modules/notes/markdown"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

func appendFile(_ *sdk.Call, args writeArgs) (sdk.Result, error) {
	old, err := lockNote(args.Path)
	if err != nil && !wit.NotFound.Is(err) {
		return sdk.Result{}, err
	}
	var remark string
	if isMarkdown(old.Path) && markdown.NeedsLineEnd(old.text, args.Content) {
		args.Content, remark = lines.Ending(old.text)+args.Content, " The note had no final line end, so one was added first."
	}
	if lines.CROnly(old.text) { // one LF would make all that it has a single line
		args.Content = lines.Convert(args.Content, "\r")
	}
	entry, err := write(args, wit.Append)
	if err != nil {
		return sdk.Result{}, err
	}
	return sdk.Textf("Added %s to %s (now %s).%s", sdk.Plural(len(args.Content), "byte"), entry.Path, sdk.Plural(entry.Size, "byte"), remark).
		With(written{entry.Path, entry.Size}), nil
}
