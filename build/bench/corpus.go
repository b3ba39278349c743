package main

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"rockpool/build/test/kit"
)

// docs is OpenClaw's manual, from its pinned package: 1,283 Markdown files and 16 MB.
func docs() string {
	return must(filepath.EvalSymlinks(filepath.Join(kit.Root(), "build", "node", "node_modules", "openclaw", "docs")))
}

var allText = sync.OnceValue(func() string {
	var text strings.Builder
	check(filepath.WalkDir(docs(), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			text.Write(must(os.ReadFile(path)))
		}
		return err
	}))
	return text.String()
})

// prose is the ith stretch of the docs that has this many bytes.
func prose(i, size int) string {
	start := i * size % (len(allText()) - size)
	return strings.ToValidUTF8(allText()[start:start+size], " ")
}

func noteID(i int) string {
	return fmt.Sprintf("%08x-0000-4000-8000-000000000000", uint32(i+1)*2654435761)
}

//go:embed questions.tsv
var questionsTSV string

type question struct{ page, text string }

var questions = sync.OnceValue(func() (all []question) {
	for line := range strings.Lines(questionsTSV) {
		if page, text, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			all = append(all, question{page, text})
		}
	}
	return all
})

func nthQuestion(i int) string { return questions()[i%len(questions())].text }

// nthKeywords is a query that qmd, which wants every word, has hits for.
func nthKeywords(i int) string {
	all := []string{
		"gateway token", "telegram webhook", "sandbox docker", "model failover", "plugin manifest", "cron schedule",
		"memory search", "browser profile", "voice call", "device pairing", "session compaction", "exec approvals",
	}
	return all[i%len(all)]
}
