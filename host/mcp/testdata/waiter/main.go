// Command waiter is a module whose one tool takes as long as it is told to.
package main

import (
	"time"

	"rockpool/modules/sdk"
)

func init() {
	sdk.Tool("wait", func(_ *sdk.Call, args struct{ Seconds int }) (sdk.Result, error) {
		time.Sleep(time.Duration(args.Seconds) * time.Second)
		return sdk.Textf("Done."), nil
	})
}

func main() {}
