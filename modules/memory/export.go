package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// An exporter writes the items that a folder lacks. It never replaces an edited file.
type exporter struct {
	folder
	call             *sdk.Call
	nameOf           map[string]string    // by id
	byName           map[string]*copyFile // in lower case, since many disks ignore case
	digests          map[uint64]*copyFile
	exported, edited int
	wroteAny         bool // each call gets somewhere, however little time it has
	remarks          remarks
}

func export(call *sdk.Call, args typed) (sdk.Result, error) {
	to, err := folderFor(args, "export-to")
	if err != nil {
		return refuse("Invalid export path: %v", err)
	}
	e := exporter{
		folder: to, call: call, remarks: remarks{},
		nameOf: map[string]string{}, byName: map[string]*copyFile{}, digests: map[uint64]*copyFile{},
	}
	if err := memory().Hold(call); err != nil {
		return sdk.Result{}, err
	}
	err = e.survey()
	if err == nil {
		err = memory().Each(args.Filter, e.write)
		e.recordCopies(e.nameOf)
	}
	reply := fmt.Sprintf("Exported %s to %s", sdk.Plural(e.exported, "memory item"), e.shown)
	switch {
	case errors.Is(err, store.ErrOutOfTime):
		return refuse("%s%s%s", reply, e.remarks, outOfTimeNote)
	case err != nil:
		return refuse("The export stopped after %s: %v", sdk.Plural(e.exported, "memory item"), err)
	case e.exported == 0 && e.edited == 0:
		reply = cmp.Or(missingStore(), "No docs memories to export.")
	}
	return sdk.Textf("%s%s%s", reply, e.remarks, damageNote()), nil
}

// survey learns what the folder holds, and deletes the unedited files of forgotten
// items, which the next import would bring back.
func (e *exporter) survey() error {
	entries, err := e.files()
	if err != nil || len(entries) == 0 {
		return err
	}
	forgotten, _ := store.Records.ReadFile(forgottenRecord)
	get := memory().Getter()
	for _, entry := range entries {
		file := e.readCopy(entry)
		stored, err := get(file.id)
		switch {
		case err != nil:
			return err
		case stored == nil && file.isUneditedIn(forgotten):
			if err := e.Remove(file.name); err != nil {
				return err
			}
			e.remarks.add(file.name, "deleted, because the item was forgotten")
			continue
		case stored == nil && file.id != "":
			e.remarks.add(file.name, "left alone; it is not in the store, and an import would add it")
		}
		e.note(file)
	}
	return nil
}

func (e *exporter) note(file *copyFile) {
	e.nameOf[file.id], e.byName[strings.ToLower(file.name)], e.digests[file.digest] = file.name, file, file
}

func (e *exporter) write(it *item.Item) error {
	digest := it.Digest()
	if e.digests[digest] != nil {
		e.exported++
		return nil
	}
	name := it.FileName(false)
	if other := e.byName[strings.ToLower(name)]; other != nil && other.id != "" {
		name = it.FileName(true)
	}
	name = cmp.Or(e.nameOf[it.ID], name)
	existing := e.byName[strings.ToLower(name)]
	if existing != nil && (!existing.asExported || existing.digest != it.OldDigest()) {
		e.edited++
		e.remarks.add(existing.name, "left alone, because it was edited or differs from the stored item; delete it to export that again")
		return nil
	}
	if err := store.CheckTime(e.call); err != nil && e.wroteAny {
		return err
	}
	e.wroteAny = true
	if existing != nil { // an older export, which lacks expiresAt and source
		if err := e.Remove(name); err != nil {
			return err
		}
	}
	if _, err := e.Write(name, wit.Create, []byte(it.Markdown()), sdk.WriteOptions{Parents: true}); err != nil {
		return err
	}
	e.note(&copyFile{name, it.ID, digest, true})
	e.exported++
	return nil
}
