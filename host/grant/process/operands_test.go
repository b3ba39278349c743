package process

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	optional = `{"pattern": "[a-z-]+", "optional": true}`
	repeated = `{"pattern": "[a-z-]+", "repeated": true}`
)

func parseOperands(t *testing.T, list string) (operands []Operand) {
	require.NoError(t, json.Unmarshal([]byte("["+list+"]"), &operands))
	return operands
}

func TestOperands(t *testing.T) {
	for _, c := range []struct {
		endFlags               bool
		operands, values, want string
	}{
		{false, `"[0-9]",` + optional, "1", "1"},
		{false, `"[0-9]",` + optional, "1 a", "1 a"},
		{false, `"[0-9]",` + optional, "", "needs an operand 1"},
		{false, `"[0-9]",` + optional, "1 a b", "does not allow an operand 3 there"},
		{false, repeated, "a b c", "a b c"},
		{false, repeated, "a b 1", "does not allow that value as operand 3"},
		{false, repeated, "a -- b", "does not allow that value as operand 2"},
		{true, repeated, "-a b", "-- -a b"},
		{true, ``, "", ""},
		{true, ``, "a", "does not allow an operand 1 there"},
		{true, optional + `,"--",` + optional, "a", "a --"},
		{true, optional + `,"--",` + optional, "-a", "does not allow that value as operand 1"},
		{false, optional + `,"--",` + repeated, "-- -a -- b", "-- -a -- b"},
		{false, optional + `,"--",` + repeated, "a", "needs an operand 2"},
	} {
		g := &Grant{rules: Rules{EndFlags: c.endFlags}}
		args, err := g.operands(Subcommand{Operands: parseOperands(t, c.operands)}, strings.Fields(c.values))
		if err != nil {
			args = []string{err.Error()}
		}
		assert.Equal(t, c.want, strings.Join(args, " "), "%+v", c)
	}
}

func TestOperandsThatPositionCannotTellApartAreRefused(t *testing.T) {
	for _, list := range []string{optional + `,"a"`, repeated + "," + optional, `"--",` + repeated + `,"a"`, `"--","a","--"`} {
		assert.Error(t, checkOperandOrder(parseOperands(t, list)), list)
	}
	assert.NoError(t, checkOperandOrder(parseOperands(t, repeated+`,"--","a",`+optional+","+optional)))
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"pattern": "a", "many": true}`), new(Operand)), "many")
}
