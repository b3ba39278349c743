package grant_test

import (
	"context"
	"errors"
	"fmt"

	"rockpool/host/grant/kind"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// This file is a whole kind of grant, and bellKind is its row of the table.
var bellKind = kind.Kind{
	Name:      "bell",
	Rules:     new(bell),
	Functions: []kind.Function{kind.Offer(wit.Func[wit.None, wit.None]("ring"), ring)},
}

type bell struct {
	kind.Common
	Times int64 `json:"times"`
}

func (b bell) Check(*manifest.Manifest) error {
	if b.Times < 1 {
		return errors.New("times must be 1 or more")
	}
	return nil
}

func (b bell) Right(kind.Setup) kind.Right {
	return kind.Right{Subject: "bell", Text: fmt.Sprintf("ring the bell %d times", b.Times), Amounts: []int64{b.Times}}
}

func (bell) Examine(_ context.Context, s kind.Setup) []kind.Finding {
	return []kind.Finding{{Level: kind.Advice, Subject: s.Key(s.Grant), Text: "the bell is rusty", Fix: "oil it"}}
}

func (b bell) Open(kind.Setup) kind.Grant              { return b }
func (bell) OpenTrial(kind.Setup) (kind.Grant, string) { return nil, "its bell is silent" }

func ring(_ context.Context, call *kind.Call, _ wit.None) (wit.None, kind.Use, error) {
	use := kind.Use{Grant: "door"}
	_, err := kind.Lookup[bell](call, use.Grant)
	if err == nil {
		use.Effect = "rung the bell"
	}
	return wit.None{}, use, err
}
