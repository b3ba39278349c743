package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// recordStart begins every record. Inside one, JSON would have escaped its quotes.
var recordStart = []byte(`{"time":`)

// Read visits every record, oldest first, and counts the damaged lines that it passes over.
func Read(path string, visit func(*Record)) (damaged int, err error) {
	var files []*os.File
	var seen []fs.FileInfo
	// Newest first: a rotation meanwhile then shows a file twice, rather than not at all.
	for _, name := range slices.Backward(Files(path)) {
		file, err := os.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return 0, err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return 0, err
		}
		if !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			files, seen = append(files, file), append(seen, info)
		}
	}
	for _, file := range slices.Backward(files) {
		data, err := io.ReadAll(file)
		if err != nil {
			return damaged, err
		}
		damaged += parse(data, visit)
	}
	return damaged, nil
}

func parse(data []byte, visit func(*Record)) (damaged int) {
	for line := range bytes.Lines(data) {
		if line = bytes.Trim(line, " \t\r\n\ufeff"); len(line) == 0 {
			continue
		}
		// A write that was cut short has the next process's record on its line.
		start := max(bytes.LastIndex(line, recordStart), 0)
		var record Record
		whole := json.Unmarshal(line[start:], &record) == nil && record.Outcome != ""
		if whole {
			visit(&record)
		}
		if !whole || start > 0 {
			damaged++
		}
	}
	return damaged
}
