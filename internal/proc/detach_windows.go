package proc

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// withholdInheritedFiles has nothing to do: Go hands a child only the handles it names.
func withholdInheritedFiles() {}
