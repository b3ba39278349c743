package wit

import (
	"encoding/binary"
	"errors"
	"reflect"
	"unsafe"
)

// MaxList is the longest list in a message. It keeps a few forged bytes from
// becoming a huge allocation.
const MaxList = 1 << 18

// ErrMalformed is returned for bytes that are not a message of the expected type.
var ErrMalformed = errors.New("malformed message")

// Encode appends the wire value that value points to. README.md gives the format.
func Encode(buf []byte, value any) []byte {
	return encode(buf, reflect.ValueOf(value).Elem())
}

// Decode reads a whole message into what value points to. Strings and bytes in the value share memory
// with it, so the message must not be changed afterwards.
func Decode(message []byte, value any) error {
	d := decoder{rest: message}
	d.decode(reflect.ValueOf(value).Elem())
	if d.bad || len(d.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

// EncodeResult appends a host function's reply, or else its fault.
func EncodeResult(buf []byte, value any, fault *Fault) []byte {
	if fault != nil {
		return Encode(append(buf, 1), fault)
	}
	return Encode(append(buf, 0), value)
}

// DecodeResult reads what EncodeResult wrote. A fault is returned as the error.
func DecodeResult(message []byte, value any) error {
	if len(message) == 0 {
		return ErrMalformed
	}
	if message[0] == 0 {
		return Decode(message[1:], value)
	}
	fault := new(Fault)
	if err := Decode(message[1:], fault); err != nil {
		return err
	}
	return fault
}

func encode(buf []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		if v.Bool() {
			return append(buf, 1)
		}
		return append(buf, 0)
	case reflect.Int64:
		return binary.AppendVarint(buf, v.Int())
	case reflect.Uint64:
		return binary.AppendUvarint(buf, v.Uint())
	case reflect.String:
		return append(binary.AppendUvarint(buf, uint64(v.Len())), v.String()...)
	case reflect.Pointer:
		if v.IsNil() {
			return append(buf, 0)
		}
		return encode(append(buf, 1), v.Elem())
	case reflect.Slice:
		buf = binary.AppendUvarint(buf, uint64(v.Len()))
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return append(buf, v.Bytes()...)
		}
		for i := range v.Len() {
			buf = encode(buf, v.Index(i))
		}
		return buf
	case reflect.Struct:
		for i := range v.NumField() {
			buf = encode(buf, v.Field(i))
		}
		return buf
	default:
		panic("wit: not a wire type: " + v.Type().String())
	}
}

type decoder struct {
	rest []byte
	bad  bool
}

// number reads a varint of at most limit. After a failure everything reads as zero.
func (d *decoder) number(limit uint64) uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > limit {
		d.rest, d.bad = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() []byte {
	n := d.number(MaxMessage)
	if n > uint64(len(d.rest)) {
		d.rest, d.bad = nil, true
		return nil
	}
	taken := d.rest[:n:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) decode(v reflect.Value) {
	const anyNumber = 1<<64 - 1
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number(1) == 1)
	case reflect.Int64:
		zigzag := d.number(anyNumber)
		v.SetInt(int64(zigzag>>1) ^ -int64(zigzag&1))
	case reflect.Uint64:
		v.SetUint(d.number(anyNumber))
	case reflect.String:
		text := d.bytes()
		v.SetString(unsafe.String(unsafe.SliceData(text), len(text)))
	case reflect.Pointer:
		if d.number(1) == 1 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes(d.bytes())
			return
		}
		n := int(d.number(uint64(min(MaxList, len(d.rest)))))
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			d.decode(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	default:
		panic("wit: not a wire type: " + v.Type().String())
	}
}
