package share

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// Receive takes a message from the host.
func (p *Peer) Receive(from Conn, message []byte) {
	if from != p.conn {
		return
	}
	m, err := p.decode(from, message)
	if err == nil {
		p.heard = p.now
		err = p.handle(m)
	}
	if err != nil {
		p.hangUp("rubbish", "the host sent "+err.Error(), true)
	}
}

func (p *Peer) handle(m wire.Message) error {
	switch m := m.(type) {
	case *wire.Seats:
		p.rules.seats, p.you, p.options.Token = m.List, m.You, m.Token
		if p.options.Drive = m.List[m.You].Vehicle; p.options.Drive == "" {
			p.options.Drive = None
		}
		p.takeSeat()
	case *wire.Notice:
		p.monitor.Fault("refused", m.Text)
		note(p.world, "The host refused: %s", m.Text)
	case *wire.Start:
		return p.start(m)
	case *wire.Snapshot:
		if p.Joined() && m.Epoch == p.epoch {
			return p.snapshot(m, false)
		}
	case *wire.Vessels:
		if p.waiting = false; p.Joined() {
			return p.restore(m)
		}
	default:
		return errors.New("a message that is not a host's to send")
	}
	return nil
}

// takeSeat points the cockpit and the other links at the vehicle that the peer has been given.
func (p *Peer) takeSeat() {
	if !p.Joined() {
		return
	}
	var c sim.Correction
	seat := p.rules.seats[p.you]
	if v := p.world.Find(seat.Vehicle); v != nil && v != p.world.Find(sim.Active) {
		c.Active = v.ID
	}
	if line := seat.Name + " " + doing(seat.Vehicle); line != p.seatLine {
		p.seatLine, c.Log = line, []string{line}
	}
	p.correct(&c)
}

func (p *Peer) correct(c *sim.Correction) {
	if err := p.world.Correct(c); err != nil {
		p.monitor.Fault("state", err.Error())
	}
}

func (p *Peer) snapshot(m *wire.Snapshot, first bool) error {
	if m.Warp < 1 || m.Warp > MaxWarp || m.Applied > p.seq {
		return wire.ErrField
	}
	if whole, err := p.mirror.collect(m); !whole {
		return err
	}
	if m.Echo > 0 {
		p.clock.measure(p.now - m.Echo)
	}
	w := p.world
	pace := sim.Pace{Warp: m.Warp, Paused: m.Paused}
	sudden := pace != sim.Pace{Warp: w.Warp, Paused: w.Paused}
	if sudden {
		p.correct(&sim.Correction{Pace: &pace})
	}
	p.clock.heard(m.Tick, p.speed(), sudden || first)
	p.newest, p.due = *m, true
	p.newest.Records = nil
	// Vessels come on the stream, so they may show fewer commands than a snapshot that overtook them.
	p.sent = slices.DeleteFunc(p.sent, func(s stamped) bool { return s.seq <= m.Applied && s.tick < w.Tick-p.longestReplay() })
	return nil
}

// longestReplay is the most ticks by which a state of the host's is flown forward.
func (p *Peer) longestReplay() int64 { return keptMoments * snapshotTicks(p.world) }

// start takes the host's whole state, at the host's tick. The clock then hurries ahead.
func (p *Peer) start(m *wire.Start) error {
	if m.Snapshot.Epoch == 0 || m.Snapshot.Base != 0 || m.Snapshot.Last != 0 || m.Snapshot.Seq == 0 || m.Vessels.Tick != m.Snapshot.Tick || p.rules.seats == nil {
		return wire.ErrField
	}
	if p.epoch == 0 {
		p.clock.measure(p.now - p.asked)
	}
	p.waiting, p.sent, p.seq = false, nil, 0
	p.mirror, p.history = mirror{slots: map[string]int{}}, history{}
	p.world.Jump(m.Snapshot.Tick)
	if err := p.snapshot(&m.Snapshot, true); err != nil {
		return err
	}
	p.correct(&sim.Correction{Setting: &p.mirror.setting})
	before := p.Counts
	if err := p.restore(&m.Vessels); err != nil {
		return err
	}
	p.roll()
	p.Recouplings += uint64(p.match(p.world))
	p.epoch, p.Corrections = m.Snapshot.Epoch, before.Corrections // taking the host's state corrects nothing
	p.takeSeat()
	return nil
}

// roll finds the rail vehicles that the peer lacks, and removes whatever the host lacks.
func (p *Peer) roll() {
	w := p.world
	for i := range p.mirror.vehicles {
		if v := &p.mirror.vehicles[i]; v.ID != "" && v.Rail {
			own := w.Find(v.ID)
			if own != nil {
				own.Share(&p.trains.present)
			}
			if s := &p.trains.present; own == nil || !s.Rail || len(s.Handles) != len(v.Handles) || len(s.Levels) != len(v.Levels) {
				p.lack(v)
			}
		}
	}
	var c sim.Correction
	for _, own := range w.Vessels {
		v := p.mirror.find(own.ID)
		if v == nil || v.missing || v.Rail != own.OnRails() {
			c.Remove = append(c.Remove, own.ID)
		}
		if v == nil && !own.Debris && !p.told[own.ID] {
			p.told[own.ID] = true
			c.Log = append(c.Log, fmt.Sprintf("%s (%s) is not in the host's world, so it is left out", own.Name, own.ID))
		}
	}
	p.correct(&c)
	if f := p.trains.forecast; f != nil {
		_ = f.Correct(&sim.Correction{Remove: c.Remove}) // removing cannot fail
	}
}

// maxTold bounds the vehicles that the log names, and the memory of them.
const maxTold = 1000

// lack notes that the peer's scenario does not have one of the host's vehicles. Vehicles do not travel.
func (p *Peer) lack(v *vehicle) {
	if v.missing = true; !p.told[v.ID] && len(p.told) < maxTold {
		p.told[v.ID] = true
		p.monitor.Fault("missing", v.ID)
		note(p.world, "The host has %s (%s), which your scenario lacks; it will not show here", v.name, v.ID)
	}
}

// replay flies a copy of the host's state up to the peer's own tick, with those of the peer's
// commands that the host had yet to apply. So a correction never undoes them.
func (p *Peer) replay(copied *sim.World, applied uint64) {
	pending := p.sent
	for {
		for ; len(pending) > 0 && pending[0].tick <= copied.Tick; pending = pending[1:] {
			if pending[0].seq > applied {
				_ = copied.Apply(pending[0].commands...) // the host will refuse it too, or it is for a vessel that was not copied
			}
		}
		if copied.Tick >= p.world.Tick {
			return
		}
		_ = copied.Step() // it has no commands to refuse
	}
}

// reconcile compares the newest snapshot with the peer's own history at that tick. Only where they
// differ is the host's state flown forward, to find what the present should be.
func (p *Peer) reconcile() {
	past := p.history.at(p.newest.Tick)
	if past == nil {
		return
	}
	if !slices.Equal(past.setting.Wind, p.mirror.setting.Wind) {
		var now sim.Setting
		if p.world.ShareSetting(&now); !slices.Equal(now.Wind, p.mirror.setting.Wind) {
			now.Wind = p.mirror.setting.Wind
			p.correct(&sim.Correction{Setting: &now})
		}
	}
	p.reconcileFlight(past)
	p.reconcileTrains(past)
}
