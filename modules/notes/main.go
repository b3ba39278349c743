// The notes module gives an agent a small file API for research notes, so that
// it needs no shell. The host enforces the root, extensions and blocked folders.
package main

import (
	"fmt"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

// The grants. Organize and boards exist only with the setting organize, and images with its own.
const (
	notes    = sdk.Folder("notes")
	organize = sdk.Folder("organize")
	boards   = sdk.Folder("boards")
	images   = sdk.Folder("images")
	cache    = sdk.Folder("index")
	// records holds what agents have read, and the plans of unfinished moves.
	records = sdk.Folder("records")
	models  = sdk.Embedding("meaning")
)

var settings struct{ Images bool }

func init() {
	sdk.Settings(&settings)
	sdk.Tool("research_read_file", readFile)
	sdk.Tool("research_read_many", readMany)
	sdk.Tool("research_write_file", writeFile)
	sdk.Tool("research_append_file", appendFile)
	sdk.Tool("research_edit_file", editFile)
	sdk.Tool("research_set_fields", setFields)
	sdk.Tool("research_search", searchNotes)
	sdk.Tool("research_find", findNotes)
	models.OnDone(embedMore)
	sdk.Tool("research_list_dir", listDir)
	sdk.Tool("research_mkdir", mkdir)
	sdk.Tool("research_stat", stat)
	sdk.Tool("research_restore_file", restoreFile)
	sdk.Tool("research_move", move)
	sdk.Tool("research_trash_file", trashFile)
}

func main() {}

// advise adds the way out to a host's error of the given code.
func advise(err error, code wit.Code, advice string) error {
	if code.Is(err) {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}
