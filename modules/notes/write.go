package main

import (
	"errors"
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

func writeFile(_ *sdk.Call, args writeArgs) (sdk.Result, error) {
	mode := wit.Create
	if args.Overwrite {
		mode = wit.Replace
	}
	entry, err := write(args, mode)
	if err != nil {
		return sdk.Result{}, advise(err, wit.Exists, "edit it, append to it, or set overwrite to true")
	}
	return sdk.Textf("Wrote %s (%s).", entry.Path, sdk.Plural(entry.Size, "byte")).With(written{entry.Path, entry.Size}), nil
}

func appendFile(_ *sdk.Call, args writeArgs) (sdk.Result, error) {
	if err := checkAppendable(args.Path); err != nil && !wit.NotFound.Is(err) {
		return sdk.Result{}, err
	}
	entry, err := write(args, wit.Append)
	if err != nil {
		return sdk.Result{}, err
	}
	return sdk.Textf("Added %s to %s (now %s).", sdk.Plural(len(args.Content), "byte"), entry.Path, sdk.Plural(entry.Size, "byte")).
		With(written{entry.Path, entry.Size}), nil
}

// checkAppendable keeps UTF-8 out of a file in another encoding.
func checkAppendable(path string) error {
	if err := notes.Lock(path, false); err != nil {
		return err
	}
	content, err := notes.ReadFile(path)
	if err != nil {
		return err
	}
	return checkText(path, content)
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
