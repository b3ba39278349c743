package main

import (
	"fmt"
	"strings"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

func trashFile(_ *sdk.Call, args pathArgs) (sdk.Result, error) {
	version, err := organize.Trash(args.Path)
	if err != nil {
		return sdk.Result{}, err
	}
	return sdk.Textf("Put %s in the trash. To bring it back, call research_restore_file with version %s.", args.Path, version.ID).
		With(map[string]any{"path": args.Path, "version": version.ID}), nil
}

// adviseIfMissing points to the saved versions of a note that is gone, or else to the ways to find it.
func adviseIfMissing(err error, path string) error {
	if wit.NotFound.Is(err) {
		if versions, _ := notes.Versions(path); len(versions) > 0 {
			return fmt.Errorf("%w; if the note was not moved, research_restore_file can bring it back", err)
		}
	}
	return advise(err, wit.NotFound, "look for it with research_search or research_list_dir")
}

type restoreArgs struct {
	Path, Version string
	Offset        int
}

func restoreFile(_ *sdk.Call, args restoreArgs) (sdk.Result, error) {
	if args.Version == "" {
		return listVersions(args.Path, args.Offset)
	}
	entry, err := notes.Restore(args.Path, args.Version)
	if err != nil {
		return sdk.Result{}, advise(err, wit.NotFound, "leave version out to list them")
	}
	return sdk.Textf("Restored %s (%s) from version %s.", entry.Path, sdk.Plural(entry.Size, "byte"), args.Version).
		With(written{entry.Path, entry.Size}), nil
}

type savedVersion struct {
	ID     string     `json:"id"`
	Reason wit.Reason `json:"reason"`
	Size   int64      `json:"size"`
	Saved  string     `json:"saved"`
}

type versionsData struct {
	Path       string         `json:"path"`
	Versions   []savedVersion `json:"versions"`
	NextOffset int            `json:"next_offset,omitempty"`
}

func listVersions(path string, offset int) (sdk.Result, error) {
	const perPage = 50
	versions, err := notes.Versions(path)
	if err != nil {
		return sdk.Result{}, err
	}
	var text strings.Builder
	if len(versions) == 0 {
		fmt.Fprintf(&text, "%s has no saved versions.", path)
	} else {
		fmt.Fprintf(&text, "%s has %s, newest first:", path, sdk.Plural(len(versions), "saved version"))
	}
	data := versionsData{Path: path, Versions: []savedVersion{}}
	for i := offset; i < len(versions); i++ {
		if i-offset == perPage {
			data.NextOffset = i
			fmt.Fprintf(&text, "\n[There is more. To go on, call again with offset=%d.]", i)
			break
		}
		v := versions[i]
		data.Versions = append(data.Versions, savedVersion{v.ID, v.Reason, v.Size, timestamp(v.SavedMs)})
		fmt.Fprintf(&text, "\n%s (%d B, %s %s)", v.ID, v.Size, v.Reason, timestamp(v.SavedMs))
	}
	return sdk.Result{Text: []string{text.String()}, Data: data}, nil
}
