package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestClockAgreesWithTheCalendar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c clock
		ms := rapid.Int64Range(-1e13, 1e13).Draw(t, "start")
		for _, step := range rapid.SliceOfN(rapid.Int64Range(-1e8, 1e8), 1, 20).Draw(t, "steps") {
			ms += step
			require.Equal(t, time.UnixMilli(ms).UTC().Format(time.RFC3339), string(c.format(ms)))
		}
	})
}
