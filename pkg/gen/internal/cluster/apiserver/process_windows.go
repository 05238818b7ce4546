package apiserver

import "syscall"

// OwnProcessGroup keeps Ctrl-C from a program, so that fleetgen decides when the program stops.
func OwnProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
