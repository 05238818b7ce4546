package apiserver

import "syscall"

// ownProcessGroup keeps Ctrl-C from the servers, so that fleetgen decides whether they stop or are kept.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
