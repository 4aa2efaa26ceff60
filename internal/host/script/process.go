package script

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// grace is how long a script has to end once it is asked to, and its children to let go of its output.
const grace = 2 * time.Second

// process is the user's script, running.
type process struct {
	family
	exited chan struct{}
	err    error // why it failed, once it has exited
}

// Check refuses a command that cannot be started from the folder dir, which may be empty.
func Check(command []string, dir string) error {
	if len(command) == 0 || command[0] == "" {
		return errors.New("there is no command to run")
	}
	name, path := command[0], command[0]
	if filepath.Base(name) != name && !filepath.IsAbs(name) && dir != "" {
		path = filepath.Join(dir, name)
	}
	_, err := exec.LookPath(path)
	switch _, missing := os.Stat(path); {
	case err == nil:
		return nil
	case strings.EqualFold(filepath.Ext(name), ".py") && (missing == nil || !strings.Contains(name, " ")):
		return fmt.Errorf("cannot run %q by itself; name its interpreter too, as in \"-- python3 %[1]s\"", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot run %q: it is not executable", name)
	case missing == nil:
		return fmt.Errorf("cannot run %q: it is not on the PATH; for the one in this folder, write .%c%[1]s", name, filepath.Separator)
	case strings.Contains(name, " "):
		return fmt.Errorf("cannot run %q: there is no such program; give its arguments as separate words, with no quotes round the whole", name)
	}
	return fmt.Errorf("cannot run %q: there is no such program", name)
}

func start(o *Options, env []string) (p *process, err error) {
	c := exec.Command(o.Command[0], o.Command[1:]...)
	c.Dir, c.Env, c.WaitDelay = o.Dir, env, grace
	c.Stdin, c.Stdout, c.Stderr = o.Stdin, o.Stdout, o.Stderr
	p = &process{exited: make(chan struct{})}
	if p.family, err = startFamily(c); err != nil {
		return nil, fmt.Errorf("cannot run %q: %w", o.Command[0], err)
	}
	go func() {
		defer close(p.exited)
		switch err := c.Wait(); {
		case c.ProcessState == nil:
			p.err = fmt.Errorf("the script was lost: %w", err)
		case c.ProcessState.ExitCode() > 0:
			p.err = fmt.Errorf("the script exited with status %d", c.ProcessState.ExitCode())
		case !c.ProcessState.Success():
			p.err = fmt.Errorf("the script was ended (%v)", c.ProcessState)
		}
	}()
	return p, nil
}

// end ends the script, if it still runs, and whatever it has left running. For the first part of
// its grace, the notice, it is left to end by itself.
func (p *process) end(notice time.Duration) {
	if !p.exits(notice) {
		p.ask()
		p.exits(grace - notice)
	}
	p.kill()
	<-p.exited
}

func (p *process) exits(within time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(within):
		return false
	}
}
