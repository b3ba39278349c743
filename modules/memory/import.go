package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"rockpool/modules/lib/redact"
	"rockpool/modules/memory/item"
	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
)

// An importer checks files and stores them in batches, one write for each.
type importer struct {
	folder
	call *sdk.Call

	imported int
	redacted bool
	full     string // what to do, once the store has filled up
	skipped  remarks
	nameOf   map[string]string // by id
}

const maxBatchSize = 2 << 20

func importFolder(call *sdk.Call, args typed) (sdk.Result, error) {
	var files []sdk.Entry
	from, err := folderFor(args, "import-from")
	if err == nil {
		files, err = from.files()
	}
	m := importer{folder: from, call: call, skipped: remarks{}, nameOf: map[string]string{}}
	switch {
	case err != nil:
		return refuse("Invalid import path: %v", err)
	case len(files) == 0:
		if entry, _ := m.Stat(""); entry == nil {
			return refuse("Import directory not found: %s", m.shown)
		}
		return refuse("No markdown files found in %s", m.shown)
	}
	err = m.run(files)
	m.recordCopies(m.nameOf)

	reply := fmt.Sprintf("Imported %s from %s.", sdk.Plural(m.imported, "memory item"), m.shown)
	if skipped := len(slices.Concat(slices.Collect(maps.Values(m.skipped))...)); skipped > 0 {
		reply += fmt.Sprintf(" Skipped %d (duplicate or invalid).", skipped)
	}
	if m.redacted {
		reply += redactionNote
	}
	reply += m.skipped.String()
	switch {
	case errors.Is(err, store.ErrOutOfTime):
		return refuse("%s%s", reply, outOfTimeNote)
	case err != nil:
		return refuse("The import stopped after %s: %v", sdk.Plural(m.imported, "memory item"), err)
	case m.full != "":
		return refuse("%s\n%s Then import again.", reply, m.full)
	}
	return sdk.Result{Text: []string{reply}}, nil
}

func (m *importer) run(files []sdk.Entry) error {
	for len(files) > 0 {
		n, size := 0, int64(0)
		for ; n < len(files) && size < maxBatchSize; n++ {
			size += files[n].Size + 256 // many empty files take time too
		}
		if err := memory().HoldToWrite(m.call); err != nil {
			return err
		}
		if err := m.importBatch(files[:n]); err != nil {
			return err
		}
		files = files[n:]
		if err := store.CheckTime(m.call); err != nil && len(files) > 0 && m.imported > 0 {
			return err
		}
	}
	return nil
}

func (m *importer) importBatch(files []sdk.Entry) error {
	var items []item.Item
	var names []string
	get, fileWithID := memory().Getter(), map[string]string{}
	for _, file := range files {
		read, err := m.readItem(file)
		if err != nil {
			m.skipped.add(file.Path, err.Error())
			continue
		}
		it := read.Item
		m.nameOf[it.ID] = file.Path
		stored, err := get(it.ID)
		if err != nil {
			return err
		}
		if reason := cmp.Or(admit(&it, stored), fileWithID[it.ID]); reason != "" {
			m.skipped.add(file.Path, reason)
			continue
		}
		items, names, fileWithID[it.ID] = append(items, it), append(names, file.Path), "its id is also in "+file.Path
	}
	if len(items) == 0 {
		return nil
	}
	added, total, err := memory().Add(m.call, items, settings.MaxItems)
	if err != nil {
		return err
	}
	m.imported += added
	m.redacted = m.redacted || slices.ContainsFunc(items[:added], func(it item.Item) bool { return len(it.Redacted) > 0 })
	for _, name := range names[added:] {
		m.skipped.add(name, "the store is full")
		m.full = storeIsFull(total)
	}
	return nil
}

// admit readies an item for the store, or gives the reason to skip it. stored
// is the item that already has its id, if any.
func admit(it, stored *item.Item) (reason string) {
	const known = "already in the store"
	if stored != nil && stored.HasDigest(it.Digest()) {
		return known
	}
	if settings.RedactSecrets {
		if _, secrets := redact.Text(it.ID); len(secrets) > 0 {
			return "its id looks like a secret"
		}
		it.Redact()
	}
	switch {
	case stored == nil:
		return ""
	case stored.HasDigest(it.Digest()):
		return known
	}
	return "its id is in the store with other content; to take the file's, use /forget-doc and import again"
}
