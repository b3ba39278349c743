package config

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// DecodeStrictly decodes JSON that may have no unknown field, and words any error for whoever wrote it.
func DecodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return ExplainJSON(data, decoder.Decode(into))
}

// ExplainJSON words an error from decoding data for whoever wrote that text.
func ExplainJSON(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return fmt.Errorf("line %d is not valid JSON (no comments, curly quotes or trailing commas): %w", line, err)
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	if wrong.Field == "" {
		return errors.New("it must be a JSON object")
	}
	// Its offset is of no use: inside a type that decodes itself, that counts from the value's start.
	field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
	return fmt.Errorf("%q has a JSON %s where %s belongs", field, wrong.Value, kindOf(wrong.Type))
}

func kindOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a string"
	case kind == reflect.Pointer:
		return kindOf(t.Elem())
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "an array"
	case kind == reflect.Map || kind == reflect.Struct:
		return "an object"
	case kind == reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}
