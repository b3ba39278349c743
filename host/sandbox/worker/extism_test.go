package worker

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"rockpool/host/grant"
	"rockpool/wit"
)

// Authors learn the JSON of a host function from the .wit files.
func TestJSONNamesAreThoseOfTheWIT(t *testing.T) {
	files, _ := filepath.Glob("../../../wit/*.wit")
	var contract []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		contract = append(contract, text...)
	}
	var types strings.Builder
	for _, function := range grant.Functions() {
		types.WriteString(jsonType(function.Request).String() + jsonType(function.Reply).String())
	}
	tags := regexp.MustCompile(`json:\\"(\w+)`).FindAllStringSubmatch(types.String(), -1)
	require.NotEmpty(t, tags)
	for _, tag := range tags {
		require.Regexp(t, `[ %]`+strings.ReplaceAll(tag[1], "_", "-")+":", string(contract))
	}
}

// Whatever a plugin passes, it gets JSON back, and the host gets a well-formed request or none.
func FuzzJSONRequests(f *testing.F) {
	f.Add([]byte(`{"place":{"target":{"path":"a"}},"expect":"7","pieces":[{"bytes":"YQ=="},null]}`))
	f.Add([]byte(`{"expect":7}`))
	write := grant.Functions()[string(wit.Write)]
	f.Fuzz(func(t *testing.T, text []byte) {
		var toHost, fromHost bytes.Buffer
		require.NoError(t, NewPipe(nil, &fromHost).Send(Reply, wit.EncodeResult(nil, &wit.Entry{}, nil)))
		g := extismGuest{guest: guest{options: Options{Functions: []string{write.Name}}, pipe: NewPipe(&fromHost, &toHost)}}
		reply := g.askInJSON(write, text)
		require.True(t, json.Valid(toJSON(reply)))
		_, request, err := NewPipe(&toHost, nil).Receive(wit.MaxMessage)
		require.Equal(t, err == nil, reply["ok"] != nil)
		if err == nil {
			require.NoError(t, wit.Decode(request, reflect.New(write.Request).Interface()))
		}
	})
}
