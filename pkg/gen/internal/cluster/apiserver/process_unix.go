//go:build unix

package apiserver

import "syscall"

// OwnProcessGroup keeps Ctrl-C from a program, so that fleetgen decides when the program stops.
func OwnProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
