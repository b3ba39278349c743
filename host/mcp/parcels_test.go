package mcp

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rockpool/host/dispatch"
)

func TestAParcelArrivesAsTheSameJSONOnOneLine(t *testing.T) {
	var p parcels
	for _, size := range []int{1, smallestParcel} {
		result := NewResult(dispatch.Result{Text: []string{ticketStart}, Data: []byte("{\r\n\"ticket\": \"" + strings.Repeat(`\n`, size) + "\"\n}")})
		want, err := json.Marshal(result)
		require.NoError(t, err)
		p.leave(result)
		encoded, err := json.Marshal(result)
		require.NoError(t, err)
		got := string(bytes.Join(p.collect(encoded), nil))
		assert.JSONEq(t, string(want), got)
		assert.NotContains(t, got, "\n")
	}
}
