package main

import (
	"errors"
	"fmt"
	"strings"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

const setCreateParents = "set create_parents to true, or make it first"

type writeArgs struct {
	Path          string
	Content       string
	CreateParents bool `json:"create_parents"`
	Overwrite     bool
}

type written struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

func writeFile(call *sdk.Call, args writeArgs) (sdk.Result, error) {
	mode, old := wit.Create, note{}
	if args.Overwrite {
		// If the old text cannot be read, the write says why, or has nothing to lose.
		mode = wit.Replace
		old, _ = lockNote(args.Path)
	}
	if old.Stamp != 0 && changedSinceRead(call, old) {
		return sdk.Result{}, fmt.Errorf("%q has changed since you read it, so nothing was written; read it again from the top, or use research_edit_file", old.Path)
	}
	if mask, found := maskedSecret(old.text, args.Content); found {
		return sdk.Result{}, fmt.Errorf("%q is a secret of the note as it was masked for you, and saving it would lose the secret; "+
			"change the text around it with research_edit_file", mask)
	}
	entry, err := write(args, mode)
	if err != nil {
		return sdk.Result{}, advise(err, wit.Exists, "edit it, append to it, or set overwrite to true")
	}
	if key := keyOf(call, entry.Path); key.get() != 0 {
		key.set(fingerprintOf(args.Content))
	}
	return sdk.Textf("Wrote %s (%s).%s", entry.Path, sdk.Plural(entry.Size, "byte"), frontmatterWarning(entry.Path, old.text, args.Content)).
		With(written{entry.Path, entry.Size}), nil
}

func write(args writeArgs, mode wit.WriteMode) (sdk.Entry, error) {
	if err := checkContent(args.Content); err != nil {
		return sdk.Entry{}, err
	}
	entry, err := notes.Write(args.Path, mode, []byte(args.Content), sdk.WriteOptions{Parents: args.CreateParents})
	if !args.CreateParents {
		err = advise(err, wit.NotFound, setCreateParents)
	}
	return entry, err
}

func checkContent(content string) error {
	if strings.Contains(content, "\x00") {
		return errors.New("the text has a NUL character, which would make the note unreadable")
	}
	return nil
}
