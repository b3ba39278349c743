package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rockpool/modules/sdk"
)

func status(call *sdk.Call, at workingFolder) (sdk.Result, error) {
	modelCheck.until = time.Time{}
	ix, err := connect(call, at)
	if err != nil {
		return sdk.Result{}, err
	}
	contents := ix.contents
	slices.SortFunc(contents.Collections, func(a, b collection) int { return strings.Compare(a.Name, b.Name) })
	if len(contents.Collections) == 0 && settings.IndexName != "" {
		return sdk.Result{}, errors.New(emptyIndex())
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s in %s.\n", sdk.Plural(contents.Documents, "document"), sdk.Plural(len(contents.Collections), "collection"))
	for _, c := range contents.Collections {
		fmt.Fprintf(&text, "- %s: %s (%s)\n", c.Name, sdk.Plural(c.Documents, "document"), c.Pattern)
	}
	obstacle := ix.semanticObstacle()
	switch {
	case obstacle != "":
		text.WriteString("Semantic search is not ready: " + obstacle + ".")
	case contents.NeedsEmbedding > 0:
		fmt.Fprintf(&text, "Semantic search is ready, but misses %s until you run %s.", sdk.Plural(contents.NeedsEmbedding, "document"), command("embed"))
	default:
		text.WriteString("Semantic search is ready.")
	}
	return sdk.Result{Text: []string{text.String()}, Data: struct {
		inventory
		Ready bool   `json:"semanticReady"`
		Fix   string `json:"semanticFix,omitempty"`
	}{contents, obstacle == "", obstacle}}, nil
}

// modelCheckLife spares a run of searches the cost of starting qmd for each.
const modelCheckLife = 30 * time.Second

// modelCheck is the last verdict on the models, which holds for one working folder.
var modelCheck struct {
	obstacle, dir string
	until         time.Time
}

// semanticObstacle says what keeps semantic search from running, and the fix.
// qmd itself would start to download a missing model, and wait for ever offline.
func (ix *index) semanticObstacle() string {
	switch {
	case len(ix.contents.Collections) == 0:
		return emptyIndex()
	case !ix.contents.HasVectors:
		return "the index has no embeddings; run " + command("pull") + " to download the models, then " + command("embed")
	case modelCheck.dir != ix.program.Dir || time.Now().After(modelCheck.until):
		// The grant stops doctor at its verdict on the models. Its next step would load or download one.
		report, err := commandLine{ix.program}.text("doctor", nil)
		if err != nil {
			return "its models could not be checked (" + err.Error() + ")"
		}
		modelCheck.obstacle, modelCheck.dir, modelCheck.until = modelObstacle(report), ix.program.Dir, time.Now().Add(modelCheckLife)
	}
	return modelCheck.obstacle
}

func modelObstacle(report string) string {
	_, verdict, found := strings.Cut(report, "model cache: ")
	switch {
	case strings.Contains(report, "✓ model cache: "):
		return ""
	case !found:
		return command("doctor") + " did not say whether the models are present; upgrade qmd to 2.8 or later"
	case strings.HasPrefix(verdict, "invalid"):
		return "a model file is damaged; run " + command("pull --refresh")
	}
	return "models are missing; run " + command("pull")
}
