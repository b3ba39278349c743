package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// An exporter only ever creates files, so it cannot overwrite an edit.
type exporter struct {
	folder
	call             *sdk.Call
	byID             map[string]*exportedFile
	byName           map[string]*exportedFile // in lower case, since many disks ignore case
	digests          map[uint64]bool          // of the files that hold an item
	exported, edited int
	wroteAny         bool // each call gets somewhere, however little time it has
	remarks          remarks
}

type exportedFile struct {
	name, id string
	digest   uint64
}

func export(call *sdk.Call, args typed) (sdk.Result, error) {
	to, err := folderFor(args, "export-to")
	if err != nil {
		return refuse("Invalid export path: %v", err)
	}
	e := exporter{
		folder: to, call: call, remarks: remarks{},
		byID: map[string]*exportedFile{}, byName: map[string]*exportedFile{}, digests: map[uint64]bool{},
	}
	if err := memory().Hold(call); err != nil {
		return sdk.Result{}, err
	}
	err = e.survey()
	if err == nil {
		err = memory().Each(args.Filter, e.write)
	}
	reply := fmt.Sprintf("Exported %s to %s", sdk.Plural(e.exported, "memory item"), e.shown)
	switch {
	case errors.Is(err, store.ErrOutOfTime):
		return refuse("%s%s%s", reply, e.remarks, outOfTimeNote)
	case err != nil:
		return refuse("The export stopped after %s: %v", sdk.Plural(e.exported, "memory item"), err)
	case e.exported == 0 && e.edited == 0:
		reply = "No docs memories to export."
	}
	return sdk.Textf("%s%s%s", reply, e.remarks, damageNote()), nil
}

// survey learns what the folder holds, and takes away the files of forgotten
// items, which the next import would bring back.
func (e *exporter) survey() error {
	files, err := e.files()
	if err != nil || len(files) == 0 {
		return err
	}
	forgotten, _ := records.ReadFile(forgottenName)
	get := memory().Getter()
	for _, entry := range files {
		it, _ := e.readItem(entry) // a file that holds no item still has its name
		file := &exportedFile{entry.Path, it.ID, it.Digest()}
		stored, err := get(file.id)
		if err != nil {
			return err
		}
		if stored == nil && bytes.Contains(forgotten, fmt.Appendln(nil, file.digest)) {
			if _, err := e.Trash(file.name); err != nil {
				return err
			}
			e.remarks.add(file.name, "moved to .trash, because the item was forgotten")
			continue
		}
		if file.id != "" && stored == nil {
			e.remarks.add(file.name, "left alone; it is not in the store, and an import would add it")
		}
		e.note(file)
	}
	return nil
}

func (e *exporter) note(file *exportedFile) {
	e.byID[file.id], e.byName[strings.ToLower(file.name)], e.digests[file.digest] = file, file, true
}

func (e *exporter) write(it *item.Item) error {
	digest := it.Digest()
	if e.digests[digest] {
		e.exported++
		return nil
	}
	name := it.FileName(false)
	if other := e.byName[strings.ToLower(name)]; other != nil && other.id != "" {
		name = it.FileName(true)
	}
	if file := cmp.Or(e.byID[it.ID], e.byName[strings.ToLower(name)]); file != nil {
		e.edited++
		e.remarks.add(file.name, "left alone, because it was edited or differs from the stored item; delete it to export that again")
		return nil
	}
	if err := store.CheckTime(e.call); err != nil && e.wroteAny {
		return err
	}
	e.wroteAny = true
	if _, err := e.Write(name, wit.Create, []byte(it.Markdown()), sdk.WriteOptions{Parents: true}); err != nil {
		return err
	}
	e.note(&exportedFile{name, it.ID, digest})
	e.exported++
	return nil
}
