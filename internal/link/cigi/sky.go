package cigi

import (
	"math"
	"sort"
	"time"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// clearAir is the visibility, in m, that stands for no haze.
const clearAir = 200e3

// noon2000 is the epoch of the almanac's formulas.
var noon2000 = time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)

// subsolar returns where on Earth the sun is overhead, and the Earth's turn against the stars. These
// are the Astronomical Almanac's short formulas, good to 0.01°.
func subsolar(t time.Time) (latitude, longitude, turn float64) {
	days := float64(t.Unix()-noon2000.Unix()) / 86400
	anomaly := (357.528 + 0.9856003*days) * geom.Degree
	sin, cos := math.Sincos((280.460 + 0.9856474*days + 1.915*math.Sin(anomaly) + 0.020*math.Sin(2*anomaly)) * geom.Degree)
	sinTilt, cosTilt := math.Sincos((23.439 - 4e-7*days) * geom.Degree)
	turn = geom.Wrap((280.46061837 + 360.98564736629*days) * geom.Degree)
	return math.Asin(sinTilt * sin), math.Remainder(math.Atan2(cosTilt*sin, cos)-turn, 2*math.Pi), turn
}

func sunAt(t time.Time) (sun geom.Vec, turn float64) {
	latitude, longitude, turn := subsolar(t)
	return body.Up(latitude, longitude), turn
}

// celestial returns a date and a time, in UTC, at which Earth's sun stands in a given direction.
// CIGI has no other way to place it, so it cannot be put beyond the tropics.
func celestial(sun geom.Vec) wire.Celestial {
	const rising = 182 // days between the solstices
	solstice := time.Date(2000, 12, 22, 12, 0, 0, 0, time.UTC)
	latitude, longitude := math.Atan2(sun.Z, math.Hypot(sun.X, sun.Y)), math.Atan2(sun.Y, sun.X)
	t := solstice.Add(24 * time.Hour * time.Duration(sort.Search(rising, func(day int) bool {
		evening, _, _ := subsolar(solstice.Add(time.Duration(24*day+12) * time.Hour))
		return evening >= latitude
	})))
	_, atNoon, _ := subsolar(t)
	t = t.Add(time.Duration(math.Remainder(atNoon-longitude, 2*math.Pi) / (2 * math.Pi) * float64(24*time.Hour))).Round(time.Minute)
	return wire.Celestial{
		Hour: uint8(t.Hour()), Minute: uint8(t.Minute()), Sun: true, Stars: true, DateValid: true,
		Date: uint32(int(t.Month())*1e6 + t.Day()*1e4 + t.Year()), StarIntensity: 100,
	}
}

// dateOf reads a packet's date and time, and reports whether there is such a moment.
func dateOf(p *wire.Celestial) (time.Time, bool) {
	month, day := time.Month(p.Date/1e6), int(p.Date/1e4%100)
	t := time.Date(int(p.Date%1e4), month, day, int(p.Hour), int(p.Minute), 0, 0, time.UTC)
	return t, t.Month() == month && t.Day() == day && p.Hour < 24 && p.Minute < 60
}

// morning is a sun for a host that gives no time: 40° above the south-eastern horizon.
func morning(up geom.Vec) geom.Vec {
	return body.Horizon(up).Rotate(direction(135*geom.Degree, 40*geom.Degree))
}
