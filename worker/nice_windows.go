package worker

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func startNiced(cmd *exec.Cmd, nice int) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if nice > 0 {
		cmd.SysProcAttr.CreationFlags |= windows.IDLE_PRIORITY_CLASS
	}
	return cmd.Start()
}
