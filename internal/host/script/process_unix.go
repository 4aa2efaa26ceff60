//go:build unix

package script

import (
	"os/exec"
	"syscall"
)

// shimNotice is how long the shim has to end a script that waits on the world, before the signal.
const shimNotice = grace / 4

// family is a process and all that it starts.
type family struct{ group int }

// startFamily gives the process a session, not just a group, so that it may still read the terminal.
func startFamily(c *exec.Cmd) (family, error) {
	c.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := c.Start(); err != nil {
		return family{}, err
	}
	return family{c.Process.Pid}, nil
}

// ask and kill fail only when no one is left.
func (f family) ask()  { _ = syscall.Kill(-f.group, syscall.SIGTERM) }
func (f family) kill() { _ = syscall.Kill(-f.group, syscall.SIGKILL) }
