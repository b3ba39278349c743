package sdk

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"rockpool/wit"
)

func TestArgumentsReachTheirFields(t *testing.T) {
	type shared struct{ Tags []string }
	type args struct {
		shared
		Text  string
		Limit int8  `json:"max_hits,omitempty"`
		Full  *bool `json:"full"`
	}
	var got args
	Tool("probe", func(_ *Call, a args) (Result, error) { got = a; return Textf("ok").With(map[string]int{"n": 1}), nil })
	call := func(arguments ...wit.Argument) wit.Response {
		return handle(wit.Request{Name: "probe", Arguments: arguments})
	}
	asJSON := func(name, value string) wit.Argument { return wit.Argument{Name: name, Value: value, IsJSON: true} }

	response := call(wit.Argument{Name: "text", Value: `"5\n`}, asJSON("tags", `["a"]`), asJSON("max_hits", "-5"), asJSON("full", "false"), asJSON("other", "1"))
	assert.Equal(t, wit.Response{Text: []string{"ok"}, Data: []byte(`{"n":1}`)}, response)
	assert.Equal(t, args{shared{[]string{"a"}}, `"5\n`, -5, new(false)}, got)
	for _, bad := range []wit.Argument{asJSON("max_hits", "300"), asJSON("text", "5"), {Name: "max_hits", Value: "5"}} {
		response := call(bad)
		assert.True(t, response.Failed)
		assert.Contains(t, response.Text[0], bad.Name)
	}
	assert.True(t, handle(wit.Request{Name: "unregistered"}).Failed)
}

func TestFieldsNeedNoTags(t *testing.T) {
	type args struct {
		MaxCount, PageSize int
		Value              any
		When               time.Time
		Note               *string
		ID                 uint64
	}
	var got args
	assert.NoError(t, newBinder(reflect.TypeFor[args]()).bind(&got, []wit.Argument{
		{Name: "max_count", Value: "3", IsJSON: true}, {Name: "page-size", Value: "4", IsJSON: true}, {Name: "value", Value: "a<b"},
		{Name: "when", Value: "2026-03-04T05:06:07Z"}, {Name: "note", Value: "5"}, {Name: "id", Value: "12345678901234567891", IsJSON: true},
	}))
	assert.Equal(t, args{3, 4, "a<b", time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), new("5"), 12345678901234567891}, got)
}

func TestSettingsAreFilledIn(t *testing.T) {
	var got struct{ Root string }
	Settings(&got)
	assert.NoError(t, configure(`{"root": "/notes", "other": 1}`))
	assert.Equal(t, "/notes", got.Root)
	assert.Error(t, configure(`{"root": 1}`))
}
