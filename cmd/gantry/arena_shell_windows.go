package main

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand runs a line as the user's prompt would. Ending it also ends what it started.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	c := exec.CommandContext(ctx, "cmd.exe")
	c.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`} // it does not quote as other programs do
	c.Cancel = func() error { return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(c.Process.Pid)).Run() }
	return c
}
