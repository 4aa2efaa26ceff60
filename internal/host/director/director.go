// Package director is the host's side of the visual channels. It makes one ig.Scene of the world in
// each frame, and shows it to image generators without knowing what drives them.
package director

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
)

const (
	// leastGap keeps a world with a fast tick from flooding the channels.
	leastGap = 10 * time.Millisecond
	// longestGap keeps frames coming while the world is paused, since other people's models still move.
	longestGap = 40 * time.Millisecond
)

// Director is a host.Link. Watch, Drive and Supply must be called before it runs.
type Director struct {
	monitor.Monitor
	audiences  []ig.Audience
	generators []generator
	sources    []ig.Source

	own atomic.Uint32 // the id of the active vessel's model

	mu     sync.Mutex
	host   *host.Host // once it runs
	wishes wishes

	// Only Run uses these.
	cast  cast
	scene ig.Scene
}

type generator struct {
	name string
	ig.Generator
}

// wishes are what the user has asked to see, beyond the world.
type wishes struct {
	sky     weather
	eye     *eyepoint // nil leaves it to the vessel
	views   []ig.View
	effects []ig.Effect // waiting for the next frame
}

// New reads the visual settings.
func New(s *settings.Settings) (*Director, error) {
	d := new(Director)
	return d, d.wishes.read(s)
}

// Watch has an audience shown every frame for which it is watching.
func (d *Director) Watch(a ig.Audience) { d.audiences = append(d.audiences, a) }

// Drive is Watch for a bank of channels, which also takes the user's questions and orders.
func (d *Director) Drive(name string, g ig.Generator) {
	d.Watch(g)
	d.generators = append(d.generators, generator{name, g})
}

// Supply adds a source's models to every frame.
func (d *Director) Supply(s ig.Source) { d.sources = append(d.sources, s) }

// Close implements io.Closer. It has nothing to free.
func (*Director) Close() error { return nil }

// Status implements host.Link. Its clients are the audiences that are watching, and its packets are frames.
func (d *Director) Status() host.LinkStatus {
	s := d.Report("visual", "idle", "")
	for _, a := range d.audiences {
		if a.Watching() {
			s.Clients, s.State = s.Clients+1, "showing"
		}
	}
	return s
}

// Run implements host.Link.
func (d *Director) Run(ctx context.Context, h *host.Host) error {
	ticks, err := h.Subscribe("active")
	if err != nil {
		return err
	}
	defer ticks.Close()
	d.mu.Lock()
	d.host = h
	d.mu.Unlock()

	wait := time.NewTimer(longestGap)
	defer wait.Stop()
	for last := (time.Time{}); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks.Ready():
		case <-wait.C:
		}
		if now := time.Now(); now.Sub(last) >= leastGap {
			last = now
			d.frame(h, now)
		}
		wait.Reset(longestGap)
	}
}

func (d *Director) frame(h *host.Host, now time.Time) {
	if !slices.ContainsFunc(d.audiences, ig.Audience.Watching) {
		d.cast.rest()
		return
	}
	s := &d.scene
	d.mu.Lock()
	wishes := d.wishes
	s.Views, s.Effects = append(s.Views[:0], wishes.views...), append(s.Effects[:0], wishes.effects...)
	d.wishes.effects = wishes.effects[:0]
	d.mu.Unlock()

	if left := d.cast.capture(h, s, wishes.eye); left > 0 {
		d.Fault("models", "there are more vessels here than a scene holds; the newest are left out")
	}
	d.own.Store(uint32(s.Own))
	wishes.sky.apply(s)
	for _, source := range d.sources {
		source.Supply(s, now)
	}
	for _, a := range d.audiences {
		if a.Watching() {
			a.Show(s)
		}
	}
	d.Sent(monitor.Name("channels"), nil)
}
