package sdk

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"rockpool/wit"
)

// bind fills a struct from arguments. It is not one json.Unmarshal because
// strings, which can be megabytes long, arrive already decoded.
func bind(args any, arguments []wit.Argument) error {
	fields := reflect.ValueOf(args).Elem()
	for _, argument := range arguments {
		field := fieldNamed(fields, argument.Name)
		if !field.IsValid() {
			continue
		}
		if field.Kind() == reflect.Pointer {
			field.Set(reflect.New(field.Type().Elem()))
			field = field.Elem()
		}
		if !argument.IsJSON && field.Kind() == reflect.String {
			field.SetString(argument.Value)
		} else if !argument.IsJSON || json.Unmarshal([]byte(argument.Value), field.Addr().Interface()) != nil {
			return fmt.Errorf("the value of %s does not fit the tool's %s", argument.Name, field.Kind())
		}
	}
	return nil
}

func fieldNamed(fields reflect.Value, name string) reflect.Value {
	for i := range fields.NumField() {
		field := fields.Type().Field(i)
		if field.Anonymous && field.Type.Kind() == reflect.Struct {
			if found := fieldNamed(fields.Field(i), name); found.IsValid() {
				return found
			}
			continue
		}
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && (tag == name || tag == "" && strings.EqualFold(field.Name, name)) {
			return fields.Field(i)
		}
	}
	return reflect.Value{}
}
