//go:build !linux

package gateway

import (
	"errors"
	"syscall"
)

func isolate() error { return errors.New("this system has no network namespaces") }

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
