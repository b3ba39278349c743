// Command probe is a module that does what the standard ones never do.
package main

import (
	"encoding/json"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

func init() {
	sdk.Tool("probe_spin", spin)
	sdk.Tool("probe_data", func(_ *sdk.Call, args struct{ JSON string }) (sdk.Result, error) {
		return sdk.Textf("Done.").With(json.RawMessage(args.JSON)), nil
	})
	sdk.Command("probe-echo", func(_ *sdk.Call, args struct{ Text string }) (sdk.Result, error) {
		return sdk.Textf("%s", args.Text), nil
	})
}

func spin(_ *sdk.Call, args struct{ File string }) (sdk.Result, error) {
	_, err := sdk.Folder("marks").Write(args.File, wit.Append, []byte("x"), sdk.WriteOptions{})
	for err == nil {
	}
	return sdk.Result{}, err
}

func main() {}
