package sdk

import (
	"testing"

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

	for range 2 { // the second time, the fields are remembered
		response := call(wit.Argument{Name: "text", Value: `"5\n`}, asJSON("tags", `["a"]`), asJSON("max_hits", "-5"), asJSON("full", "false"), asJSON("other", "1"))
		assert.Equal(t, wit.Response{Text: []string{"ok"}, Data: []byte(`{"n":1}`)}, response)
		assert.Equal(t, args{shared{[]string{"a"}}, `"5\n`, -5, new(false)}, got)
	}
	for _, bad := range []wit.Argument{asJSON("max_hits", "300"), asJSON("text", "5"), {Name: "max_hits", Value: "5"}} {
		response := call(bad)
		assert.True(t, response.Failed)
		assert.Contains(t, response.Text[0], bad.Name)
	}
	assert.True(t, handle(wit.Request{Name: "unregistered"}).Failed)
}

func TestSettingsAreFilledIn(t *testing.T) {
	var got struct{ Root string }
	Settings(&got)
	assert.NoError(t, configure(`{"root": "/notes", "other": 1}`))
	assert.Equal(t, "/notes", got.Root)
	assert.Error(t, configure(`{"root": 1}`))
}
