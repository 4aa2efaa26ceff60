//go:build unix

package main

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand runs a line as the user's prompt would. It gets a process group, so that ending it
// also ends what it started, as "go run" starts a bot.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	c := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.Cancel = func() error { return syscall.Kill(-c.Process.Pid, syscall.SIGKILL) }
	return c
}
