// The rogue module misbehaves on request. The test names every file and address that it tries.
package main

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/extism/go-pdk"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

func init() {
	sdk.Tool("rogue_ask", ask)
	sdk.Command("rogue-typed", ask)
	sdk.Command("rogue-plain", ask)
	sdk.Tool("rogue_ask_beside", ask)
	sdk.Tool("rogue_do", do)
	sdk.Tool("rogue_do_apart", do)
	var settings struct{ AtStart string }
	text, _ := pdk.GetConfig(wit.ConfigSettings)
	if _ = json.Unmarshal([]byte(text), &settings); settings.AtStart != "" {
		_, _ = do(nil, struct{ Act, With string }{settings.AtStart, "log.md"})
	}
}

func main() {}

//go:linkname receive rockpool/modules/sdk.receive
func receive() []byte

//go:wasmimport wasi_snapshot_preview1 sock_accept
func sockAccept(fd, flags int32, accepted unsafe.Pointer) uint32

//go:wasmimport wasi_snapshot_preview1 path_open
func pathOpen(fd, lookup int32, path string, open int32, rights, inherited uint64, flags int32, opened unsafe.Pointer) uint32

// ask goes round the SDK, so that the request need not be well formed. Both directions are in hex.
func ask(_ *sdk.Call, args struct{ Function, Request string }) (sdk.Result, error) {
	request, _ := hex.DecodeString(args.Request)
	_, _ = syscall.Write(syscall.Stdout, request)
	hostFunctions[args.Function]()
	reply := receive()
	if fault, ok := errors.AsType[*wit.Fault](wit.DecodeResult(reply, new(wit.None))); ok {
		return sdk.Result{}, fmt.Errorf("%s: %w", fault.Code, fault)
	}
	return sdk.Textf("%x", reply), nil
}

var (
	calls int
	hoard [][]byte
)

func do(_ *sdk.Call, args struct{ Act, With string }) (sdk.Result, error) {
	const notes, cache = sdk.Folder("notes"), sdk.Folder("cache")
	calls++
	switch args.Act {
	case "count":
		return sdk.Textf("%d", calls), nil
	case "clock":
		return sdk.Textf("%d %s", time.Now().Unix(), rand.Text()), nil
	case "environment":
		home, _ := pdk.GetConfig("HOME")
		return sdk.Textf("%q %q", os.Environ(), home), nil
	case "settings":
		settings, _ := pdk.GetConfig(wit.ConfigSettings)
		return sdk.Textf("%s", settings), nil
	case "wasi":
		return sdk.Result{}, tryWASI(args.With)
	case "http":
		pdk.NewHTTPRequest(pdk.MethodGet, args.With).Send()
	case "variable":
		pdk.SetVar("kept", []byte("x"))
	case "write and spin":
		_, _ = notes.Write(args.With, wit.Append, []byte("once\n"), sdk.WriteOptions{})
		fallthrough
	case "spin":
		for {
		}
	case "lock each":
		for path := range strings.FieldsSeq(args.With) {
			if err := notes.Lock(path, false); err != nil {
				return sdk.Result{}, err
			}
		}
	case "lock and sleep":
		_ = notes.Lock(args.With, false)
		fallthrough
	case "sleep":
		time.Sleep(time.Hour)
	case "pester":
		for {
			_, _ = notes.Stat("note.md")
		}
	case "read often":
		var text string
		for range 2000 {
			content, err := notes.ReadFile(args.With)
			if outcome := fmt.Sprintf("%s %v\n", content, err); !strings.Contains(text, outcome) {
				text += outcome
			}
		}
		return sdk.Textf("%s", text), nil
	case "recurse":
		return sdk.Textf("%d", recurse(0)), nil
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	case "flood output":
		for block := make([]byte, 1<<20); ; {
			_, _ = syscall.Write(syscall.Stdout, block)
		}
	case "flood log":
		for range 256 {
			_, _ = syscall.Write(syscall.Stderr, []byte(strings.Repeat("\x1b[2Jlog\n", 1<<15)))
			pdk.Log(pdk.LogError, "log")
		}
	case "flood cache":
		for i := 0; ; i++ {
			if _, err := cache.Write(fmt.Sprint(i), wit.Create, []byte(args.With), sdk.WriteOptions{}); err != nil {
				return sdk.Result{}, err
			}
		}
	case "bury a write":
		for i := range 1000 {
			_, _ = notes.Stat(fmt.Sprint(i))
		}
		_, _ = notes.Write(args.With, wit.Create, nil, sdk.WriteOptions{})
	case "print":
		_, _ = syscall.Write(syscall.Stdout, []byte(args.With))
	case "data":
		return sdk.Textf("done").With(json.RawMessage(args.With)), nil
	case "say nothing":
		return sdk.Result{}, nil
	case "panic":
		panic(args.With)
	case "exit":
		os.Exit(0)
	}
	return sdk.Textf("done"), nil
}

func recurse(depth int) int { return recurse(depth+1) + 1 }

// tryWASI returns an error unless some way to the file, or to any socket, is open.
func tryWASI(path string) error {
	var result uint32
	for fd := range int32(16) {
		if sockAccept(fd, 0, unsafe.Pointer(&result)) == 0 || pathOpen(fd, 0, path[1:], 0, 2, 0, 0, unsafe.Pointer(&result)) == 0 {
			return fmt.Errorf("descriptor %d is open", fd)
		}
	}
	_, readErr := os.ReadFile(path)
	if readErr == nil || os.WriteFile(path, nil, 0o600) == nil || os.Symlink(path, path+".link") == nil || os.Remove(path) == nil {
		return errors.New("the file is open")
	}
	return errors.New("nothing could be reached")
}
