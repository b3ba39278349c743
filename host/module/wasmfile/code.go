package wasmfile

import (
	"bytes"
	"encoding/binary"
	"io"
)

const codeID = 10

// Outline is a module as a worker needs it once its native code exists: each function's body is a trap.
func Outline(wasm []byte) ([]byte, error) {
	trap := []byte("\x00\x00\x0b") // no locals, unreachable, end
	return ReplaceFunctions(wasm, func([]byte) []byte { return trap })
}

// ReplaceFunctions gives a module with another body for each function.
func ReplaceFunctions(wasm []byte, replace func(body []byte) []byte) ([]byte, error) {
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	if err != nil {
		return nil, err
	}
	replaced := []byte(header)
	for _, s := range all {
		content, _ := io.ReadAll(s) // a bytes.Reader cannot fail
		if s.id == codeID {
			code := cursor{rest: content}
			for content = binary.AppendUvarint(nil, code.number()); len(code.rest) > 0 && !code.bad; {
				content = appendSized(content, replace([]byte(code.name())))
			}
		}
		replaced = appendSized(append(replaced, s.id), content)
	}
	return replaced, nil
}

func appendSized(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}
