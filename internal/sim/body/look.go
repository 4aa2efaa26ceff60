package body

// Colour is red, green and blue in sRGB, each from 0 to 1.
type Colour [3]float64

// Look is how a body is drawn. It has no effect on physics.
type Look struct {
	Land     Colour `cfg:"land" range:"0,1"`     // low, level ground
	Highland Colour `cfg:"highland" range:"0,1"` // high or dry ground
	Rock     Colour `cfg:"rock" range:"0,1"`     // steep ground
	Sea      Colour `cfg:"sea" range:"0,1"`      // deep water
	Sky      Colour `cfg:"sky" range:"0,1"`      // overhead at noon, if there is air
	// SnowLine is the height above which snow lies at the equator, in m. It falls to sea level at the poles.
	SnowLine float64 `cfg:"snowLine" range:"0,1e9"`
}

// NoSnow is the SnowLine of a body that has none, even at its poles.
const NoSnow = 1e9

// SetDefaults gives the look of bare grey rock.
func (l *Look) SetDefaults() {
	*l = Look{
		Land: Colour{0.42, 0.42, 0.42}, Highland: Colour{0.56, 0.56, 0.55}, Rock: Colour{0.35, 0.35, 0.35},
		Sea: Colour{0.04, 0.17, 0.33}, Sky: Colour{0.33, 0.55, 0.9}, SnowLine: NoSnow,
	}
}

// plainLook is for a body with no LOOK, as in an old save: green if its air can be breathed.
func (b *Body) plainLook() *Look {
	l := new(Look)
	if l.SetDefaults(); b.Air != nil && b.Air.Oxygen {
		l.Land = Colour{0.29, 0.42, 0.18}
	}
	return l
}
