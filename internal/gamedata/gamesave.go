package gamedata

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// gameBodies are the stock bodies, by the numbers that saves give them.
var gameBodies = []string{"Sun", "Kerbin", "Mun", "Minmus", "Moho", "Eve", "Duna", "Ike", "Jool", "Laythe", "Vall", "Bop", "Tylo", "Gilly", "Pol", "Dres", "Eeloo"}

// flightState returns the FLIGHTSTATE of one of the game's saves, or nil.
func flightState(root *cfg.Node) *cfg.Node {
	return cmp.Or(root.Child("GAME").Child("FLIGHTSTATE"), root.Child("FLIGHTSTATE"))
}

// saveReader reads one of the game's saves.
type saveReader struct {
	*Catalog
	system       *body.System
	time         float64        // s since the game began
	ids, partIDs map[string]int // uses so far
	placeholders map[string]*part.Def
	weightless   []string // resources that nothing defines
}

// gameSave makes a scenario of a save's vessels, the active one first. One that cannot be read is left out, with a warning.
func (c *Catalog) gameSave(root *cfg.Node) (*Scenario, error) {
	state, file := cmp.Or(flightState(root), root), root.Pos.File
	head := struct {
		Time   float64 `cfg:"UT" range:"0,1e13"`
		Active int     `cfg:"activeVessel"`
	}{Active: -1}
	if err := cfg.Unmarshal(state, &head); err != nil {
		return nil, err
	}
	system, err := c.System(defaultSystem)
	if err != nil {
		return nil, err
	}
	r := &saveReader{Catalog: c, system: system, time: head.Time, ids: map[string]int{sim.Active: 1}, partIDs: map[string]int{}, placeholders: map[string]*part.Def{}}
	s := &Scenario{Name: filepath.Base(file), Description: c.text(root.Child("GAME").Get("Title")), TickRate: sim.DefaultRate, Bodies: r.bodies(state.Pos)}
	active, rank, parts := 0, -1, 0
	for i, n := range state.Children("VESSEL") {
		if parts += len(n.Children("PART")); parts > maxScenarioParts || i == sim.MaxVessels {
			return nil, cfg.Errorf(n.Pos, "a save may have %d vessels, and %d parts in all", sim.MaxVessels, maxScenarioParts)
		}
		v, err := r.vessel(n)
		if err != nil {
			c.warn(cfg.Pos{}, "bad-vessel", "%v; the vessel %q is left out", err, c.text(n.Get("name")))
			continue
		}
		// A save made at the space centre may name none, or an asteroid.
		if mine := 2*btoi(!slices.Contains([]string{"Debris", "SpaceObject", "Unknown", "Flag"}, n.Get("type"))) + 3*btoi(i == head.Active); mine > rank {
			active, rank = len(s.Vessels), mine
		}
		s.Vessels = append(s.Vessels, v)
	}
	if len(s.Vessels) == 0 {
		return nil, fmt.Errorf("%s: this save has no vessel that can be flown; launch one in the game, or name a .craft file", file)
	}
	first := s.Vessels[active]
	s.Vessels = slices.Insert(slices.Delete(s.Vessels, active, active+1), 0, first)
	s.Vessels[0].Underway.Debris = false // so that its fate can be read
	for _, v := range s.Vessels[1:] {
		v.Underway.Throttle = 0 // the game runs only the active vessel's engines
	}
	r.listMissing(file)
	return s, nil
}

// bodies moves and turns every body on to the save's time, which becomes time 0.
func (r *saveReader) bodies(pos cfg.Pos) (changes []*cfg.Node) {
	for _, b := range r.system.Bodies {
		n := &cfg.Node{Name: "BODY", Pos: pos}
		n.Add("name", b.Name)
		n.Add("initialRotation", cfg.FormatFloat(math.Mod(b.InitialRotation+b.Spin*r.time, 2*math.Pi)/geom.Degree))
		if b.Parent != nil {
			_ = cfg.Marshal(n.AddNode("ORBIT"), new(advance(*b.Orbit, b.Parent.Mu, r.time))) // its numbers are finite
		}
		changes = append(changes, n)
	}
	return changes
}

// advance returns the same orbit with its epoch some seconds later.
func advance(e orbit.Elements, mu, seconds float64) orbit.Elements {
	a := math.Abs(e.SemiMajorAxis)
	if e.MeanAnomaly += seconds * math.Sqrt(mu/(a*a*a)); e.Eccentricity < 1 {
		e.MeanAnomaly = math.Remainder(e.MeanAnomaly, 2*math.Pi)
	}
	return e
}

// gameVessel is a VESSEL's own values.
type gameVessel struct {
	Situation string    `cfg:"sit"`
	Rot       geom.Quat `cfg:"rot"`
	Stage     int       `cfg:"stg"`
}

func (r *saveReader) vessel(n *cfg.Node) (v Vessel, err error) {
	g := gameVessel{Rot: geom.Identity(), Stage: part.MaxStage + 1}
	if err := cfg.Unmarshal(n, &g); err != nil {
		return v, err
	}
	v.Pos, v.Name = n.Pos, cmp.Or(r.text(n.Get("name")), "Vessel")
	v.Underway = &sim.Underway{
		Attitude: fixedAttitude(g.Rot), Stage: min(max(0, g.Stage), part.MaxStage+1), Prelaunch: g.Situation == "PRELAUNCH", Debris: n.Get("type") == "Debris",
		Throttle: geom.Clamp(numberOr(n.Child("CTRLSTATE"), "mainThrottle", 0), 0, 1), Groups: groupsOn(n.Child("ACTIONGROUPS")),
	}
	landed := slices.Contains([]string{"PRELAUNCH", "LANDED", "SPLASHED"}, g.Situation) || g.Situation == "" && strings.EqualFold(n.Get("landed"), "true")
	if err := r.place(&v.Start, n, landed); err != nil {
		return v, err
	}
	if v.Craft, err = r.craft(n, v.Name); err != nil {
		return v, err
	}
	v.ID = unused(r.ids, slug(v.Name))
	return v, nil
}

// fixedAttitude converts a rotation in the game's frame of a body, whose y is north and z is 90° east.
func fixedAttitude(q geom.Quat) geom.Quat {
	if q = q.Unit(); !q.IsUnit() {
		return geom.Identity()
	}
	axis := func(own geom.Vec) geom.Vec {
		v := q.Rotate(part.FromGame(own))
		return geom.V(v.X, v.Z, v.Y)
	}
	return geom.FromAxes(axis(geom.V(1, 0, 0)), axis(geom.V(0, 1, 0)), axis(geom.V(0, 0, 1)))
}

// groupsOn reads lines such as "SAS = True, 0".
func groupsOn(n *cfg.Node) (on control.Groups) {
	if n == nil {
		return 0
	}
	for _, v := range n.Values {
		var g control.Groups
		if strings.HasPrefix(v.Text, "True") && g.UnmarshalText([]byte(v.Key)) == nil {
			on |= g
		}
	}
	return on &^ control.Stage
}

// numberOr reads a value that the game may leave out, or write as NaN.
func numberOr(n *cfg.Node, key string, otherwise float64) float64 {
	var f float64
	if cfg.UnmarshalText(n.Get(key), &f) != nil {
		return otherwise
	}
	return f
}

func (r *saveReader) place(s *sim.Start, n *cfg.Node, landed bool) error {
	o := n.Child("ORBIT")
	ref, err := strconv.Atoi(o.Get("REF"))
	if err != nil || ref < 0 || ref >= len(gameBodies) {
		return cfg.Errorf(cmp.Or(o.At("REF"), n.Pos), "its ORBIT's REF is %q; Gantry has only the stock bodies, 0 to %d", o.Get("REF"), len(gameBodies)-1)
	}
	b, err := r.system.Body(gameBodies[ref])
	if err != nil {
		return cfg.Errorf(o.At("REF"), "%v", err)
	}
	if s.Body = b.Name; !landed {
		if s.Orbit = r.orbit(o, b); s.Orbit != nil {
			return nil
		}
	}
	var at struct {
		Latitude  float64 `cfg:"lat,deg,required" range:"-1.5707963268,1.5707963268"`
		Longitude float64 `cfg:"lon,deg,required"`
	}
	if err := cfg.Unmarshal(n, &at); err != nil {
		return err
	}
	if s.Latitude, s.Longitude = &at.Latitude, &at.Longitude; landed {
		return nil
	}
	if n.Get("sit") != "FLYING" { // at rest in space it would only fall
		return cfg.Errorf(o.Pos, "its ORBIT is not a valid one")
	}
	r.warn(o.Pos, "bad-orbit", "the ORBIT of %q is not a valid one, so it starts at rest over the ground", s.Name)
	s.Altitude = new(geom.Clamp(numberOr(n, "alt", 0), 0, b.Radius))
	return nil
}

// orbit returns nil if the elements give no place near the body.
func (r *saveReader) orbit(n *cfg.Node, b *body.Body) *orbit.Elements {
	get := func(key string) float64 { return numberOr(n, key, math.NaN()) }
	e := advance(orbit.Elements{
		SemiMajorAxis: get("SMA"), Eccentricity: get("ECC"), Inclination: get("INC") * geom.Degree, Node: get("LAN") * geom.Degree,
		Argument: get("LPE") * geom.Degree, MeanAnomaly: get("MNA"),
	}, b.Mu, r.time-get("EPH"))
	sum := e.SemiMajorAxis + e.Inclination + e.Node + e.Argument
	if math.IsNaN(sum) || !(e.Eccentricity >= 0 && e.SemiMajorAxis*(1-e.Eccentricity) > 1e-3 && math.Abs(e.MeanAnomaly) < 1e9 && math.Abs(e.SemiMajorAxis) < 1e15) {
		return nil
	}
	if at := e.At(b.Mu, 0); !(at.Pos.Len() > b.Radius/2 && at.Pos.Len() < 1e15 && at.Vel.Len() < 1e7) {
		return nil
	}
	return &e
}

// slug makes an id of a name.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) })
	return cmp.Or(fmt.Sprintf("%.48s", strings.Join(words, "-")), "vessel")
}

// unused takes an id, numbered if it has been taken before.
func unused(uses map[string]int, stem string) string {
	id := stem
	for uses[id] > 0 {
		uses[stem]++
		id = fmt.Sprintf("%s-%d", stem, uses[stem])
	}
	uses[id] = 1
	return id
}
