// Package progress lets a module say how far a long call has got. That needs no grant: only the owner's terminal shows it.
package progress

import (
	"context"
	"fmt"

	"rockpool/host/grant/kind"
	"rockpool/host/internal/terminal"
	"rockpool/wit"
)

// Functions is what every module can ask for.
var Functions = []kind.Function{kind.Offer(wit.ShowProgress, show)}

// shown is a call's line on the terminal, from its first report on.
type shown struct{ line *terminal.Progress }

func (s *shown) Close() error {
	s.line.End()
	return nil
}

func show(_ context.Context, call *kind.Call, report wit.Progress) (wit.None, kind.Use, error) {
	s := kind.State[shown](call)
	if s.line == nil {
		s.line = terminal.ShowProgress("")
	}
	s.line.SetShare(fmt.Sprintf("%.80s: %d of %d", report.Task, report.Done, report.Total), report.Done, report.Total)
	return wit.None{}, kind.Use{Private: true}, nil
}
