//go:build wasip1

// The doorbell module uses the toy kind of grant in bell_test.go.
package main

import "rockpool/modules/sdk"

//go:wasmimport rockpool:host ring
func ring()

func init() {
	sdk.Tool("doorbell_ring", func(_ *sdk.Call, args struct{ Crash bool }) (sdk.Result, error) {
		ring()
		if args.Crash {
			panic("after ringing")
		}
		return sdk.Textf("Rang."), nil
	})
}

func main() {}
