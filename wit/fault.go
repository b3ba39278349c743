package wit

import (
	"errors"
	"fmt"
)

// Code is the kind of a Fault.
type Code string

// The codes.
const (
	Denied   Code = "denied"
	Invalid  Code = "invalid"
	NotFound Code = "not-found"
	Exists   Code = "exists"
	Changed  Code = "changed"
	TooLarge Code = "too-large"
	Timeout  Code = "timeout"
	Failed   Code = "failed"
)

// Fault is a host function's error. Its message is fit to show to a model.
type Fault struct {
	Code    Code
	Message string
}

func (f *Fault) Error() string { return f.Message }

// Errorf makes a Fault with this code.
func (c Code) Errorf(format string, args ...any) error {
	return &Fault{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is a Fault with this code.
func (c Code) Is(err error) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Code == c
}
