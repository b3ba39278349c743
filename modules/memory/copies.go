package main

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"rockpool/modules/memory/item"
	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// The records say which items were forgotten, and which folders have copies of items.
// They hold hashes and file names but no text. If they are lost, such files are only reported.
const (
	forgottenRecord = "forgotten"
	copiesRecord    = "copies-"
)

// A copyFile is a Markdown file in an export or import folder.
type copyFile struct {
	name, id string
	digest   uint64
	// asExported is false if the frontmatter has anything that an export would not have written.
	asExported bool
}

// readCopy reads a file. One that holds no item still has its name.
func (f folder) readCopy(entry sdk.Entry) *copyFile {
	file, _ := f.readItem(entry)
	return &copyFile{entry.Path, file.ID, file.Digest(), file.AsExported}
}

// isUneditedIn reports whether the file is the export of one of the items in a forgotten record.
func (c *copyFile) isUneditedIn(record []byte) bool {
	return c.asExported && bytes.Contains(record, fmt.Appendf(nil, "%016x\n", c.digest))
}

// recordCopies notes the folder's files, by the ids in them, for a later forget to name.
func (f folder) recordCopies(names map[string]string) {
	record := fmt.Appendf(nil, "%q\n", path.Clean(f.shown))
	for id, name := range names {
		record = fmt.Appendf(record, "%016x %q\n", item.Hash(id), name)
	}
	_, _ = store.Records.Write(fmt.Sprint(copiesRecord, item.Hash(path.Clean(f.shown))), wit.Replace, record, sdk.WriteOptions{})
}

// forgetCopies deletes the unedited files of a forgotten item from the export folder,
// and names the known copies that are left.
func forgetCopies(call *sdk.Call, forgotten []*item.Item) string {
	var record []byte
	for _, it := range forgotten {
		record = fmt.Appendf(record, "%016x\n%016x\n", it.Digest(), it.OldDigest())
	}
	_, _ = store.Records.Write(forgottenRecord, wit.Append, record, sdk.WriteOptions{})

	said, it, exports := remarks{}, forgotten[0], configuredFolder()
	entries, err := exports.files()
	for i := 0; i < len(entries) && err == nil; i++ {
		file := exports.readCopy(entries[i])
		switch shown := path.Join(exports.shown, file.name); {
		case file.isUneditedIn(record):
			err = exports.Remove(file.name)
		case file.id == it.ID, file.id == "" && slices.Contains([]string{it.FileName(false), it.FileName(true)}, file.name):
			said.add(shown, "this exported copy was edited, so it is left for you to delete")
		}
		if err == nil && i < len(entries)-1 {
			err = store.CheckTime(call)
		}
	}
	if err != nil {
		said.add(exports.shown, fmt.Sprintf("an exported copy may be left there (%v)", err))
	}
	for _, shown := range copiesElsewhere(it.ID) {
		said.add(shown, "this copy is outside the export folder, so it is left for you to delete")
	}
	return said.String()
}

// copiesElsewhere gives the recorded files of an id, other than those in the export folder.
func copiesElsewhere(id string) (paths []string) {
	listing, _ := store.Records.List("", wit.ListRequest{})
	for _, entry := range listing.Entries {
		if !strings.HasPrefix(entry.Path, copiesRecord) {
			continue
		}
		record, _ := store.Records.ReadFile(entry.Path)
		_, line, _ := bytes.Cut(record, fmt.Appendf(nil, "\n%016x ", item.Hash(id)))
		var dir, name string
		_, _ = fmt.Sscanf(string(record), "%q", &dir)
		_, _ = fmt.Sscanf(string(line), "%q", &name)
		if name != "" && !strings.HasSuffix(settings.ExportPath, strings.TrimPrefix(dir, "~")) {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}
