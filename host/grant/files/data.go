package files

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"rockpool/host/grant/kind"
	"rockpool/host/module/manifest"
)

// KindData is a folder of a module's own, which is synced and kept over upgrades.
const KindData = "data"

// DataRules are a data grant in a manifest.
type DataRules struct {
	kind.Common
	// MaxMiB is the size of all its files.
	MaxMiB int64 `json:"maxMiB,omitempty"`
}

// NewDataRules is for the table of kinds.
func NewDataRules() kind.Rules { return new(DataRules) }

// Check implements kind.Rules.
func (r DataRules) Check(*manifest.Manifest) error {
	if r.MaxMiB < 0 || r.MaxMiB > maxMaxMiB {
		return fmt.Errorf("maxMiB must be from 1 to %d", maxMaxMiB)
	}
	return nil
}

// Right implements kind.Rules.
func (r DataRules) Right(s kind.Setup) kind.Right {
	mib := cmp.Or(r.MaxMiB, defaultMaxMiB)
	return kind.Right{Subject: "data " + s.Grant, Amounts: []int64{mib}, Text: fmt.Sprintf("keep up to %d MiB of private data", mib)}
}

// Examine implements kind.Rules. Doctor checks the state folder as a whole.
func (DataRules) Examine(context.Context, kind.Setup) []kind.Finding { return nil }

// ReadOnly implements kind.Rules. The data is not the owner's files, so it stays as it is.
func (r DataRules) ReadOnly() kind.Rules { return r }

// Open implements kind.Rules.
func (r DataRules) Open(s kind.Setup) kind.Grant {
	return r.openIn(s, s.Config.DataDir(s.Manifest.Name))
}

// OpenTrial implements kind.Rules. The module may have borrowed an installed one's name.
func (r DataRules) OpenTrial(s kind.Setup) (kind.Grant, string) {
	return r.openIn(s, filepath.Join(s.Config.TrialDir(s.Manifest.Name), ".data")), ""
}

func (r DataRules) openIn(s kind.Setup, dir string) *Grant {
	verbs := []Verb{VerbRead, VerbList, VerbCreate, VerbReplace, VerbAppend, VerbMkdir, VerbMove, VerbRemove}
	return newPrivate(Rules{Common: r.Common, Verbs: verbs, MaxMiB: r.MaxMiB, Access: AccessPrivate}, s, filepath.Join(dir, s.Grant))
}
