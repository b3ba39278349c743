package wasmfile

import (
	"bytes"
	"encoding/binary"
	"io"
)

const (
	codeID = 10
	// trapBody is a function of three bytes: no locals, unreachable, end.
	trapBody = "\x03\x00\x00\x0b"
)

// Outline is a module as a worker needs it once its native code exists: each function's body is a trap.
func Outline(wasm []byte) ([]byte, error) {
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	if err != nil {
		return nil, err
	}
	outline := []byte(header)
	for _, s := range all {
		body, _ := io.ReadAll(s) // a bytes.Reader cannot fail
		if s.id == codeID {
			functions := min((&cursor{rest: body}).number(), uint64(len(body)))
			body = append(binary.AppendUvarint(nil, functions), bytes.Repeat([]byte(trapBody), int(functions))...)
		}
		outline = append(binary.AppendUvarint(append(outline, s.id), uint64(len(body))), body...)
	}
	return outline, nil
}
