// Command probe is a module that does what the standard ones never do.
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

func init() {
	sdk.Tool("probe_spin", spin)
	sdk.Tool("probe_image", showImage)
	sdk.Tool("probe_arguments", showArguments)
	sdk.Tool("probe_data", func(_ *sdk.Call, args struct{ JSON string }) (sdk.Result, error) {
		return sdk.Textf("Done.").With(json.RawMessage(args.JSON)), nil
	})
	sdk.Command("probe-echo", func(_ *sdk.Call, args struct{ Text string }) (sdk.Result, error) {
		return sdk.Textf("%s", args.Text), nil
	})
}

func spin(_ *sdk.Call, args struct{ File string }) (sdk.Result, error) {
	_, err := sdk.Folder("marks").Write(args.File, wit.Append, []byte("x"), sdk.WriteOptions{})
	sdk.Progress(args.File, 1, 4)
	for err == nil {
	}
	return sdk.Result{}, err
}

type arguments struct {
	Text        string
	IDs         []int64
	Size        int
	Line        *int
	All         *bool
	Tags, Paths []string
}

func showArguments(_ *sdk.Call, args arguments) (sdk.Result, error) {
	text := fmt.Sprintf("text=%s ids=%v size=%d", args.Text, args.IDs, args.Size)
	if args.Line != nil {
		text += fmt.Sprint(" line=", *args.Line)
	}
	if args.All != nil {
		text += fmt.Sprint(" all=", *args.All)
	}
	if args.Tags != nil {
		text += " tags=" + strings.Join(args.Tags, "|")
	}
	if args.Paths != nil {
		text += " paths=" + strings.Join(args.Paths, "|")
	}
	return sdk.Textf("%s.", text), nil
}

func showImage(_ *sdk.Call, args struct {
	Base64 string
	Times  int
},
) (sdk.Result, error) {
	data, err := base64.StdEncoding.DecodeString(args.Base64)
	for i := 0; i < args.Times && err == nil; i++ {
		err = sdk.ShowImage(data)
	}
	return sdk.Textf("An image."), err
}

func main() {}
