package author

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// report is the testing.T that testscript expects, outside go test.
type report struct {
	verbose bool

	log                     strings.Builder
	passed, failed, skipped int
}

// A script ends early by panicking with one of these.
var (
	errFailed  = errors.New("FAIL")
	errSkipped = errors.New("skip")
)

func (r *report) Log(args ...any)   { fmt.Fprintln(&r.log, args...) }
func (r *report) Fatal(args ...any) { r.Log(args...); r.FailNow() }
func (r *report) Skip(args ...any)  { r.Log(args...); panic(errSkipped) }
func (r *report) FailNow()          { panic(errFailed) }
func (r *report) Parallel()         {}
func (r *report) Verbose() bool     { return r.verbose }

func (r *report) Run(name string, script func(testscript.T)) {
	r.log.Reset()
	verdict := "ok"
	switch err := r.guard(func() { script(r) }); {
	case err == nil:
		r.passed++
	case errors.Is(err, errSkipped):
		verdict = err.Error()
		r.skipped++
	default:
		verdict = err.Error()
		r.failed++
	}
	if verdict != "ok" || r.verbose {
		fmt.Print(r.log.String())
	}
	fmt.Printf("%-5s %s\n", verdict, name)
}

func (r *report) guard(run func()) (err error) {
	defer func() {
		cause := recover()
		if err, _ = cause.(error); cause != nil && !errors.Is(err, errFailed) && !errors.Is(err, errSkipped) {
			panic(cause)
		}
	}()
	run()
	return nil
}

func (r *report) close() error {
	if r.passed+r.failed+r.skipped == 0 {
		return errors.New("there is no tests/*.txtar script to run")
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", r.passed, r.failed, r.skipped)
	if r.failed > 0 {
		return errors.New("some scripts failed")
	}
	return nil
}
