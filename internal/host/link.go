package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
)

// Link connects the world to something outside. It opens its socket or port when it is made, so
// that a busy one fails before anything runs.
type Link interface {
	// Run serves until ctx ends, then closes what the link opened and waits for its goroutines.
	Run(ctx context.Context, h *Host) error
	// Status may be called from any goroutine.
	Status() LinkStatus
}

// LinkStatus is the one shape in which every link reports.
type LinkStatus = monitor.Status

// meter works out a link's rates.
type meter struct {
	link Link

	mu              sync.Mutex
	in, out         uint64
	rateIn, rateOut float64
}

func (h *Host) meters() []*meter {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.links)
}

// measure does the links' work by the wall's clock: it takes their rates, and moves the sweeps.
func (h *Host) measure(ctx context.Context) {
	var sweeper sync.WaitGroup
	defer sweeper.Wait()
	sweeper.Go(func() { h.sweep(ctx) })
	second := time.NewTicker(time.Second)
	defer second.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-second.C:
		}
		for _, m := range h.meters() {
			s := m.link.Status()
			m.mu.Lock()
			m.rateIn, m.rateOut, m.in, m.out = float64(s.PacketsIn-m.in), float64(s.PacketsOut-m.out), s.PacketsIn, s.PacketsOut
			m.mu.Unlock()
		}
	}
}

// Links reports on every link.
func (h *Host) Links() []LinkStatus {
	list := []LinkStatus{}
	for _, m := range h.meters() {
		s := m.link.Status()
		m.mu.Lock()
		s.RateIn, s.RateOut = m.rateIn, m.rateOut
		m.mu.Unlock()
		if s.Errors == nil {
			s.Errors = map[string]uint64{}
		}
		list = append(list, s)
	}
	return list
}

// Windows' errors, which package syscall does not map.
const (
	wsaAddrInUse = syscall.Errno(10048)
	// wsaAccess is for a port that a program holds exclusively, or that Hyper-V, WSL or Docker has set
	// aside, as they often do with kRPC's.
	wsaAccess = syscall.Errno(10013)
)

// InUse reports whether an error comes of an address that something else has taken.
func InUse(err error) bool {
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaAddrInUse) || errors.Is(err, wsaAccess)
}

// ListenError explains a failure to listen, and names the setting that moves the address.
func ListenError(setting, addr string, err error) error {
	advice := fmt.Sprintf("choose another with --set %s=HOST:PORT, or turn it off with --set %[1]s=off", setting)
	if errors.Is(err, wsaAccess) {
		return &listenError{fmt.Sprintf("Windows has set the address %s aside, for Hyper-V or another program; %s", addr, advice), err}
	} else if InUse(err) {
		return &listenError{fmt.Sprintf("the address %s is in use, perhaps by another Gantry; %s", addr, advice), err}
	}
	return &listenError{fmt.Sprintf("cannot listen on %q: %v; %s", addr, err, advice), err}
}

type listenError struct {
	message string
	cause   error
}

func (e *listenError) Error() string { return e.message }
func (e *listenError) Unwrap() error { return e.cause }
