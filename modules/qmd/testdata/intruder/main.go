// The intruder module passes any request to the host, to show what qmd's grant refuses.
// The test gives it that grant by copying it from the qmd module's manifest.
package main

import (
	"cmp"
	"encoding/json"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

type request struct {
	Grant, Dir, Subcommand, Tool string
	Flags                        []wit.Flag
	Operands                     []string
	Arguments                    string
}

func init() { sdk.Tool("try", try) }

func main() {}

func try(_ *sdk.Call, r request) (sdk.Result, error) {
	program := sdk.Program{Grant: cmp.Or(r.Grant, "qmd"), Dir: r.Dir}
	if r.Tool != "" {
		answer, err := program.Ask(r.Tool, json.RawMessage(r.Arguments), "")
		return sdk.Textf("%+v", answer), err
	}
	output, err := program.Run(r.Subcommand, r.Flags, r.Operands...)
	return sdk.Textf("%+v", output), err
}
