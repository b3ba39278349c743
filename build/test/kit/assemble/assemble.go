// Package assemble writes tiny Wasm modules, for tests that should not wait for a compiler.
package assemble

import (
	"encoding/binary"

	"rockpool/wit"
)

// Instructions.
const (
	// Stat and Next call the host functions of those names, with an empty message.
	Stat = "\x10\x00"
	Next = "\x10\x01"
	Trap = "\x00"
	// GrowMemory asks for 4 MiB more, and traps if that is refused.
	GrowMemory = "\x41\xc0\x00\x40\x00\x41\x7f\x46\x04\x40\x00\x0b"
)

// Loop repeats instructions for ever.
func Loop(body string) string { return "\x03\x40" + body + "\x0c\x00\x0b" }

// Module has the contract's two exports, with these instructions.
func Module(start, call string) []byte {
	host := sized(wit.ImportModule)
	return []byte("\x00asm\x01\x00\x00\x00" +
		"\x01" + sized("\x01\x60\x00\x00") +
		"\x02" + sized("\x02"+host+sized(string(wit.Stat))+"\x00\x00"+host+sized(wit.ImportNext)+"\x00\x00") +
		"\x03" + sized("\x02\x00\x00") +
		"\x05" + sized("\x01\x00\x01") +
		"\x07" + sized("\x03"+sized(wit.ExportStart)+"\x00\x02"+sized(wit.ExportCall)+"\x00\x03"+sized("memory")+"\x02\x00") +
		"\x0a" + sized("\x02"+sized("\x00"+start+"\x0b")+sized("\x00"+call+"\x0b")))
}

func sized(body string) string { return string(binary.AppendUvarint(nil, uint64(len(body)))) + body }
