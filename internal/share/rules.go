package share

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/rail"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// nobody is the actor of what the session does by itself.
const nobody = -1

// rules says who may command what. The host's word counts; a peer asks the same of its own
// commands first, so that its driver hears at once and its world does not have to be put back.
type rules struct {
	world *sim.World
	next  sim.Arbiter
	seats []wire.Seat // the host's first
	actor int         // whose commands are being applied
}

func (r *rules) apply(actor int, commands []sim.Command) error {
	for i := 0; actor > 0 && i < len(commands); i++ { // here, since not every command meets the arbiter
		if g := group(commands[i].Name); g != "switch" && g != "coupler" && !slices.Contains(driving, g) {
			if _, err := r.world.Resolve(commands[i].Name); err != nil {
				return err
			}
			return fmt.Errorf("%s: only the host may do that", commands[i].Name)
		}
	}
	r.actor = actor
	defer func() { r.actor = nobody }()
	return r.world.Apply(commands...)
}

// driving lists the groups of signals that belong to a vehicle's driver. A group that is not named
// in this file is the host's alone.
var driving = []string{"control", "pilot", "part", "fault", "cab", "train", "attitude", "node"}

func group(name string) string {
	first, _, _ := strings.Cut(name, ".")
	return first
}

// Admit implements sim.Arbiter.
func (r *rules) Admit(v *sim.Vessel, c *sim.Command) error {
	if r.actor != nobody {
		if err := r.judge(v, c); err != nil {
			return err
		}
	}
	return r.next.Admit(v, c)
}

func (r *rules) judge(v *sim.Vessel, c *sim.Command) error {
	switch {
	case group(c.Name) == "switch":
		return nil // the railway refuses one that a vehicle stands on
	case groundWork(c.Name):
		return r.mayShunt(v, c)
	case slices.Contains(driving, group(c.Name)):
		return r.mayDrive(v)
	case strings.HasPrefix(c.Name, "sim.warp") && slices.ContainsFunc(r.seats[1:], func(s wire.Seat) bool { return !s.Away }):
		if c.Name != "sim.warp" || r.value(c).Num > MaxWarp {
			return fmt.Errorf("a world with peers can be warped %d times at most", MaxWarp)
		}
	}
	return nil
}

// groundWork reports whether a command is one that a shunter on the ground carries out.
func groundWork(name string) bool {
	return strings.HasPrefix(name, "coupler.") || name == "train.handBrake" || name == "train.releaseBrake" || name == "cab.brakeMode"
}

// holder returns the seat, other than one, that holds any of some vehicles; or nil.
func (r *rules) holder(except int, ids ...string) *wire.Seat {
	for i := range r.seats {
		if i != except && slices.Contains(ids, r.seats[i].Vehicle) {
			return &r.seats[i]
		}
	}
	return nil
}

func (r *rules) holds(seat int, ids ...string) bool {
	return slices.Contains(ids, r.seats[seat].Vehicle)
}

func held(seat *wire.Seat) error {
	if seat.Away {
		return fmt.Errorf("%s is being kept for %s, who was cut off", seat.Vehicle, seat.Name)
	}
	return fmt.Errorf("%s drives %s", seat.Name, seat.Vehicle)
}

// mayDrive lets a driver work its own vehicle and those cabled to it, and the host any that no peer does.
func (r *rules) mayDrive(v *sim.Vessel) error {
	if r.holds(r.actor, v.ID) {
		return nil
	}
	cabled := v.Cabled()
	if seat := r.holder(r.actor, cabled...); seat != nil {
		return held(seat)
	}
	if r.actor > 0 && !r.holds(r.actor, cabled...) {
		return fmt.Errorf("you do not drive %s; claim its seat first", v.ID)
	}
	return nil
}

// mayShunt lets anyone work on their own train, and on vehicles that are in no one's. Coupling to
// another's train is for when you bring your own up to it, and never joins two drivers' cables.
func (r *rules) mayShunt(v *sim.Vessel, c *sim.Command) error {
	var far *sim.Vessel
	var cable bool
	for end, name := range rail.EndNames {
		if strings.HasPrefix(c.Name, "coupler."+name+".") {
			far, cable = v.Facing(end)
		}
	}
	trains := v.Coupled()
	if far != nil {
		trains = append(trains, far.Coupled()...)
	}
	if seat := r.holder(r.actor, trains...); seat != nil && !r.holds(r.actor, trains...) {
		return fmt.Errorf("%w, so that train is not yours to work on", held(seat))
	}
	if cable && (strings.HasSuffix(c.Name, ".couple") || strings.HasSuffix(c.Name, ".cable")) && r.value(c).True() {
		if a, b := r.holder(nobody, v.Cabled()...), r.holder(nobody, far.Cabled()...); a != nil && b != nil && a != b {
			return fmt.Errorf("a cable would let %s and %s drive each other's locomotives; join the hook and the hoses one by one", a.Name, b.Name)
		}
	}
	return nil
}

// value is that of a command which Apply has already found sound.
func (r *rules) value(c *sim.Command) signal.Value {
	s, _ := r.world.Resolve(c.Name)
	value, _ := s.Accept(c.Value)
	return value
}

// mayHold returns why a seat may not have a vehicle, or nil.
func (r *rules) mayHold(seat int, v *sim.Vessel) error {
	if !v.Drivable() {
		return fmt.Errorf("%s has nothing to drive it from", v.ID)
	}
	if other := r.holder(seat, v.ID); other != nil {
		return held(other)
	}
	if other := r.holder(seat, v.Cabled()...); other != nil {
		return fmt.Errorf("%w, and %s is cabled to it", held(other), v.ID)
	}
	return nil
}

// maxOffered bounds the vehicles that are offered on the link panel.
const maxOffered = 12

// vacant lists the first vehicles that a seat could have.
func (r *rules) vacant(seat int) (ids []string) {
	for _, v := range r.world.Vessels {
		if v.Drivable() && len(ids) < maxOffered && r.mayHold(seat, v) == nil {
			ids = append(ids, v.ID)
		}
	}
	return ids
}

// offers lists a seat's actions on the link panel.
func (r *rules) offers(seat int) (actions []string) {
	own := r.seats[seat].Vehicle
	if own != "" {
		actions = append(actions, "leave")
	}
	for _, id := range r.vacant(seat) {
		if id != own {
			actions = append(actions, "drive "+id)
		}
	}
	return actions
}

// safeState is the commands that leave a vehicle harmless: a train stops, an aircraft holds its
// course, and anything else shuts its throttle. An autopilot that is flying keeps the controls.
func safeState(v *sim.Vessel) (commands []sim.Command) {
	set := func(name string, value signal.Value) {
		commands = append(commands, sim.Command{Name: name, Value: value})
	}
	switch {
	case v.OnRails():
		set("cab.controller", signal.Num(0))
		set("cab.trainBrake", signal.Num(rail.FullService))
		set("cab.localBrake", signal.Num(1))
	case v.PilotName != "":
	case v.Aircraft && !v.Landed:
		set("control.pilot", signal.Str("hold"))
	default:
		for _, name := range []string{"throttle", "pitch", "roll", "yaw", "forward", "right", "up"} {
			set("control."+name, signal.Num(0))
		}
		if v.Landed {
			set("control.brakes", signal.Flag(true))
		}
	}
	return commands
}
