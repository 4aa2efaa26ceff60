package sim

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// Tracks returns the centre lines of the railway on a body, in its fixed frame, as a function that
// is safe to call once the world has gone on: on a long railway it takes a while.
func (view View) Tracks(b *body.Body) func() [][]geom.Vec {
	r := view.w.railway
	return func() (lines [][]geom.Vec) {
		if r == nil || r.body != b {
			return nil
		}
		const longest, tolerance = 50, 0.01 // m
		for i := range r.Tracks {
			var line []geom.Vec
			for _, s := range r.Tracks[i].Trace(longest, tolerance) {
				at, _ := r.point(s)
				line = append(line, at)
			}
			lines = append(lines, line)
		}
		return lines
	}
}

// ErrNoRailway is Diagram's error in a world without one.
var ErrNoRailway = errNoRailway

// Diagram is a railway as a signaller sees it. Its points are metres east and north of the origin.
type Diagram struct {
	Name     string           `json:"name"`
	Tracks   []DiagramTrack   `json:"tracks,omitempty"`
	Switches []DiagramSwitch  `json:"switches"`
	Vehicles []DiagramVehicle `json:"vehicles"`
}

// DiagramTrack is a track's centre line.
type DiagramTrack struct {
	ID     string  `json:"id"`
	Length float64 `json:"length"`
	Points []Point `json:"points"`
}

// DiagramSwitch is a switch, and how it lies.
type DiagramSwitch struct {
	ID        string    `json:"id"`
	At        Point     `json:"at"`
	Routes    [2]string `json:"routes"` // the tracks that it leads to: straight, then diverging
	Diverging bool      `json:"diverging"`
	Occupied  bool      `json:"occupied"`
}

// DiagramVehicle is a vehicle, from buffers to buffers.
type DiagramVehicle struct {
	ID        string        `json:"id"`
	Name      string        `json:"name"`
	Cab       bool          `json:"cab"`
	Set       string        `json:"set"` // the id of the first vehicle of those that it is linked with
	Track     string        `json:"track"`
	Position  float64       `json:"position"`
	Speed     float64       `json:"speed"`
	Pipe      float64       `json:"brakePipe"`
	Cylinder  float64       `json:"brakeCylinder"`
	HandBrake bool          `json:"handBrake"`
	Ends      [2]DiagramEnd `json:"ends"` // front, then rear
}

// DiagramEnd is one end of a vehicle.
type DiagramEnd struct {
	At      Point      `json:"at"`
	Vehicle string     `json:"vehicle,omitempty"` // that it is linked to, or that stands near
	End     int        `json:"end"`               // of that vehicle
	Gap     *float64   `json:"gap"`               // to that vehicle or to a buffer stop; nil if neither is near
	Offered rail.Links `json:"offered"`           // the links that could be made
	Links   rail.Links `json:"links"`
	Force   float64    `json:"force"`
	Venting bool       `json:"venting,omitempty"`
}

func mapPoint(s rail.Spot) Point {
	const perMetre = 100
	return Point{math.Round(s.East*perMetre) / perMetre, math.Round(s.North*perMetre) / perMetre}
}

// Diagram describes the railway, with or without its tracks, which never change.
func (view View) Diagram(tracks bool) (*Diagram, error) {
	r := view.w.railway
	if r == nil {
		return nil, errNoRailway
	}
	d := &Diagram{Name: r.Name, Switches: []DiagramSwitch{}, Vehicles: []DiagramVehicle{}}
	for i := 0; tracks && i < len(r.Tracks); i++ {
		const tolerance = 0.1 // m
		t := DiagramTrack{ID: r.Tracks[i].ID, Length: r.Tracks[i].Length}
		for _, s := range r.Tracks[i].Trace(rail.MaxLength, tolerance) {
			t.Points = append(t.Points, mapPoint(s))
		}
		d.Tracks = append(d.Tracks, t)
	}
	for i, s := range r.Switches {
		routes := s.Routes()
		d.Switches = append(d.Switches, DiagramSwitch{s.ID, mapPoint(s.At), [2]string{r.Tracks[routes[0]].ID, r.Tracks[routes[1]].ID}, r.Diverging[i], r.Occupant(i) != nil})
	}
	for _, v := range r.vessels {
		c := v.car
		shown := DiagramVehicle{
			ID: v.ID, Name: v.Name, Cab: c.HasCab(), Set: r.Set(c)[0].ID, Track: r.Tracks[c.Track].ID, Position: c.Offset,
			Speed: c.Speed, Pipe: max(0, c.Air.Pipe), Cylinder: c.Air.Pressing(), HandBrake: c.HandBrake,
		}
		for end, way := range [2]float64{0.5, -0.5} {
			e, at := c.End(end), mapPoint(r.Spot(r.Moved(c.Place, way*c.Length())))
			to := DiagramEnd{At: at, Offered: r.Offered(c, end), Links: e.Links, Force: e.Force, Venting: e.Venting}
			other, otherEnd, gap := r.Gap(c, end)
			if other != nil {
				to.Vehicle, to.End = other.ID, otherEnd
			}
			if !math.IsInf(gap, 0) && !math.IsNaN(gap) {
				to.Gap = &gap
			}
			shown.Ends[end] = to
		}
		d.Vehicles = append(d.Vehicles, shown)
	}
	return d, nil
}
