// Package channel is one screen of an image generator. It holds the scene that hosts and DIS send,
// answers lines of sight through it, and streams it to the pages that draw it.
// docs/channel.md describes it.
package channel

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/model"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// Options describe a channel.
type Options struct {
	ID    int
	World *ig.World // the ground until a host shows its own; may be nil for a Window
	// View is where it looks when the host has no view for it. Nil is straight ahead.
	View   *ig.View
	Models string // a folder with ModelMap.ini and ClientMap.ini; empty for the built-in ones
	// Window makes it the view of a world in this process: coupled for good, with a chase camera,
	// and wanting frames only while a page is open.
	Window bool
}

// Channel implements ig.Screen and ig.Audience.
type Channel struct {
	monitor.Monitor
	options Options
	library *model.Library
	born    time.Time
	pages   atomic.Int32

	mu      sync.Mutex
	mode    ig.Mode
	host    ig.Scene // the latest frame, in the channel's own memory
	store   store
	frames  uint64 // shown by this host
	clock   clock
	sources []ig.Source
	remote  ig.Scene // what the sources supplied at the clock's stamp
	effects effects
	wakers  map[chan struct{}]bool // one for each page
}

// New returns a channel at its dashboard, or a window. It must be closed.
func New(o Options) *Channel {
	c := &Channel{options: o, born: time.Now(), wakers: map[chan struct{}]bool{}}
	c.library = model.Open(o.Models, c.Fault)
	if c.reset(ig.Dashboard); o.Window {
		c.mode = ig.Coupled
	}
	return c
}

// MapProblems is what was wrong with ModelMap.ini and ClientMap.ini when they were read.
func (c *Channel) MapProblems() []error { return c.library.Problems }

// Close ends the loading of models.
func (c *Channel) Close() error {
	c.library.Close()
	return nil
}

// AddSource adds models that are shown in every mode, whatever the host says.
func (c *Channel) AddSource(s ig.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sources = append(c.sources, s)
}

// ID implements ig.Screen.
func (c *Channel) ID() int { return c.options.ID }

// Mode implements ig.Screen.
func (c *Channel) Mode() ig.Mode {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mode
}

// Couple implements ig.Screen.
func (c *Channel) Couple() bool { return c.start(ig.Coupled) }

// Start starts the channel by hand, as a stealth viewer. It reports false if a host has started it already.
func (c *Channel) Start() bool { return c.start(ig.Stealth) }

func (c *Channel) start(mode ig.Mode) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.mode == ig.Dashboard {
		c.reset(mode)
	}
	return c.mode == mode
}

// Restart implements ig.Screen.
func (c *Channel) Restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.options.Window {
		c.reset(ig.Dashboard)
	}
}

func (c *Channel) reset(mode ig.Mode) {
	c.mode, c.host, c.frames = mode, opening(c.options.World), 0
	c.clock.cut()
	c.wake()
}

// World implements ig.Screen.
func (c *Channel) World() *ig.World {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.host.World
}

// Watching implements ig.Audience.
func (c *Channel) Watching() bool { return c.pages.Load() > 0 }

// Show implements ig.Screen and ig.Audience.
func (c *Channel) Show(s *ig.Scene) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.mode != ig.Coupled {
		return
	}
	if !sound(&s.Eye) {
		c.Fault("badPose", "the host's eyepoint is not a finite place with a rotation")
		return
	}
	if s.World != nil && s.World != c.host.World || s.Own != c.host.Own {
		c.clock.cut()
	}
	c.clock.follow(c.age(), s.Time, s.Rate)
	c.keep(s)
	c.frames++
	c.supply()
	c.wake()
}

// age is the channel's real time, in s.
func (c *Channel) age() float64 { return time.Since(c.born).Seconds() }

// refresh moves the sources' models on to now, unless a host's frames are doing that.
func (c *Channel) refresh() {
	if c.clock.idle(c.age(), c.frames > 0) {
		c.supply()
	}
}

func (c *Channel) supply() {
	if len(c.sources) == 0 {
		return
	}
	c.remote = ig.Scene{World: c.host.World, Time: c.host.Time, Rate: c.host.Rate, Eye: c.host.Eye,
		Models: c.remote.Models[:0], Effects: c.remote.Effects[:0]}
	now := c.born.Add(time.Duration(c.clock.stamp * float64(time.Second)))
	for _, s := range c.sources {
		s.Supply(&c.remote, now)
	}
	c.begin(c.remote.Effects)
}

func (c *Channel) wake() {
	for w := range c.wakers {
		select {
		case w <- struct{}{}:
		default:
		}
	}
}

// Status reports on the pages' streams. Packets are their messages.
func (c *Channel) Status() monitor.Status {
	s := c.Report("picture", string(c.Mode()), "")
	s.Clients = int(c.pages.Load())
	return s
}
