// Package serialport keeps serial ports open for links: it reopens one that was unplugged, frees one
// on request, and guards against a device that floods or stalls. It knows no protocol.
package serialport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/monitor"
)

// The actions of a line's session.
const (
	Release   = "release"   // closes the port, and leaves it closed
	Reconnect = "reconnect" // opens it afresh
)

// Why a port was lost, or could not be opened.
var (
	ErrMissing = errors.New("not found; is it plugged in? \"gantry ports\" lists the ports")
	ErrBusy    = errors.New("busy: another program has it open")
	ErrFlood   = errors.New("the device floods the line")
	ErrStall   = errors.New("the device has stopped reading")

	errAction = errors.New("closed on request")
)

// Notices about one line: a device that comes and goes must not fill the terminal.
const (
	noticeRate  = 1 // a second
	noticeBurst = 20
)

// Opener opens a port. Closing the port must end a Read or a Write that waits.
type Opener func(name string, baud int) (io.ReadWriteCloser, error)

// Config describes a line.
type Config struct {
	Address
	Retry   time.Duration        // between tries to open it
	MaxRate int                  // bytes a second that are read; see Conn
	Monitor *monitor.Monitor     // counts the faults "open", "lost", "flood" and "stall"
	Tell    func(message string) // is told of each change; may be nil
	Open    Opener               // nil for the system's ports
}

// Line is one port, open or not. Its methods are safe for use from any goroutine.
type Line struct {
	Config
	wake    chan struct{}
	notices *rate.Limiter

	mu       sync.Mutex
	released bool
	hangUp   context.CancelCauseFunc // ends the present try, or does nothing
	closed   chan struct{}           // closes when that try has ended
	open     bool
	trouble  error // why it is not open
	told     string
}

// New returns a line, which Run will open.
func New(c Config) *Line {
	if c.Open == nil {
		c.Open = openPort
	}
	l := &Line{
		Config: c, wake: make(chan struct{}, 1), notices: rate.NewLimiter(noticeRate, noticeBurst),
		hangUp: func(error) {}, closed: make(chan struct{}),
	}
	close(l.closed)
	return l
}

// String is the port's name.
func (l *Line) String() string { return l.Name }

// Run calls serve whenever the port has been opened, until ctx ends. serve must return when its own
// context ends; by returning earlier, with the reason, it drops the device.
func (l *Line) Run(ctx context.Context, serve func(context.Context, *Conn) error) {
	for ctx.Err() == nil {
		var retry <-chan time.Time
		if l.try(ctx, serve) {
			retry = time.After(l.Retry)
		}
		select {
		case <-ctx.Done():
		case <-retry:
		case <-l.wake:
		}
	}
}

// try opens and serves the port once. It returns false if the port is released.
func (l *Line) try(run context.Context, serve func(context.Context, *Conn) error) bool {
	ctx, hangUp := context.WithCancelCause(run)
	defer hangUp(nil)
	closed := make(chan struct{})
	defer close(closed)
	l.mu.Lock()
	released := l.released
	l.hangUp, l.closed = hangUp, closed
	select {
	case <-l.wake: // this try answers it
	default:
	}
	l.mu.Unlock()
	if released {
		return false
	}

	port, err := l.Open(l.Name, l.Baud)
	if err != nil {
		if l.set(false, err) {
			l.Monitor.Fault("open", l.Name+": "+err.Error())
			l.Say("%v (still trying)", err)
		}
		return true
	}
	l.set(true, nil)
	l.Say("opened at %d baud", l.Baud)
	conn := newConn(ctx, hangUp, port, l.Baud, l.MaxRate)
	hangUp(serve(ctx, conn))
	conn.close()

	if err = context.Cause(ctx); run.Err() != nil || errors.Is(err, errAction) {
		l.set(false, nil)
		return true
	}
	l.set(false, err)
	cause := "lost"
	if errors.Is(err, ErrFlood) {
		cause = "flood"
	} else if errors.Is(err, ErrStall) {
		cause = "stall"
	}
	l.Monitor.Fault(cause, l.Name+": "+err.Error())
	l.Say("closed: %v", err)
	return true
}

// set reports whether the trouble is a new one.
func (l *Line) set(open bool, trouble error) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := l.trouble
	l.open, l.trouble = open, trouble
	return trouble != nil && (old == nil || old.Error() != trouble.Error())
}

// Say tells the user something about this line, unless it has just been said.
func (l *Line) Say(format string, args ...any) {
	message := l.Name + ": " + fmt.Sprintf(format, args...)
	l.mu.Lock()
	repeat := message == l.told
	l.told = message
	l.mu.Unlock()
	if !repeat && l.Tell != nil && l.notices.Allow() {
		l.Tell(message)
	}
}

// Act does Release or Reconnect. When it returns from Release, another program can open the port.
func (l *Line) Act(action string) error {
	if action != Release && action != Reconnect {
		return fmt.Errorf("a serial port takes %s or %s, not %.40q", Release, Reconnect, action)
	}
	l.mu.Lock()
	l.released = action == Release
	l.hangUp(errAction)
	closed := l.closed
	select {
	case l.wake <- struct{}{}:
	default:
	}
	l.mu.Unlock()
	if action == Release {
		<-closed
		l.Say("released; reconnect it from the link panel")
	}
	return nil
}

// Session describes the line. While the port is open, that is device, with the line's id and actions.
func (l *Line) Session(device monitor.Session) monitor.Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := monitor.Session{ID: l.Name, Name: device.Name, Actions: []string{Release, Reconnect}}
	s.Details = []monitor.Detail{{Name: "Baud", Value: fmt.Sprint(l.Baud)}}
	switch {
	case l.released:
		s.State, s.Actions = "released", []string{Reconnect}
	case l.open:
		s.State, s.RoundTrip, s.Details = device.State, device.RoundTrip, append(s.Details, device.Details...)
	case l.trouble == nil:
		s.State = "opening"
	default:
		s.State, s.Details = troubleState(l.trouble), append(s.Details, monitor.Detail{Name: "Reason", Value: l.trouble.Error()})
	}
	return s
}

func troubleState(err error) string {
	switch {
	case errors.Is(err, ErrBusy):
		return "busy"
	case errors.Is(err, ErrFlood), errors.Is(err, ErrStall):
		return "dropped"
	}
	return "disconnected"
}
