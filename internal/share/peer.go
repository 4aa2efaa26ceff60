package share

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// PeerOptions is what a peer is told once.
type PeerOptions struct {
	Name    string
	Drive   string // an id, Any or None
	Token   string // from an earlier visit
	Host    string // its address, for the link panel
	Monitor *monitor.Monitor
}

// Counts is what a peer has had to do to stay in step.
type Counts struct {
	Corrections uint64 // coupled sets and free vessels that were moved, or restored whole
	Recouplings uint64 // ends that were forced
	Overwrites  uint64 // speeds, handles or pressures that were set, with the vehicle left where it was
}

// Peer keeps a world in step with a host's. Call Beat often, and Ticked after every tick.
type Peer struct {
	line
	Counts
	world   *sim.World
	options PeerOptions
	ground  string
	now     time.Duration
	rules   rules

	conn     Conn // nil while it is cut off
	margins  Margins
	epoch    uint64        // 0 until the connection's first Start
	heard    time.Duration // from the host
	asked    time.Duration // when it last sent a Join or a Want
	waiting  bool          // for Vessels or a Start
	acked    time.Duration
	you      int
	seatLine string // what the log last said of its seat

	clock   clock
	mirror  mirror
	history history
	newest  wire.Snapshot // without its records
	due     bool          // it has yet to be compared
	ack     wire.Ack

	sent     []stamped // those of the last few seconds
	seq      uint64
	commands *rate.Limiter

	parts  map[string]string // the scenario's own, by id: all that a vessel here can be made of
	defs   map[string]*part.Def
	told   map[string]bool // vehicles that the log has named
	trains trains
}

// stamped is a batch of the peer's own, and the tick at which it acted.
type stamped struct {
	seq      uint64
	tick     int64
	commands []sim.Command
}

// NewPeer takes a world that has been loaded from the peer's own scenario, and becomes its arbiter.
func NewPeer(w *sim.World, o PeerOptions) *Peer {
	p := &Peer{
		line: line{monitor: o.Monitor}, world: w, options: o, ground: w.Ground(), rules: rules{world: w, next: w.Arbiter, actor: nobody},
		commands: rate.NewLimiter(commandRate/2, commandRate), parts: map[string]string{}, defs: map[string]*part.Def{}, told: map[string]bool{},
	}
	for _, v := range w.Vessels {
		for _, q := range v.Parts {
			p.parts[q.ID], p.defs[q.Def.Name] = q.Def.Name, q.Def
		}
	}
	w.Arbiter = &p.rules
	p.copyTrains()
	return p
}

// Connect joins, or joins again, over a connection on which the host has sent its Welcome.
func (p *Peer) Connect(c Conn, m Margins) {
	p.conn, p.margins, p.epoch, p.heard, p.asked, p.clock = c, m, 0, p.now, p.now, clock{last: p.now}
	p.send(c, &wire.Join{Name: p.options.Name, Token: p.options.Token, Drive: p.options.Drive, Ground: p.ground})
}

// Lost says that the connection has ended, and reports whether that is news. The world waits until there is another.
func (p *Peer) Lost(reason string) (news bool) {
	if news = p.conn != nil; news {
		p.conn, p.epoch, p.seatLine = nil, 0, ""
		note(p.world, "Cut off from the host: %s", reason)
	}
	return news
}

// Joined reports whether the world is following the host's.
func (p *Peer) Joined() bool { return p.epoch > 0 }

// Token wins the seat back.
func (p *Peer) Token() string { return p.options.Token }

// Seats lists who holds what. The host is first.
func (p *Peer) Seats() []wire.Seat { return slices.Clone(p.rules.seats) }

// You is the peer's place among the seats.
func (p *Peer) You() int { return p.you }

var errNotJoined = errors.New("there is no connection to the host; wait until there is")

// Claim asks for a vehicle, Any or None. The host has the last word, which shows in Seats and the log.
func (p *Peer) Claim(vehicle string) error {
	if !p.Joined() {
		return errNotJoined
	}
	if vehicle != Any && vehicle != None {
		v, err := p.world.Vessel(vehicle)
		if err == nil {
			vehicle, err = v.ID, p.rules.mayHold(p.you, v)
		}
		if err != nil {
			return err
		}
	}
	if !p.commands.AllowN(at(p.now), commandRate/5) { // far fewer than the host allows
		return errors.New("too many claims; wait a second")
	}
	p.send(p.conn, &wire.Claim{Vehicle: vehicle})
	return nil
}

// Submit applies the driver's commands at once, and sends them to the host stamped with the present tick.
func (p *Peer) Submit(commands []sim.Command) error {
	switch {
	case len(commands) == 0:
		return nil
	case !p.Joined():
		return errNotJoined
	case len(commands) > wire.MaxList || !p.commands.AllowN(at(p.now), len(commands)) || p.seq-p.newest.Applied >= maxQueued/2:
		return fmt.Errorf("a peer may send %d commands a second and %d at once, and %d may wait for the host", commandRate/2, wire.MaxList, maxQueued/2)
	}
	commands, size := slices.Clone(commands), 0
	for i := range commands {
		c := &commands[i]
		if v := p.world.Find(c.Vessel); v != nil {
			c.Vessel = v.ID // the host's active vessel is another
		}
		if size += len(c.Vessel) + len(c.Name) + len(c.Value.Text) + 16; len(c.Value.Text) > wire.MaxText || size > wire.MaxUp-64 {
			return fmt.Errorf("%.80s: too long to send to the host", c.Name)
		}
	}
	if err := p.rules.apply(p.you, commands); err != nil {
		return err
	}
	p.seq++
	p.sent = append(p.sent, stamped{p.seq, p.world.Tick, commands})
	p.send(p.conn, &wire.Commands{Epoch: p.epoch, Seq: p.seq, Tick: p.world.Tick, List: toWire(commands)})
	return nil
}

// speed is the host's ticks a second, when it is not paused.
func (p *Peer) speed() float64 { return p.world.Rate * p.world.Warp }

// SetTime comes before the Receives of a beat.
func (p *Peer) SetTime(now time.Duration) {
	if p.now = now; p.world.Paused {
		p.clock.advance(now, 0)
	} else {
		p.clock.advance(now, p.speed())
	}
}

// Beat makes the corrections that are due, and returns the factor by which the world's clock should outrun the wall's.
func (p *Peer) Beat() (gain float64) {
	if p.conn != nil && p.now-p.heard > Silence {
		p.hangUp("stall", fmt.Sprintf("nothing was heard from it for %v", Silence), false)
	}
	if !p.Joined() {
		return 0
	}
	if p.due || p.now-p.acked > 2*idleBeat {
		p.confirm()
	}
	if p.due {
		p.due = false
		p.reconcile()
	}
	behind := p.clock.behind(p.world.Tick, p.speed())
	if behind > hopeless && !p.world.Paused && p.want(nil) {
		p.monitor.Fault("behind", fmt.Sprintf("%.1f s behind the host, so it starts afresh", behind))
	}
	return p.clock.gain(behind)
}

// Ticked notes the state at a tick for which a snapshot will come.
func (p *Peer) Ticked() {
	if p.world.Tick%snapshotTicks(p.world) == 0 {
		p.history.add(p.world)
	}
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// lead is how far the peer runs ahead of the host, if the delay is the same both ways.
func (p *Peer) lead() time.Duration {
	return seconds(p.clock.lead() - p.clock.roundTrip/2 - p.clock.behind(p.world.Tick, p.speed()))
}

func (p *Peer) confirm() {
	p.acked = p.now
	p.ack = wire.Ack{Seq: p.mirror.seq, Clock: p.now, RoundTrip: seconds(p.clock.roundTrip), Lead: p.lead(), Corrections: p.Corrections}
	p.sendDatagram(p.conn, &p.ack)
}

// wantGap is the least time between two Wants.
const wantGap = 200 * time.Millisecond

// want asks for free vessels, or with none for a new Start, unless it has just asked.
func (p *Peer) want(ids []string) bool {
	if p.waiting || p.now-p.asked < wantGap {
		return false
	}
	p.waiting, p.asked = true, p.now
	p.send(p.conn, &wire.Want{IDs: ids[:min(len(ids), maxWanted)]})
	return true
}

func (p *Peer) hangUp(cause, reason string, final bool) {
	p.monitor.Fault(cause, reason)
	p.conn.Close(reason, final)
	p.Lost(reason)
}

// Sessions describes the peer's one connection.
func (p *Peer) Sessions() []monitor.Session {
	s := monitor.Session{ID: p.options.Host, Name: "host", State: "joining"}
	if !p.Joined() {
		return []monitor.Session{s}
	}
	vehicle := p.rules.seats[p.you].Vehicle
	s.Name, s.State, s.RoundTrip = p.rules.seats[0].Name, seatState(vehicle), p.clock.roundTrip
	s.Details = []monitor.Detail{
		{Name: "vehicle", Value: cmp.Or(vehicle, None)},
		{Name: "lead", Value: millis(p.lead())},
		{Name: "corrections", Value: fmt.Sprint(p.Corrections)},
		{Name: "forced couplings", Value: fmt.Sprint(p.Recouplings)},
		{Name: "overwrites", Value: fmt.Sprint(p.Overwrites)},
		{Name: "margins", Value: fmt.Sprintf("%g m running, %g m standing", p.margins.Running, p.margins.Stop)},
	}
	for i, seat := range p.rules.seats {
		if i != p.you {
			s.Details = append(s.Details, monitor.Detail{Name: seat.Name, Value: doing(seat.Vehicle)})
		}
	}
	s.Actions = p.rules.offers(p.you)
	return []monitor.Session{s}
}
