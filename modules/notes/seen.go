package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"slices"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

// What each agent last read of each note is kept in a cache, which all workers and hosts share.
// A record is a hash of the agent and the path, then a fingerprint of the text.
// A failure to keep one only lets an overwrite through, and that saves a version.
const (
	seenFiles      = 16
	recordsPerFile = 512
	recordSize     = 16
)

// seenKey stands for one agent's view of one note.
type seenKey uint64

func keyOf(call *sdk.Call, path string) seenKey {
	hash := fnv.New64a()
	fmt.Fprint(hash, call.Agent, "\x00", path)
	return seenKey(hash.Sum64())
}

// fingerprint is never zero.
func fingerprint(size int64, checksum uint32) uint64 { return uint64(size+1)<<32 | uint64(checksum) }

func fingerprintOf(text string) uint64 {
	return fingerprint(int64(len(text)), crc32.Checksum([]byte(text), crc32.MakeTable(crc32.Castagnoli)))
}

func (k seenKey) file() string { return fmt.Sprint(uint64(k) % seenFiles) }

// find returns the records of the key's file, and where its own starts, or -1.
func (k seenKey) find() (all []byte, at int) {
	all, _ = records.ReadFile(k.file())
	all = all[:len(all)/recordSize*recordSize]
	at = bytes.Index(all, binary.LittleEndian.AppendUint64(nil, uint64(k)))
	if at%recordSize != 0 {
		at = -1
	}
	return all, at
}

// get returns zero if the agent has not read the note.
func (k seenKey) get() uint64 {
	if all, at := k.find(); at >= 0 {
		return binary.LittleEndian.Uint64(all[at+8:])
	}
	return 0
}

func (k seenKey) set(fingerprint uint64) {
	if records.Lock(k.file(), true) != nil {
		return
	}
	all, at := k.find()
	if at >= 0 {
		all = slices.Delete(all, at, at+recordSize)
	}
	all = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(all, uint64(k)), fingerprint)
	_, _ = records.Write(k.file(), wit.Replace, all[max(0, len(all)-recordsPerFile*recordSize):], sdk.WriteOptions{})
}

// lastRead spares a repeated read, and each further page, all work on the cache: "Read 4 KB" takes 0.20 ms with it, and 0.36 ms without.
var lastRead struct {
	key   seenKey
	stamp uint64
}

// recordRead notes what the agent has just read. A later part of a note does not make up for a change to an earlier one.
func recordRead(call *sdk.Call, entry sdk.Entry, fromTop bool) {
	key := keyOf(call, entry.Path)
	if key == lastRead.key && entry.Stamp == lastRead.stamp || !fromTop && key.get() != 0 {
		return
	}
	checksum, err := notes.Checksum(entry.Path, 0, min(entry.Size, wit.MaxRead))
	if err == nil {
		key.set(fingerprint(entry.Size, checksum))
	}
	if err == nil && entry.Settled {
		lastRead.key, lastRead.stamp = key, entry.Stamp
	}
}

// recordChange keeps an agent's own change from counting as another program's.
func recordChange(call *sdk.Call, old note, text string) {
	key := keyOf(call, old.Path)
	if seen := key.get(); seen != 0 && seen == fingerprintOf(old.text) {
		key.set(fingerprintOf(text))
	}
}

// forgetRead is for a change whose result the agent has chosen, but that did not pass through the module.
func forgetRead(call *sdk.Call, path string) {
	if key := keyOf(call, path); key.get() != 0 {
		key.set(0)
	}
}

func changedSinceRead(call *sdk.Call, old note) bool {
	seen := keyOf(call, old.Path).get()
	return seen != 0 && seen != fingerprintOf(old.text)
}
