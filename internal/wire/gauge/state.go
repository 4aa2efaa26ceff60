package gauge

// Field is a place in a State.
type Field int

// The state's values, in their order on the wire.
const (
	Airspeed       Field = iota // indicated, m/s
	Mach                        // a ratio
	Altitude                    // m
	VerticalSpeed               // m/s
	Pitch                       // degrees
	Roll                        // degrees
	Heading                     // degrees
	Throttle                    // percent
	SAS                         // SASCode
	Gear                        // GearCode
	Brakes                      // BrakesCode
	RCS                         // RCSCode
	Fuel                        // percent
	Oxidizer                    // percent
	Monopropellant              // percent
	Charge                      // percent
	NumFields
)

const stateSize = HeaderSize + int(NumFields)*doubleSize

// Switch is the pair of numbers that stand for a switch's two positions.
type Switch struct{ On, Off float64 }

// The switches' codes, the same in both directions. Gear that is on is down.
var (
	SASCode    = Switch{On: 1, Off: -1}
	GearCode   = Switch{On: 70, Off: 100}
	BrakesCode = Switch{On: 100, Off: 90}
	RCSCode    = Switch{On: 1, Off: -1}
)

// Encode returns the number for a position.
func (s Switch) Encode(on bool) float64 {
	if on {
		return s.On
	}
	return s.Off
}

// Decode returns the position for a number, and whether the number is one of the two.
func (s Switch) Decode(v float64) (on, ok bool) { return v == s.On, v == s.On || v == s.Off }

// State is what the server tells its clients, indexed by Field.
//
//	0        8          16         24         128        136
//	+--------+----------+----------+- - - - - +----------+
//	| header | Airspeed |   Mach   |          |  Charge  |
//	+--------+----------+----------+- - - - - +----------+
type State [NumFields]float64

// Append adds the message to b, and allocates only if b lacks room.
func (s *State) Append(b []byte) []byte {
	b = appendHeader(b, TypeState, stateSize)
	for _, v := range s {
		b = appendDouble(b, v)
	}
	return b
}

// Unmarshal reads a whole datagram.
func (s *State) Unmarshal(b []byte) error {
	if err := expect(b, TypeState); err != nil {
		return err
	}
	var read State
	for i := range read {
		v, finite := readDouble(b[HeaderSize+i*doubleSize:])
		if !finite {
			return ErrNotFinite
		}
		read[i] = v
	}
	*s = read
	return nil
}
