package wasmfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

const (
	codeID, dataID, dataCountID = 10, 11, 12

	// trapBody is a function of three bytes: no locals, unreachable, end.
	trapBody = "\x03\x00\x00\x0b"

	i32Const, end = 0x41, 0x0b
	// maxGap is the longest run of zeros worth storing to save a segment.
	maxGap = 256
)

type segment struct {
	offset uint64
	data   []byte
}

// Outline is a module as a worker needs it once its native code exists: each function's body is
// a trap, and the tens of thousands of data segments that Go's linker makes are joined.
func Outline(wasm []byte) ([]byte, error) {
	all, err := sections(bytes.NewReader(wasm), int64(len(wasm)))
	if err != nil {
		return nil, err
	}
	codeNumbersSegments := slices.ContainsFunc(all, func(s section) bool { return s.id == dataCountID })
	outline := []byte(header)
	for _, s := range all {
		body, _ := io.ReadAll(s) // a bytes.Reader cannot fail
		switch s.id {
		case codeID:
			functions := min((&cursor{rest: body}).number(), uint64(len(body)))
			body = append(binary.AppendUvarint(nil, functions), bytes.Repeat([]byte(trapBody), int(functions))...)
		case dataID:
			if segments, ok := joinSegments(body); ok && !codeNumbersSegments {
				body = encodeSegments(segments)
			}
		}
		outline = append(binary.AppendUvarint(append(outline, s.id), uint64(len(body))), body...)
	}
	return outline, nil
}

// joinSegments takes only segments at constant offsets that do not overlap.
func joinSegments(body []byte) (joined []segment, ok bool) {
	var all []segment
	c := cursor{rest: body}
	for n := c.number(); n > 0; n-- {
		memory, opcode, offset, closing, data := c.number(), c.number(), c.number(), c.number(), c.name()
		if c.bad || memory != 0 || opcode != i32Const || closing != end || offset >= 1<<31 {
			return nil, false
		}
		all = append(all, segment{offset, []byte(data)})
	}
	slices.SortFunc(all, func(a, b segment) int { return cmp.Compare(a.offset, b.offset) })
	var filled, size uint64
	for _, s := range all {
		if size += min(s.offset-filled, maxGap) + uint64(len(s.data)); s.offset < filled || size > MaxSize {
			return nil, false
		}
		if last := len(joined) - 1; last >= 0 && s.offset-filled <= maxGap {
			joined[last].data = append(append(joined[last].data, make([]byte, s.offset-filled)...), s.data...)
		} else {
			joined = append(joined, s)
		}
		filled = s.offset + uint64(len(s.data))
	}
	return joined, !c.bad
}

func encodeSegments(segments []segment) []byte {
	body := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		body = binary.AppendUvarint(append(body, 0, i32Const), s.offset)
		if last := len(body) - 1; body[last]&0x40 != 0 { // the constant is signed, and that is its sign bit
			body[last] |= 0x80
			body = append(body, 0)
		}
		body = append(binary.AppendUvarint(append(body, end), uint64(len(s.data))), s.data...)
	}
	return body
}
