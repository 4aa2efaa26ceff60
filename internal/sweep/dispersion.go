package sweep

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sweep/stats"
)

// Dispersion is the scatter of the points at sea level under where the runs ended, on the body where most did.
type Dispersion struct {
	Place     // their mean
	Count int `json:"count"`
	// The half-axes, in m, of the ellipse that holds 95 % of a normal distribution like theirs.
	Major   float64 `json:"semiMajor"`
	Minor   float64 `json:"semiMinor"`
	Bearing float64 `json:"bearing"` // of the major axis, in degrees from north
	CEP     float64 `json:"cep"`     // m from the mean, within which half of them are

	east, north []float64 // m
	failed      []bool
}

func (t *Table) dispersion() *Dispersion {
	counts := map[string]int{}
	for _, r := range t.Rows {
		if r.End != nil {
			counts[r.End.Body]++
		}
	}
	if len(counts) == 0 {
		return nil
	}
	b, err := t.Kit.Usual().System.Body(commonest(counts)[0].Value)
	if err != nil {
		return nil
	}
	d := &Dispersion{Place: Place{Body: b.Name}}
	var ups []geom.Vec
	for _, r := range t.Rows {
		if r.End != nil && r.End.Body == b.Name {
			ups, d.failed = append(ups, body.Up(r.End.Latitude*geom.Degree, r.End.Longitude*geom.Degree)), append(d.failed, r.Result != OK)
		}
	}
	d.measure(b, ups)
	return d
}

// measure maps the points so that their distances and bearings from the middle are true. It works on
// directions, so the date line and the poles are like anywhere else.
func (d *Dispersion) measure(b *body.Body, ups []geom.Vec) {
	middle := ups[0].Scale(1e-6) // points all round the body have no mean
	for _, up := range ups {
		middle = middle.Add(up)
	}
	latitude, longitude := math.Atan2(middle.Z, math.Hypot(middle.X, middle.Y)), math.Atan2(middle.Y, middle.X)
	middle = body.Up(latitude, longitude)
	north, east := body.Compass(middle)
	origin := b.Place(middle, 0)
	for _, up := range ups {
		chord, stretch := b.Place(up, 0).Sub(origin), 0.0
		x, y := chord.Dot(east), chord.Dot(north)
		if angle, flat := 2*math.Asin(min(1, up.Sub(middle).Len()/2)), math.Hypot(x, y); angle > 0 && flat > 0 {
			stretch = chord.Len() / flat * (angle / 2) / math.Sin(angle/2)
		}
		d.east, d.north = append(d.east, x*stretch), append(d.north, y*stretch)
	}
	meanEast, meanNorth, misses := stats.Mean(d.east), stats.Mean(d.north), make([]float64, len(ups))
	for i := range ups {
		d.east[i], d.north[i] = d.east[i]-meanEast, d.north[i]-meanNorth
		misses[i] = math.Hypot(d.east[i], d.north[i])
	}
	e := stats.EllipseOf(d.east, d.north, 0.95)
	d.Latitude, d.Longitude, d.Count = latitude/geom.Degree, longitude/geom.Degree, len(ups)
	d.Major, d.Minor, d.Bearing, d.CEP = e.Major, e.Minor, e.Bearing/geom.Degree, stats.Of(misses).Percentile(50)
}
