package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

// A backend is a way to reach qmd: its warm server, or its command line.
// Files are named "qmd://collection/path" throughout.
type backend interface {
	inventory() (inventory, error)
	search(request searchRequest) ([]hit, error)
	// get reads count lines from a line on, or with count 0 all. Its error may be a notFound.
	get(name string, from, count int) (document, error)
	// list reads the documents of a comma list, in order. Each one that is missing gives a problem instead.
	list(names string, maxBytes int) (found []document, problems []string, err error)
	// glob returns a name for each match.
	glob(pattern string) ([]string, error)
}

type inventory struct {
	Documents      int          `json:"totalDocuments"`
	NeedsEmbedding int          `json:"needsEmbedding"`
	HasVectors     bool         `json:"hasVectorIndex"`
	Collections    []collection `json:"collections"`
}

type collection struct {
	Name      string `json:"name"`
	Pattern   string `json:"pattern"`
	Documents int    `json:"documents"`
}

func (inv inventory) names() []string {
	names := make([]string, len(inv.Collections))
	for i, c := range inv.Collections {
		names[i] = c.Name
	}
	slices.Sort(names)
	return names
}

// epoch restarts the server when the set of collections changes, since it reads its default ones once.
func (inv inventory) epoch() string {
	if inv.Collections == nil {
		return ""
	}
	return "collections\n" + strings.Join(inv.names(), "\n")
}

// index is the user's index during one call.
type index struct {
	backend
	contents inventory
	program  sdk.Program
}

// answerTime is kept back from qmd, to answer in after it has been stopped.
const answerTime = 250 * time.Millisecond

// epochs has the last epoch seen in each working folder.
var epochs = map[string]string{}

// connect finds out what the index holds, through the server if that works.
func connect(call *sdk.Call, at workingFolder) (ix *index, err error) {
	reserve := min(answerTime, time.Until(call.Deadline)/10)
	ix = &index{program: sdk.Program{Grant: "qmd", Dir: at.Cwd, Deadline: call.Deadline.Add(-reserve)}}
	if ix.contents, err = (server{ix.program, epochs[at.Cwd]}).inventory(); wit.Failed.Is(err) {
		ix.backend = commandLine{ix.program}
		ix.contents, err = ix.inventory()
	} else {
		epochs[at.Cwd] = ix.contents.epoch()
		ix.backend = server{ix.program, epochs[at.Cwd]}
	}
	return ix, err
}

// search sends the lex searches in the form in which qmd finds them.
func (ix *index) search(request searchRequest) ([]hit, error) {
	request.Searches = slices.Clone(request.Searches)
	for i, s := range request.Searches {
		if s.Type == lex {
			request.Searches[i].Query = spelledOut(s.Query)
		}
	}
	return ix.backend.search(request)
}

// open is connect for the tools that need documents.
func open(call *sdk.Call, at workingFolder) (*index, error) {
	ix, err := connect(call, at)
	if err == nil && len(ix.contents.Collections) == 0 {
		err = errors.New(emptyIndex())
	}
	return ix, err
}

// emptyIndex also stands for a mistyped index, which qmd creates without a word.
func emptyIndex() string {
	add := "add a collection with " + command("collection add FOLDER")
	if settings.IndexName == "" {
		return "the qmd index has no documents; " + add
	}
	return fmt.Sprintf("the qmd index %q is unknown or has no documents; check the setting qmd.indexName, or %s", settings.IndexName, add)
}

// checkCollections refuses what the server would answer with no hits.
func (ix *index) checkCollections(names []string) error {
	known := ix.contents.names()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("the collection %.80q is unknown or has no documents; the index has: %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
