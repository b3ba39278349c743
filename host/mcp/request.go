package mcp

import (
	"cmp"
	"net/http"
	"slices"

	"rockpool/host/internal/jsontext"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// argumentsKey is where a call's arguments ride past the SDK, which would scan and copy them several times over.
const argumentsKey = "Arguments"

// decode takes a well-formed tool call apart itself, and leaves all else to the SDK.
func decode(line []byte) (jsonrpc.Message, error) {
	if !jsontext.IsObject(line) {
		return jsonrpc.DecodeMessage(line)
	}
	envelope := pick(gjson.ParseBytes(line), "jsonrpc", "method", "id", "params")
	id, err := jsonrpc.MakeID(envelope[2].Value())
	if err != nil || envelope[0].Str != "2.0" || envelope[1].Str != "tools/call" {
		return jsonrpc.DecodeMessage(line)
	}
	params := pick(envelope[3], "name", "_meta", "arguments")
	return &jsonrpc.Request{
		ID: id, Method: envelope[1].Str,
		Params: []byte(`{"name":` + cmp.Or(params[0].Raw, "null") + `,"_meta":` + cmp.Or(params[1].Raw, "null") + `}`),
		Extra:  &sdk.RequestExtra{Header: http.Header{argumentsKey: {params[2].Raw}}},
	}, nil
}

// pick finds an object's fields in one pass.
func pick(object gjson.Result, names ...string) []gjson.Result {
	values := make([]gjson.Result, len(names))
	object.ForEach(func(key, value gjson.Result) bool {
		if i := slices.Index(names, key.Str); i >= 0 {
			values[i] = value
		}
		return true
	})
	return values
}

// paramsOf puts the arguments back.
func paramsOf(call *sdk.CallToolRequest) *sdk.CallToolParamsRaw {
	if call.Extra != nil {
		call.Params.Arguments = []byte(call.Extra.Header.Get(argumentsKey))
	}
	return call.Params
}
