package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress is one line on a terminal that shows how far a long run has come.
type progress struct {
	verb  string
	total float64 // s; not above 0 if unknown
	began time.Time
	due   time.Time
	width int
	off   bool
	mu    sync.Mutex // for count and tell, which any goroutine may call
}

func newProgress(verb string, total float64) *progress {
	return &progress{verb: verb, total: total, began: time.Now(), due: time.Now().Add(500 * time.Millisecond), off: !term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) show(seconds float64) {
	if p.off || time.Now().Before(p.due) {
		return
	}
	line := fmt.Sprintf("%s %.0f s", p.verb, seconds)
	if p.total > 0 {
		line += fmt.Sprintf(" of %.0f (%.0f %%)", p.total, 100*seconds/p.total)
	}
	p.write(line)
}

// count shows some work's progress, and when it should end if it keeps its pace.
func (p *progress) count(done, total int, line func() string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.off && time.Now().After(p.due) {
		left := time.Duration(float64(time.Since(p.began)) * float64(total-done) / float64(done))
		p.write(fmt.Sprintf("%s; %v left", line(), left.Round(time.Second)))
	}
}

// tell prints a message in the line's place.
func (p *progress) tell(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	tellLine(text)
}

func (p *progress) write(line string) {
	fmt.Fprintf(os.Stderr, "\r%-*s", p.width, line)
	p.due, p.width = time.Now().Add(100*time.Millisecond), len(line)
}

// clear uses spaces, since older Windows consoles know no escape codes.
func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
