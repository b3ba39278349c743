package wit_test

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/wit"
)

// everything has a field of each wire type.
type everything struct {
	Request  wit.Request
	Response wit.Response
	Write    wit.WriteRequest
	Listing  wit.Listing
}

var sample = everything{
	wit.Request{Name: "é\x00", Arguments: []wit.Argument{{Name: "a", Value: "1", IsJSON: true}}, Sender: &wit.Sender{From: "b"}, TimeLeftMs: math.MinInt64},
	wit.Response{Text: []string{"", "c"}, Data: []byte("{}"), Failed: true},
	wit.WriteRequest{Mode: wit.Append, Expect: math.MaxUint64, Pieces: []wit.Piece{{Offset: -1, Length: math.MaxInt64, Bytes: []byte{0xff}}}},
	wit.Listing{Entries: []wit.Entry{{Path: "d"}, {Size: 300}}},
}

func TestOnlyAWholeMessageDecodes(t *testing.T) {
	message := wit.Encode(nil, &sample)
	var decoded everything
	require.NoError(t, wit.Decode(message, &decoded))
	require.Equal(t, sample, decoded)
	for length := range message {
		require.ErrorIs(t, wit.Decode(message[:length], new(everything)), wit.ErrMalformed)
	}
	require.ErrorIs(t, wit.Decode(append(message, 0), new(everything)), wit.ErrMalformed)
}

// Built modules depend on these bytes.
func TestTheEncodingIsFixed(t *testing.T) {
	request := wit.ListRequest{Target: wit.Target{Grant: "g", Path: "é"}, Recursive: true, Offset: -1, Limit: 64, Since: 128}
	require.Equal(t, "\x01g\x02é\x01\x00\x01\x80\x01\x80\x01", string(wit.Encode(nil, &request)))
}

func TestForgedLengthsAreRefused(t *testing.T) {
	require.ErrorIs(t, wit.Decode([]byte{2}, new(bool)), wit.ErrMalformed)
	for _, length := range []uint64{wit.MaxList + 1, wit.MaxMessage + 1, math.MaxUint64} {
		message := append(binary.AppendUvarint(nil, length), make([]byte, wit.MaxList+1)...)
		var texts []string
		require.ErrorIs(t, wit.Decode(message, &texts), wit.ErrMalformed)
		require.Zero(t, cap(texts))
	}
}

func TestAResultIsAValueOrAFault(t *testing.T) {
	var value uint64
	require.NoError(t, wit.DecodeResult(wit.EncodeResult(nil, new(uint64(7)), nil), &value))
	require.EqualValues(t, 7, value)
	err := wit.DecodeResult(wit.EncodeResult(nil, &value, &wit.Fault{Code: wit.Denied, Message: "no"}), &value)
	require.True(t, wit.Denied.Is(err))
	require.EqualError(t, err, "no")
	require.ErrorIs(t, wit.DecodeResult(nil, &value), wit.ErrMalformed)
}

func FuzzDecode(f *testing.F) {
	f.Add(wit.Encode(nil, &sample))
	f.Add(wit.Encode(nil, new(everything)))
	f.Fuzz(func(t *testing.T, message []byte) {
		var first, second everything
		if wit.Decode(message, &first) != nil {
			return
		}
		again := wit.Encode(nil, &first)
		require.LessOrEqual(t, len(again), len(message))
		require.NoError(t, wit.Decode(again, &second))
		require.Equal(t, first, second)
	})
}
