// The memory module saves the notes that people ask it to keep, and finds them again.
package main

import (
	"fmt"
	"sync"

	"rockpool/modules/memory/store"
	"rockpool/modules/sdk"
)

var settings struct {
	StorePath     string   `json:"storePath"`
	ExportPath    string   `json:"exportPath"`
	RedactSecrets bool     `json:"redactSecrets"`
	DefaultTags   []string `json:"defaultTags"`
	MaxItems      int      `json:"maxItems"`
	Dims          int      `json:"dims"`
}

// memory is made on first use, because settings arrive after init.
var memory = sync.OnceValue(func() *store.Store { return store.New(settings.StorePath, settings.Dims, settings.DefaultTags) })

// typed is what follows the name of a command.
type typed struct {
	store.Filter
	Limit, Text string
}

func init() {
	sdk.Settings(&settings)
	sdk.Tool("docs_memory_search", searchTool)
	store.Models.OnDone(func(call *sdk.Call) error { return memory().EmbedMore(call) })
	sdk.Command("remember-doc", remember)
	sdk.Command("search-docs", searchCommand)
	sdk.Command("list-docs", list)
	sdk.Command("forget-doc", forget)
	sdk.Command("export-docs", export)
	sdk.Command("import-docs", importFolder)
}

// refuse fails with a reply for a person, which unlike an error is in sentences.
func refuse(format string, args ...any) (sdk.Result, error) {
	return sdk.Result{}, fmt.Errorf(format, args...)
}

func main() {}
