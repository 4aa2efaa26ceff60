package aero

import "math"

// What an airspeed indicator is calibrated to.
const (
	seaLevelPressure = 101325  // Pa
	seaLevelSound    = 340.294 // m/s
	airGamma         = 1.4
)

// pitot is the ratio of total to static pressure in a tube facing the flow. Past Mach 1 it is
// behind a shock, and follows Rayleigh's formula.
func pitot(mach, gamma float64) float64 {
	m2 := mach * mach
	if mach <= 1 {
		return math.Pow(1+(gamma-1)/2*m2, gamma/(gamma-1))
	}
	return math.Pow((gamma+1)/2*m2, gamma/(gamma-1)) * math.Pow((gamma+1)/(2*gamma*m2-gamma+1), 1/(gamma-1))
}

// Indicated is the calibrated airspeed, in m/s: the speed at sea level that gives the same impact pressure.
func Indicated(mach, pressure, gamma float64) float64 {
	ratio := 1 + pressure*(pitot(mach, gamma)-1)/seaLevelPressure
	m := math.Sqrt(5 * (math.Pow(ratio, 1/3.5) - 1))
	for i := 0; m > 1 && i < 30; i++ {
		m *= math.Sqrt(ratio / pitot(m, airGamma))
	}
	return m * seaLevelSound
}
