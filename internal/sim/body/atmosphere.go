package body

import (
	"math"
	"sync"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Standard figures.
const (
	StandardGravity  = 9.80665 // m/s²
	StandardPressure = 101325  // Pa
	StandardDensity  = 1.225   // kg/m³
	spaceTemperature = 4       // K
)

// airCells is the size of the table that Sample reads. At this size interpolation is off by less
// than a millionth of Earth's density.
const airCells = 8192

// Air is the state of the air at one place. In a vacuum all but Temperature are zero.
type Air struct {
	Density      float64 // kg/m³
	Pressure     float64 // Pa
	Temperature  float64 // K
	SpeedOfSound float64 // m/s
}

// Vacuum is the air of space.
func Vacuum() Air { return Air{Temperature: spaceTemperature} }

// Level is one row of an atmosphere: a height in m, a pressure in Pa and a temperature in K.
type Level struct{ Height, Pressure, Temperature float64 }

// Atmosphere is air in layers. Between two levels the temperature is linear and the pressure is
// hydrostatic, which is how the US Standard Atmosphere is defined.
type Atmosphere struct {
	Pos         cfg.Pos `cfg:",pos"`
	Depth       float64 `cfg:"depth,required" range:"1,1e8"`
	GasConstant float64 `cfg:"gasConstant,required" range:"1,1e5"` // J/(kg·K)
	Gamma       float64 `cfg:"adiabaticIndex,required" range:"1,2"`
	Oxygen      bool    `cfg:"oxygen"`
	// GeopotentialRadius, if set, says that the levels' heights are geopotential.
	GeopotentialRadius float64 `cfg:"geopotentialRadius" range:"0,"`
	Levels             []Level `cfg:"level"`

	once     sync.Once // most runs visit one atmosphere, so tables are made on first use
	table    []Air
	perMetre float64
}

func (a *Atmosphere) check() error {
	if len(a.Levels) < 2 || a.Levels[0].Height != 0 {
		return cfg.Errorf(a.Pos, "an ATMOSPHERE needs two or more lines `level = height, pressure, temperature`, starting at height 0")
	}
	for i, l := range a.Levels {
		if max(l.Height, l.Pressure, l.Temperature) > 1e12 {
			return cfg.Errorf(a.Pos, "level %d has a number over the limit of 1e12", i+1)
		}
		if l.Temperature < 1 || l.Pressure < 0 || i > 0 && (l.Height <= a.Levels[i-1].Height || l.Pressure >= a.Levels[i-1].Pressure) {
			return cfg.Errorf(a.Pos, "level %d: heights must rise, pressures fall, and temperatures be at least 1 K", i+1)
		}
	}
	return nil
}

// Sample returns the air at an altitude. A nil Atmosphere is a vacuum.
func (a *Atmosphere) Sample(altitude float64) Air {
	if a == nil || !(altitude < a.Depth) {
		return Vacuum()
	}
	a.once.Do(a.tabulate)
	x := altitude * a.perMetre
	if x < -airCells/256 { // the lowest cell's slopes carry on for a while below sea level
		x = -airCells / 256
	}
	i := max(0, min(int(x), airCells-1))
	lo, hi, t := &a.table[i], &a.table[i+1], x-float64(i)
	return Air{
		geom.Lerp(lo.Density, hi.Density, t), geom.Lerp(lo.Pressure, hi.Pressure, t),
		geom.Lerp(lo.Temperature, hi.Temperature, t), geom.Lerp(lo.SpeedOfSound, hi.SpeedOfSound, t),
	}
}

func (a *Atmosphere) tabulate() {
	a.perMetre = airCells / a.Depth
	a.table = make([]Air, airCells+1)
	layer := 0
	for i := range a.table {
		h := float64(i) / a.perMetre
		if r := a.GeopotentialRadius; r > 0 {
			h = r * h / (r + h)
		}
		for layer < len(a.Levels)-2 && h > a.Levels[layer+1].Height {
			layer++
		}
		p, t := between(a.Levels[layer], a.Levels[layer+1], h)
		a.table[i] = Air{p / (a.GasConstant * t), p, t, math.Sqrt(a.Gamma * a.GasConstant * t)}
	}
}

func between(lo, hi Level, h float64) (pressure, temperature float64) {
	x := min(1, (h-lo.Height)/(hi.Height-lo.Height))
	temperature = geom.Lerp(lo.Temperature, hi.Temperature, x)
	if hi.Pressure == 0 {
		return lo.Pressure * (1 - x) * (1 - x), temperature
	}
	if lo.Temperature != hi.Temperature {
		x = math.Log(temperature/lo.Temperature) / math.Log(hi.Temperature/lo.Temperature)
	}
	return lo.Pressure * math.Pow(hi.Pressure/lo.Pressure, x), temperature
}
