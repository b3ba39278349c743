package sdk

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"rockpool/wit"
)

// binder fills a struct from arguments. It is not one json.Unmarshal because
// strings, which can be megabytes long, arrive already decoded.
type binder struct {
	// fields remembers where each name was found, since reading tags is slow.
	fields map[string][]int
}

func (b *binder) bind(args any, arguments []wit.Argument) error {
	value := reflect.ValueOf(args).Elem()
	for _, argument := range arguments {
		index := b.find(value.Type(), argument.Name)
		if index != nil && !set(value.FieldByIndex(index), argument) {
			return fmt.Errorf("the value of %s is too large, or of a type that the tool cannot take", argument.Name)
		}
	}
	return nil
}

func (b *binder) find(args reflect.Type, name string) []int {
	if index, ok := b.fields[name]; ok {
		return index
	}
	for _, field := range reflect.VisibleFields(args) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && !field.Anonymous && (tag == name || tag == "" && strings.EqualFold(field.Name, name)) {
			b.fields[strings.Clone(name)] = field.Index
			return field.Index
		}
	}
	return nil
}

func set(field reflect.Value, argument wit.Argument) bool {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch {
	case !argument.IsJSON && field.Kind() == reflect.String:
		field.SetString(argument.Value)
		return true
	case !argument.IsJSON:
		return false
	case field.CanInt():
		n, err := strconv.ParseInt(argument.Value, 10, field.Type().Bits())
		field.SetInt(n)
		return err == nil
	default:
		return json.Unmarshal([]byte(argument.Value), field.Addr().Interface()) == nil
	}
}
