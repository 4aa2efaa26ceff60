package soak

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// patience is how long anything may take before it counts as a hang.
const patience = time.Minute

// pause reports whether it slept to the end.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}

// await tries until there is no error, and else returns the last one.
func await(ctx context.Context, try func() error) error {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for {
		if err := try(); err == nil || !pause(ctx, 20*time.Millisecond) {
			return err
		}
	}
}

// program is a running gantry.
type program struct {
	*exec.Cmd
	alive context.Context

	mu   sync.Mutex
	said []byte
}

func (r *rig) start(args ...string) (*program, error) {
	p := &program{Cmd: exec.Command(r.binary, args...)}
	p.Dir, p.Stderr, p.SysProcAttr = r.dir, p, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := p.Start(); err != nil {
		return nil, err
	}
	var ended context.CancelFunc
	p.alive, ended = context.WithCancel(context.Background())
	go func() {
		defer ended()
		_ = p.Wait() // ProcessState has the result
	}()
	return p, nil
}

func (p *program) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.said = append(p.said, b...)
	return len(b), nil
}

func (p *program) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.said)
}

// lastWord returns the word after the last time that the program said a label.
func (p *program) lastWord(label string) (word string, ok bool) {
	said := p.String()
	if at := strings.LastIndex(said, label); at >= 0 {
		rest := said[at+len(label):]
		if end := strings.IndexAny(rest, " ,;\n"); end >= 0 {
			return rest[:end], true
		}
	}
	return "", false
}

// word waits for a lastWord.
func (p *program) word(label string) (word string, err error) {
	err = await(p.alive, func() error {
		var ok bool
		if word, ok = p.lastWord(label); !ok {
			return fmt.Errorf("gantry %s never said %q, but:\n%s", p.Args[1], label, p)
		}
		return nil
	})
	return word, err
}

// end sends a signal and waits. A program that will not end prints its goroutines.
func (p *program) end(signal os.Signal) {
	_ = p.Process.Signal(signal) // it may have ended already
	_ = p.Process.Signal(syscall.SIGCONT)
	if pause(p.alive, patience) {
		_ = p.Process.Signal(syscall.SIGQUIT)
	}
	<-p.alive.Done()
}
