package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

// commandLine is the backend that starts qmd for each request.
type commandLine struct{ program sdk.Program }

const crashNote = "qmd crashed after it had printed a complete answer, which is given here."

func numberFlag(name string, n int) wit.Flag { return wit.Flag{Name: name, Value: strconv.Itoa(n)} }

func collectionFlags(names []string) []wit.Flag {
	var flags []wit.Flag
	for _, name := range names {
		flags = append(flags, wit.Flag{Name: "--collection", Value: name})
	}
	return flags
}

func (c commandLine) text(subcommand string, flags []wit.Flag, operands ...string) (string, error) {
	output, err := c.program.Run(subcommand, flags, operands...)
	if err == nil && output.ExitCode != 0 {
		err = exitFailure(output)
	}
	return output.Stdout, err
}

// array runs a subcommand that prints a JSON array, which counts if it is whole, however qmd then ends.
func (c commandLine) array(into any, subcommand string, flags []wit.Flag, operand string) (stderr string, err error) {
	output, err := c.program.Run(subcommand, flags, operand)
	if err != nil {
		return "", err
	}
	switch ok := json.Unmarshal([]byte(findArray(output.Stdout)), into) == nil; {
	case !ok && output.ExitCode != 0:
		err = exitFailure(output)
	case !ok:
		err = unreadable(subcommand)
	case output.ExitCode != 0:
		warn(crashNote)
	}
	return output.Stderr, err
}

func exitFailure(output wit.Output) error {
	return failure(cmp.Or(strings.TrimSpace(output.Stderr), "it ended with exit code "+strconv.FormatInt(output.ExitCode, 10)))
}

// findArray picks qmd's array from among build warnings, which have brackets of their own.
// It is "[]", or runs from a line "[" to a line "]", or is all on one line.
func findArray(stdout string) (candidate string) {
	start, at := -1, 0
	for line := range strings.Lines(stdout) {
		switch text := strings.TrimRight(line, "\r\n"); {
		case text == "[":
			candidate, start = "", at
		case text == "]" && start >= 0:
			candidate, start = stdout[start:at+1], -1
		case strings.HasPrefix(text, "[{") || start < 0 && text == "[]":
			candidate = text
		}
		at += len(line)
	}
	return candidate
}

func (c commandLine) inventory() (inventory, error) {
	text, err := c.text("status", nil)
	if err != nil {
		return inventory{}, err
	}
	return parseStatus(text)
}

func parseStatus(text string) (inventory, error) {
	inv, counted := inventory{Collections: []collection{}}, false
	var current collection
	for line := range strings.Lines(text) {
		label, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		var number int
		_, _ = fmt.Sscan(value, &number)
		switch name, isCollection := strings.CutSuffix(label, " (qmd"); {
		case isCollection:
			current = collection{Name: name}
		case label == "Total":
			inv.Documents, counted = number, true
		case label == "Vectors":
			inv.HasVectors = number > 0
		case label == "Pending":
			inv.NeedsEmbedding = number
		case label == "Pattern":
			current.Pattern = strings.TrimSpace(value)
		case label == "Files" && number > 0:
			current.Documents = number
			inv.Collections = append(inv.Collections, current)
		}
	}
	if !counted {
		return inv, unreadable("status")
	}
	return inv, nil
}

func (c commandLine) search(request searchRequest) ([]hit, error) {
	flags := append(collectionFlags(request.Collections), numberFlag("-n", request.Limit))
	if !request.Rerank {
		flags = append(flags, wit.Flag{Name: "--no-rerank"})
	}
	return c.hits("query", flags, request.document())
}

func (c commandLine) hits(subcommand string, flags []wit.Flag, text string) ([]hit, error) {
	var hits []hit
	if _, err := c.array(&hits, subcommand, flags, text); err != nil {
		return nil, err
	}
	return withURIs(hits)
}

func (c commandLine) get(name string, from, count int) (document, error) {
	flags := []wit.Flag{numberFlag("--from", from)}
	if count > 0 {
		flags = append(flags, numberFlag("-l", count))
	}
	if strings.Contains(name, "?") { // In a URI it would start a query, which can name another index.
		name = strings.TrimPrefix(name, scheme)
	}
	text, err := c.text("get", flags, name)
	if err != nil {
		return document{}, err
	}
	return parseGet(text)
}

func parseGet(text string) (document, error) {
	header, body, ok := strings.Cut(text, "\n---\n\n")
	start := strings.Index("\n"+header, "\n"+scheme)
	if !ok || start < 0 {
		return document{}, unreadable("get")
	}
	file, context, _ := strings.Cut(header[start:], "\nFolder Context: ")
	if docid := strings.LastIndex(file, "  #"); docid >= 0 {
		file = file[:docid]
	}
	return document{file: file, context: context, lines: strings.Split(strings.TrimSuffix(body, "\n"), "\n")}, nil
}

func (c commandLine) list(names string, maxBytes int) (found []document, problems []string, err error) {
	var items []struct {
		File, Context, Body string
		Skipped             bool
	}
	stderr, err := c.array(&items, "multi-get", []wit.Flag{numberFlag("--max-bytes", maxBytes)}, names)
	for _, item := range items {
		found = append(found, document{file: item.File, context: item.Context, skipped: item.Skipped, lines: strings.Split(item.Body, "\n")})
	}
	return found, strings.Split(stderr, "\n"), err
}

// glob returns docids, because for a glob qmd prints paths without their collection.
func (c commandLine) glob(pattern string) ([]string, error) {
	var items []hit
	_, err := c.array(&items, "multi-get", []wit.Flag{numberFlag("--max-bytes", 1)}, pattern)
	if _, ok := errors.AsType[notFound](err); ok {
		return nil, nil
	}
	var names []string
	for _, item := range items {
		names = append(names, cmp.Or(item.Docid, item.File))
	}
	return names, err
}
