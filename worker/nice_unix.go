//go:build unix

package worker

import (
	"os/exec"
	"syscall"
)

// startNiced gives the process a group of its own, since on Linux only a group's priority reaches every thread.
func startNiced(cmd *exec.Cmd, nice int) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	if nice > 0 {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, nice) // it fails if the priority is lower already
	}
	return nil
}
