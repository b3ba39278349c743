package terminal

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNothingSteersTheTerminal(t *testing.T) {
	assert.Equal(t, `é \u001b[2J\u000a\u202e`, Escape("é \x1b[2J\n\u202e"))
	assert.Equal(t, `a b \u001b`, Line(" a\r\n  b \x1b"))
	assert.Equal(t, `plain, "", "two words", "a\x20\x20b", "\x1b"`, Words([]string{"plain", "", "two words", "a  b", "\x1b"}, ", "))
}
