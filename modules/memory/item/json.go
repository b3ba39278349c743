package item

import "github.com/tidwall/gjson"

// JSON is the fields of an object that is being written. In Wasm,
// encoding/json would take longer than the search whose hits it writes.
type JSON []byte

// Raw adds a field whose value is already JSON.
func (j JSON) Raw(name, value string) JSON {
	if len(j) > 0 {
		j = append(j, ',')
	}
	return append(append(append(append(j, '"'), name...), `":`...), value...)
}

// Text adds a string, unless it is empty.
func (j JSON) Text(name, value string) JSON {
	if value == "" {
		return j
	}
	return gjson.AppendJSONString(j.Raw(name, ""), value)
}

// List adds strings, unless there are none.
func (j JSON) List(name string, values []string) JSON {
	if len(values) == 0 {
		return j
	}
	return appendArray(j.Raw(name, ""), values, gjson.AppendJSONString)
}

// Object adds an object, unless it has no fields.
func (j JSON) Object(name string, value JSON) JSON {
	if len(value) == 0 {
		return j
	}
	return value.AppendTo(j.Raw(name, ""))
}

// Objects adds a list of objects, even an empty one.
func (j JSON) Objects(name string, values []JSON) JSON {
	return appendArray(j.Raw(name, ""), values, func(to []byte, value JSON) []byte { return value.AppendTo(to) })
}

// AppendTo appends the finished object.
func (j JSON) AppendTo(to []byte) []byte { return append(append(append(to, '{'), j...), '}') }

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
