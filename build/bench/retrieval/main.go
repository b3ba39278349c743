// Command retrieval measures how well docs_memory_search ranks, beside SQLite FTS5.
//
//	make build && go run ./build/bench/retrieval FOLDER
//
// Each folder in FOLDER is a set: corpus.jsonl has lines of {"id", "text"}, and
// queries.jsonl lines of {"text", "relevant": [ids]}. FTS5 needs Node 24.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"rockpool/build/test/kit"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./build/bench/retrieval FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "retrieval:", err)
		os.Exit(1)
	}
}

func run(folder string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	corpora, _ := filepath.Glob(filepath.Join(folder, "*", corpusName))
	if len(corpora) == 0 {
		return fmt.Errorf("no folder in %s has a %s", folder, corpusName)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "nDCG@10\tDocuments\tQueries\tRockpool\tFTS5 porter\tFTS5 trigram")
	for _, corpus := range corpora {
		s, err := readSet(filepath.Dir(corpus))
		if err != nil {
			return err
		}
		ours, oursErr := rankWithRockpool(ctx, filepath.Join(kit.Root(), "dist", "rockpool"), s)
		porter, porterErr := rankWithFTS5(ctx, "porter", s)
		trigram, trigramErr := rankWithFTS5(ctx, "trigram", s)
		if err := errors.Join(oursErr, porterErr, trigramErr); err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%.4f\t%.4f\t%.4f\n",
			s.name, len(s.Documents), len(s.Queries), s.nDCG(ours), s.nDCG(porter), s.nDCG(trigram))
	}
	return table.Flush()
}
