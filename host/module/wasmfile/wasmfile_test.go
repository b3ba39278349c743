package wasmfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sized(body string) string { return string(binary.AppendUvarint(nil, uint64(len(body)))) + body }

func importing(module, name, kind string) string {
	return header + "\x02" + sized("\x01"+sized(module)+sized(name)+kind+"\x00")
}

var exports = "\x07" + sized("\x02"+sized("start")+"\x00\x00"+sized("call")+"\x00\x01")

func manifestOf(wasm []byte) ([]byte, error) {
	return Manifest(bytes.NewReader(wasm), int64(len(wasm)))
}

func TestBadFilesAreNamed(t *testing.T) {
	stamped := Stamp([]byte(header), []byte("{}"))
	for wasm, want := range map[string]string{
		"":                                       "not a WebAssembly",
		"\x00asm\x0d\x00\x01\x00":                "not a WebAssembly core module",
		header:                                   "no Rockpool manifest",
		string(stamped[:len(stamped)-1]):         "cut short",
		string(Stamp(stamped, nil)):              "two manifests",
		header + strings.Repeat("\x00\x00", 1e3): "damaged",
	} {
		_, err := manifestOf([]byte(wasm))
		assert.ErrorContains(t, err, want)
	}
}

func TestLinkage(t *testing.T) {
	require.NoError(t, CheckLinkage([]byte(importing("rockpool:host", "read", "\x00")+exports), SDKLinkage([]string{"read"})))
	for wasm, want := range map[string]string{
		importing("rockpool:host", "format", "\x00") + exports:                "does not have",
		importing("env", "read", "\x00") + exports:                            "does not have",
		importing("extism:host/env", "memory", "\x02"):                        "other than a function",
		importing("rockpool:host", "read", "\x00"):                            `does not export "start"`,
		header + "\x02" + sized("\x80\x80\x01"+strings.Repeat("\x00", 4<<14)): "10000 imports",
	} {
		assert.ErrorContains(t, CheckLinkage([]byte(wasm), SDKLinkage([]string{"read"})), want)
	}
}

func FuzzSections(f *testing.F) {
	f.Add([]byte(importing("rockpool:host", "read", "\x00")+exports), []byte("{}"))
	f.Add([]byte(header+"\x0b"+sized("\x02\x00\x41\x01\x0b\x01a\x00\x41\x08\x0b\x01b")), []byte{})
	f.Fuzz(func(t *testing.T, wasm, manifest []byte) {
		_, err := manifestOf(wasm)
		linkage, linkErr := ReadLinkage(wasm)
		if err == nil || !strings.Contains(err.Error(), "no Rockpool manifest") {
			return
		}
		// Neither outlining nor stamping changes what the module imports and exports.
		wasm, err = Outline(wasm)
		require.NoError(t, err)
		if all, _ := sections(bytes.NewReader(wasm), int64(len(wasm))); len(all) == maxSections {
			return
		}
		stamped := Stamp(bytes.Clone(wasm), manifest)
		found, err := manifestOf(stamped)
		require.NoError(t, err)
		require.Equal(t, string(manifest), string(found))
		after, err := ReadLinkage(stamped)
		require.Equal(t, linkErr, err)
		require.Equal(t, linkage, after)
	})
}
