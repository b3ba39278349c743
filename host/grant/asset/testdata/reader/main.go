// This module reads and tries to write its data files, for the asset grant's tests.
package main

import (
	"rockpool/modules/sdk"
	"rockpool/wit"
)

const data = sdk.Folder("data")

func init() {
	sdk.Tool("reader_read", func(_ *sdk.Call, args struct{ Name string }) (sdk.Result, error) {
		if entry, err := data.Stat(args.Name); entry == nil {
			return sdk.Textf("missing"), err
		}
		chunk, err := data.Read(args.Name, 0, 10)
		return sdk.Textf("%s", chunk.Bytes), err
	})
	sdk.Tool("reader_write", func(_ *sdk.Call, args struct{ Name string }) (sdk.Result, error) {
		_, err := data.Write(args.Name, wit.Replace, []byte("changed"), sdk.WriteOptions{})
		return sdk.Textf("written"), err
	})
}

func main() {}
