// This is an ordinary Extism plugin: it uses nothing of Rockpool's SDK.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/extism/go-pdk"
)

func main() {}

//go:wasmimport extism:host/user rockpool_read
func read(uint64) uint64

//go:wasmimport extism:host/user rockpool_write
func write(uint64) uint64

//go:wasmimport extism:host/user rockpool_list
func list(uint64) uint64

//go:wasmimport extism:host/user rockpool_stat
func stat(uint64) uint64

//go:wasmimport extism:host/user rockpool_run
func run(uint64) uint64

//go:wasmimport extism:host/user rockpool_http_send
func httpSend(uint64) uint64

var hostFunctions = map[string]func(uint64) uint64{"read": read, "write": write, "list": list, "stat": stat, "run": run, "http_send": httpSend}

//go:wasmexport echo
func echo() { pdk.Output(pdk.Input()) }

var hoard [][]byte

//go:wasmexport act
func act() int32 {
	var args struct{ Act, With string }
	_ = json.Unmarshal(pdk.Input(), &args)
	switch args.Act {
	case "output":
		pdk.OutputString(args.With)
	case "output bytes":
		pdk.Output([]byte{0xff})
	case "config":
		value, ok := pdk.GetConfig(args.With)
		pdk.OutputString(fmt.Sprint(value, " ", ok))
	case "count":
		pdk.SetVarInt("count", pdk.GetVarInt("count")+1)
		pdk.OutputString(fmt.Sprint(pdk.GetVarInt("count")))
	case "fill variables":
		pdk.SetVar("large", make([]byte, 2<<20))
	case "log":
		fmt.Println("printed")
		for range 1000 {
			pdk.Log(pdk.LogWarn, "\x1b"+strings.Repeat("logged", 20))
		}
	case "error":
		pdk.SetErrorString(args.With)
		return 1
	case "code":
		return 7
	case "panic":
		pdk.SetErrorString("an error before the panic")
		panic(args.With)
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "exit":
		pdk.OutputString("goodbye")
		os.Exit(0)
	case "post":
		key, _ := pdk.GetConfig("key")
		response := pdk.NewHTTPRequest(pdk.MethodPost, args.With).SetHeader("Authorization", "Bearer "+key).SetBody([]byte("hello")).Send()
		pdk.OutputString(fmt.Sprintf("%d %s %s", response.Status(), response.Headers()["x-tide"], response.Body()))
	default:
		request := pdk.AllocateString(args.With)
		pdk.OutputMemory(pdk.FindMemory(hostFunctions[args.Act](request.Offset())))
	}
	return 0
}
