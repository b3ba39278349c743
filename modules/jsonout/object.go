// Package jsonout writes JSON by hand, for answers that must be quick. In Wasm,
// encoding/json takes longer than a search or a read whose result it writes.
package jsonout

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Object is the fields of an object that is being written.
type Object []byte

// Raw adds a field whose value is already JSON.
func (j Object) Raw(name, value string) Object {
	if len(j) > 0 {
		j = append(j, ',')
	}
	return append(append(append(append(j, '"'), name...), `":`...), value...)
}

// Text adds a string, unless it is empty.
func (j Object) Text(name, value string) Object {
	if value == "" {
		return j
	}
	return AppendString(j.Raw(name, ""), value)
}

// Int adds a whole number.
func (j Object) Int(name string, value int64) Object {
	return strconv.AppendInt(j.Raw(name, ""), value, 10)
}

// Bool adds true or false.
func (j Object) Bool(name string, value bool) Object { return j.Raw(name, strconv.FormatBool(value)) }

// List adds strings, unless there are none.
func (j Object) List(name string, values []string) Object {
	if len(values) == 0 {
		return j
	}
	return appendArray(j.Raw(name, ""), values, AppendString)
}

// Object adds an object, unless it has no fields.
func (j Object) Object(name string, value Object) Object {
	if len(value) == 0 {
		return j
	}
	return value.AppendTo(j.Raw(name, ""))
}

// Objects adds a list of objects, even an empty one.
func (j Object) Objects(name string, values []Object) Object {
	size := 2
	for _, value := range values {
		size += len(value) + 3
	}
	return appendArray(slices.Grow(j.Raw(name, ""), size), values, func(to []byte, value Object) []byte { return value.AppendTo(to) })
}

// AppendTo appends the finished object.
func (j Object) AppendTo(to []byte) []byte { return append(append(append(to, '{'), j...), '}') }

// JSON is the finished object, as a result's data.
func (j Object) JSON() json.RawMessage { return j.AppendTo(make([]byte, 0, len(j)+2)) }

func appendArray[T any](to []byte, values []T, appendValue func([]byte, T) []byte) []byte {
	to = append(to, '[')
	for i, value := range values {
		if i > 0 {
			to = append(to, ',')
		}
		to = appendValue(to, value)
	}
	return append(to, ']')
}
