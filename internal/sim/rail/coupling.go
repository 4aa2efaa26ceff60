package rail

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Links is what joins two ends.
type Links uint8

// The links. Their bits are those that MaSzyna uses.
const (
	Hook     Links = 1
	Hose     Links = 2 // of the brake pipe
	Cable    Links = 4
	MainHose Links = 32
	AllLinks       = Hook | Hose | Cable | MainHose
)

// EachLink lists them, and LinkNames names them in that order.
var (
	EachLink  = [...]Links{Hook, Hose, Cable, MainHose}
	LinkNames = []string{"hook", "hose", "cable", "mainHose"}
)

func (l Links) String() string {
	var names []string
	for i, link := range EachLink {
		if l&link != 0 {
			names = append(names, LinkNames[i])
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// MarshalText lists the links.
func (l Links) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a list of links.
func (l *Links) UnmarshalText(text []byte) error {
	var set Links
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		if i := slices.IndexFunc(LinkNames, func(name string) bool { return strings.EqualFold(name, word) }); i >= 0 {
			set |= EachLink[i]
		} else if !strings.EqualFold(word, "none") {
			return fmt.Errorf("expected none, or a list of %s", strings.Join(LinkNames, ", "))
		}
	}
	*l = set
	return nil
}

// Coupler is the buffers and screw coupling at one end. Two that meet act in series.
type Coupler struct {
	Slack    float64 `cfg:"slack" unit:"m" range:"0,0.2"` // its half of the play between buffers and hook
	Stroke   float64 `cfg:"stroke" unit:"m" range:"0.01,0.4"`
	Buffers  float64 `cfg:"bufferStiffness,kN" unit:"N/m" range:"1e5,1e8"`
	DrawGear float64 `cfg:"drawStiffness,kN" unit:"N/m" range:"1e5,1e8"`
	Strength float64 `cfg:"breakingForce,kN" unit:"N" range:"1e3,1e9"`
	Has      Links   `cfg:"links"`
}

// End is the state of one end. Both ends of a joint hold the same, but for the flow's sign.
type End struct {
	Vehicle  string  `cfg:"vehicle,omitempty"` // the id of the one that it is linked to
	OtherEnd int     `cfg:"end,omitempty" range:"0,1"`
	Links    Links   `cfg:"links,omitempty"`
	Slack    float64 `cfg:"slack,omitempty" range:"0,1"`
	Flow     float64 `cfg:"flow,omitempty" range:"-1000,1000"` // kg/s out through the brake hose
	Force    float64 `cfg:"force,omitempty"`                   // N; a pull is positive
	Venting  bool    `cfg:"venting,omitempty"`                 // its hose was torn off, so its cock is open

	other *Car
}

// Other is the vehicle that it is linked to, or nil.
func (e *End) Other() *Car { return e.other }

// Gaps between buffers, in m.
const (
	pressed   = 0.01 // under this, a hook can be lifted off
	reach     = 0.25 // within this, links can be made
	hoseReach = 0.8  // past this, hoses and cables tear apart
)

// walkingPace is the speed, in m/s, above which no one goes between two vehicles.
const walkingPace = 2

// Gap returns the vehicle at one end, coupled or merely near, that vehicle's end, and the gap between
// their buffers in m. With none, the gap is to a buffer stop, or +Inf.
func (r *Railway) Gap(c *Car, end int) (other *Car, otherEnd int, gap float64) {
	r.arrange()
	if e := c.End(end); e.other != nil {
		return e.other, e.OtherEnd, r.gap(c, end, e.other)
	}
	o := r.lookOut(c, end, farApart)
	return o.car, o.end, o.gap
}

// gap is that between two linked vehicles.
func (r *Railway) gap(c *Car, end int, other *Car) float64 {
	if c.Track == other.Track {
		if gap := (other.Offset-c.Offset)*c.facing()*outward(end) - c.half - other.half; math.Abs(gap) < 1 {
			return gap
		}
	}
	return r.Between(c.Place, other.Place)*outward(end) - c.half - other.half
}

// Offered is the links that could be made at an end: those that it and its neighbour both have.
func (r *Railway) Offered(c *Car, end int) Links {
	if other, otherEnd, _ := r.Gap(c, end); other != nil {
		return c.Couplers[end].Has & other.Couplers[otherEnd].Has
	}
	return c.Couplers[end].Has
}

// CanLink says why someone on the ground could not leave an end with exactly these links, or returns nil.
func (r *Railway) CanLink(c *Car, end int, links Links) error {
	now := c.End(end).Links
	if links == now {
		return nil
	}
	other, otherEnd, gap := r.Gap(c, end)
	added := links &^ now
	switch {
	case other == nil:
		return fmt.Errorf("no vehicle stands at the %s of %s", EndNames[end], c.ID)
	case added != 0 && gap > reach:
		return fmt.Errorf("%s is %.2f m from %s; bring their buffers within %g m", c.ID, gap, other.ID, reach)
	case added&^r.Offered(c, end) != 0:
		return fmt.Errorf("%s and %s do not both have a %v", c.ID, other.ID, added&^r.Offered(c, end))
	case now == 0 && (other.set == c.set || other.End(otherEnd).other != nil):
		return errors.New("a train cannot be coupled into a ring")
	case added != 0 && max(math.Abs(c.Speed), math.Abs(other.Speed)) > walkingPace:
		return fmt.Errorf("vehicles cannot be coupled above %d m/s", walkingPace)
	case now&^links&Hook != 0 && gap >= pressed:
		return fmt.Errorf("the coupling between %s and %s is taut, with a gap of %.0f mm; press the buffers together first", c.ID, other.ID, gap*1000)
	}
	return nil
}

// Link leaves an end with links that CanLink has allowed.
func (r *Railway) Link(c *Car, end int, links Links) {
	if other, otherEnd, _ := r.Gap(c, end); other != nil && links != c.End(end).Links {
		r.Force(c, end, other, otherEnd, links)
		r.Logf(c, "Links between %s and %s: %v", c.ID, other.ID, links)
	}
}

// Force leaves two ends with these links, wherever they are and whatever they were linked to.
// With no links, other may be nil.
func (r *Railway) Force(c *Car, end int, other *Car, otherEnd int, links Links) {
	e := c.End(end)
	if e.other != nil && (e.other != other || e.OtherEnd != otherEnd || links == 0) {
		r.part(c, end)
	}
	if links == 0 {
		return
	}
	if other.End(otherEnd).other != c || other.End(otherEnd).OtherEnd != end {
		r.part(other, otherEnd)
	}
	for _, side := range [2]struct {
		c, other      *Car
		end, otherEnd int
	}{{c, other, end, otherEnd}, {other, c, otherEnd, end}} {
		e := side.c.End(side.end)
		if links&^e.Links&Hook != 0 {
			e.Slack = reach // the screw takes it up as the buffers close
		}
		if links&Hose == 0 {
			e.Flow = 0
		} else {
			e.Venting = false
		}
		e.Vehicle, e.other, e.OtherEnd, e.Links = side.other.ID, side.other, side.otherEnd, links
		r.Wake(side.c)
	}
	r.stale = true
}

// part undoes all links at an end, with the cocks shut.
func (r *Railway) part(c *Car, end int) {
	e := c.End(end)
	if e.other == nil {
		return
	}
	far := e.other.End(e.OtherEnd)
	r.Wake(c)
	r.Wake(e.other)
	*e, *far, r.stale = End{Venting: e.Venting}, End{Venting: far.Venting}, true
}
