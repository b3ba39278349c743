// Package extism runs Extism plugins as modules.
package extism

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"rockpool/build/test/kit"
	"rockpool/build/test/kit/gateway"
)

type args = kit.Args

func TestMain(m *testing.M) {
	gateway.Isolate() // some of the plugins are other people's
	m.Run()
}

// packStock packs one of the plugins that come with Extism's Go SDK, with one tool.
func packStock(h *kit.Home, plugin, tool, fields string) kit.Output {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/extism/go-sdk").Output()
	require.NoError(h.T, err)
	h.Write("module.json", fmt.Sprintf(`{"name":"stock","version":"1","contract":"1.1.0","description":"A stock plugin.",%s
		"tools":[{"name":%q,"description":"Its tool.","inputSchema":{"type":"object"}}]}`, fields, tool))
	return h.Run("module", "pack", filepath.Join(strings.TrimSpace(string(dir)), "wasm", plugin), "module.json", "-o", "stock.wasm")
}

const extismABI = `"abi":"extism",`

func TestCountVowelsIsPackedAndCalled(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	require.Equal(t, kit.Output{Stdout: "stock.wasm\n"}, packStock(h, "count_vowels.wasm", "count_vowels", extismABI+`"settings":{"vowels":{"type":"string","default":"aeiou"}},`))
	added := h.Run("module", "add", "stock.wasm", "--yes")
	require.Zero(t, added.Code, added.Stderr)
	// Its input is the whole JSON object, it reads its config, and it keeps the total in a variable.
	assert.JSONEq(t, `{"count":4,"total":4,"vowels":"aeiou"}`, h.Call("count_vowels", args{"text": "Rockpool"}).OK().Text)
	assert.JSONEq(t, `{"count":1,"total":5,"vowels":"aeiou"}`, h.Call("count_vowels", args{"x": []string{"a"}}).OK().Text)
}

func TestPackNamesWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	h := kit.NewHome(t, nil)
	for want, c := range map[string][3]string{
		`put "abi": "extism" in its manifest`: {"count_vowels.wasm", "count_vowels", ""},
		`abi must be "extism"`:                {"count_vowels.wasm", "count_vowels", `"abi":"other",`},
		`does not export "count"; it exports`: {"count_vowels.wasm", "count", extismABI},
		`imports "to_upper"`:                  {"host_memory.wasm", "run_test", extismABI},
	} {
		assert.Contains(t, packStock(h, c[0], c[1], c[2]).Stderr, want)
		assert.NoFileExists(t, h.Path("stock.wasm"))
	}
	require.Zero(t, packStock(h, "count_vowels.wasm", "count_vowels", extismABI).Code)
	assert.Contains(t, h.Run("module", "pack", "stock.wasm", "module.json", "-o", "twice.wasm").Stderr, "has a manifest already")
	assert.Contains(t, h.Run("module", "pack", "module.json", "module.json", "-o", "text.wasm").Stderr, "not a WebAssembly")
}

// plugin is a home with the module of testdata/plugin.
type plugin struct{ *kit.Home }

func newPlugin(t *testing.T, settings args) plugin {
	t.Parallel()
	return plugin{kit.NewHome(t, args{"plugin": settings}).WithModules(map[string]string{"plugin": kit.BuildModule(t, "testdata/plugin")})}
}

func (p plugin) act(act, with string) kit.Result {
	return p.Call("act", args{"act": act, "with": with})
}

func TestPluginInputAndOutput(t *testing.T) {
	p := newPlugin(t, nil)
	assert.Equal(t, `{"list":[1,{"a":true}],"n":1234567890123456789,"text":"<é>\n"}`,
		p.Call("echo", args{"text": "<é>\n", "n": 1234567890123456789, "list": []any{1, args{"a": true}}}).OK().Text)
	assert.JSONEq(t, `{"tags":["a","b"],"text":"hello"}`, p.Command("/echo --tags a,b hello").OK().Text)

	for _, text := range []string{"plain", `{"content":"a page"}`, `{"content":[{"id":1}]}`, `{"content":[{"type":"text","text":"a"}],"model":"m"}`, `[1]`} {
		assert.Equal(t, []string{text}, p.act("output", text).OK().Blocks)
	}
	result := p.act("output", `{"content":[{"type":"text","text":"a"},{"type":"resource","resource":{"text":"b"}},{"type":"audio"}],"structuredContent":{"n":1}}`).OK()
	assert.Equal(t, []string{"a", "b", `("audio" content is left out)`}, result.Blocks)
	assert.Equal(t, args{"n": 1.0}, result.Data)
	assert.Equal(t, `{"n":1}`, p.act("output", `{"content":[],"structuredContent":{"n":1}}`).OK().Text)
	assert.Equal(t, "(no text)", p.act("output", "").OK().Text)
	p.act("output", `{"content":[{"type":"text","text":"no such city"}],"isError":true}`).Fails("no such city")
	image := `{"content":[{"type":"image","data":"%s"}]}`
	assert.Len(t, p.act("output", fmt.Sprintf(image, base64.StdEncoding.EncodeToString(kit.PNG()))).OK().Images, 1)
	assert.Contains(t, p.act("output", fmt.Sprintf(image, "dGlkZQ==")).OK().Text, "an image is left out")
	p.act("output bytes", "").Fails("not UTF-8")

	assert.Equal(t, p.Path("files")+" true", p.act("config", "root").OK().Text)
	assert.Equal(t, "[1,2] true", p.act("config", "sizes").OK().Text)
	assert.Equal(t, " false", p.act("config", "server").OK().Text)
}

func TestPluginFailuresAndLimits(t *testing.T) {
	p := newPlugin(t, nil)
	p.act("count", "").OK()
	assert.Equal(t, "no such city", p.act("error", "no such city").Fails().Text)
	p.act("code", "").Fails("act failed with code 7")
	require.Equal(t, "2", p.act("count", "").OK().Text, "an error keeps the instance")

	for act, want := range map[string]string{"panic": "panic: gave up", "hoard": "out of memory (limit 128 MiB)", "fill variables": "Variable store is full"} {
		p.act(act, "gave up").Fails("plugin module failed", want)
		require.Equal(t, "1", p.act("count", "").OK().Text, "the instance that trapped is used again")
	}
	assert.Equal(t, "goodbye", p.act("exit", "").OK().Text)
	assert.Equal(t, "1", p.act("count", "").OK().Text)

	log := p.Run("call", "act", `{"act":"log"}`, "--module", kit.BuildModule(t, "testdata/plugin")).Stderr
	assert.Contains(t, log, "printed\nWARN: \ufffdlogged")
	assert.Less(t, len(log), 20<<10)
}

func TestPluginUsesGrantsInJSON(t *testing.T) {
	p := newPlugin(t, nil)
	p.Write("files/.keep", "")
	p.Write("outside.md", "not for the plugin")
	ask := func(function, request string) gjson.Result { return gjson.Parse(p.act(function, request).OK().Text) }
	const target = `"target":{"grant":"files","path":"a/b.md"}`

	assert.Equal(t, `{"ok":null}`, ask("stat", `{"grant":"files","path":"a/b.md"}`).Raw)
	stamp := ask("write", `{"place":{`+target+`,"parents":true},"mode":"create","pieces":[{"bytes":"dGlkZQ=="}]}`).Get("ok.stamp")
	assert.Equal(t, "tide", p.Read("files/a/b.md"))
	replace := `{"place":{` + target + `},"mode":"replace","expect":%s,"pieces":[{"offset":1,"length":3}]}`
	assert.Equal(t, "changed", ask("write", fmt.Sprintf(replace, `"1"`)).Get("error.code").Str)
	assert.Equal(t, "3", ask("write", fmt.Sprintf(replace, stamp.Raw)).Get("ok.size").Raw)
	assert.Equal(t, `["aWRl",false]`, ask("read", `{`+target+`,"length":9}`).Get("[ok.bytes,ok.entry.is_folder]").Raw)
	assert.Equal(t, "[]", ask("list", `{"target":{"grant":"files","path":"a"},"offset":5}`).Get("ok.entries").Raw)
	assert.JSONEq(t, `{"ok":{"stdout":"a b\n","stderr":"","exit_code":0}}`, ask("run", `{"job":{"grant":"echo"},"operands":["a b"]}`).Raw)

	assert.Equal(t, "denied", ask("read", `{"target":{"grant":"files","path":"../outside.md"},"length":9}`).Get("error.code").Str)
	for request, want := range map[string]string{`{"size":9}`: "size", `{"length":"9"}`: `"length"`, `{`: "not valid", ``: "not valid"} {
		fault := ask("read", request).Get("error")
		assert.Equal(t, "invalid", fault.Get("code").Str)
		assert.Contains(t, fault.Get("message").Str, want)
	}
}

func TestPluginHTTPGoesToItsGrant(t *testing.T) {
	const key = "a-key-for-this-test"
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	t.Cleanup(other.Close)
	granted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, other.URL, http.StatusFound)
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.Header()["X-Tide"] = []string{"low", "high"}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, "%s %s %t", r.Method, body, r.Header.Get("Authorization") == "Bearer "+key)
	}))
	t.Cleanup(granted.Close)
	p := newPlugin(t, args{"server": granted.URL, "key": key})

	assert.Equal(t, "201 low,high POST hello true", p.act("post", granted.URL).OK().Text)
	assert.NotContains(t, p.act("config", "key").OK().Text, key)
	assert.Equal(t, int64(201), gjson.Get(p.act("http_send", `{"url":"`+granted.URL+`"}`).OK().Text, "ok.status").Int())

	p.act("post", other.URL).Fails("may not reach that origin", "No file was changed")
	p.act("post", granted.URL+"/moved").Fails("already sent a request")
	assert.Equal(t, "denied", gjson.Get(p.act("http_send", `{"url":"`+other.URL+`"}`).OK().Text, "error.code").Str)
	assert.Zero(t, strays.Load())
}
