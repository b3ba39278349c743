package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	extism "github.com/extism/go-sdk"

	"rockpool/host/module/wasmfile"
	"rockpool/wit"
)

// replaceHTTP points the plugin's imports of Extism's HTTP functions at ones that go to its http grant,
// and returns those. Extism has no other way to replace them. Its own stay without an allowed host.
func (g *extismGuest) replaceHTTP(wasm []byte) ([]extism.HostFunction, error) {
	const namespace = "rockpool:extism"
	offset, number := extism.ValueTypePTR, extism.ValueTypeI32
	types := func(all ...extism.ValueType) []extism.ValueType { return all }
	functions := []extism.HostFunction{
		extism.NewHostFunctionWithStack("http_request", g.httpRequest, types(offset, offset), types(offset)),
		extism.NewHostFunctionWithStack("http_status_code", g.httpStatusCode, nil, types(number)),
		extism.NewHostFunctionWithStack("http_headers", g.httpHeaders, nil, types(offset)),
	}
	var problems []error
	for i := range functions {
		functions[i].SetNamespace(namespace)
		problems = append(problems, wasmfile.MoveImport(wasm, wasmfile.Import{Module: wasmfile.ExtismBuiltIns, Name: functions[i].Name}, namespace))
	}
	return functions, errors.Join(problems...)
}

// httpRequest traps when there is no response, as Extism's own does: it has no way to return an error.
func (g *extismGuest) httpRequest(_ context.Context, plugin *extism.CurrentPlugin, stack []uint64) {
	var head extism.HttpRequest
	if err := json.Unmarshal(readBlock(plugin, stack[0]), &head); err != nil {
		panic(fmt.Errorf("its HTTP request is not valid: %w", err))
	}
	request := wit.HTTPRequest{Method: strings.ToUpper(head.Method), URL: head.Url, Body: readBlock(plugin, stack[1])}
	for _, name := range slices.Sorted(maps.Keys(head.Headers)) {
		request.Headers = append(request.Headers, wit.Header{Name: name, Value: head.Headers[name]})
	}
	// Extism's kits leave these blocks to the host.
	_, _ = plugin.Free(stack[0]), plugin.Free(stack[1])
	g.lastResponse = wit.HTTPResponse{}
	if err := g.ask(string(wit.HTTPSend), &request, &g.lastResponse); err != nil {
		panic(err)
	}
	stack[0] = writeBlock(plugin, g.lastResponse.Body)
}

func (g *extismGuest) httpStatusCode(_ context.Context, _ *extism.CurrentPlugin, stack []uint64) {
	stack[0] = uint64(g.lastResponse.Status)
}

func (g *extismGuest) httpHeaders(_ context.Context, plugin *extism.CurrentPlugin, stack []uint64) {
	headers := map[string]string{}
	for _, header := range g.lastResponse.Headers {
		if earlier, repeated := headers[header.Name]; repeated {
			header.Value = earlier + "," + header.Value
		}
		headers[header.Name] = header.Value
	}
	stack[0] = writeBlock(plugin, toJSON(headers))
}
