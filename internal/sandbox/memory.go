package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The frame: what every call is told. It starts with 29 numbers.
const (
	atGroups  = 232
	atFlags   = 236
	atCount   = 240
	atCurrent = 244
	atSlots   = 256
	maxSlots  = 4096
	frameSize = atSlots + 4*maxSlots
)

// The record at the start of each module.
const (
	atForce       = 0
	atTorque      = 24
	atHeat        = 48
	atThrust      = 56
	atFullThrust  = 64
	atTemperature = 72
	atSkin        = 80
	atMaxTemp     = 88
	atActive      = 96
	atLit         = 97
	recordSize    = 128
)

// The hooks of gantry_call.
const (
	hookLoad = iota + 1
	hookStart
	hookLayout
	hookEvent
	hookChange
	hookText
	hookSave
	hookDestroy
	hookBurn
	hookFree
)

// The phases of gantry_tick.
const phaseUpdate, phaseFixed = 1, 2

// strongest bounds a force in N, a torque in N·m and a tick's heat in J, as in part files.
const strongest = 1e12

var le = binary.LittleEndian

func getNumber(b []byte, at int) float64    { return math.Float64frombits(le.Uint64(b[at : at+8])) }
func putNumber(b []byte, at int, f float64) { le.PutUint64(b[at:at+8], math.Float64bits(f)) }

func getVec(b []byte, at int) geom.Vec {
	return geom.V(getNumber(b, at), getNumber(b, at+8), getNumber(b, at+16))
}

func putVec(b []byte, at int, v geom.Vec) {
	putNumber(b, at, v.X)
	putNumber(b, at+8, v.Y)
	putNumber(b, at+16, v.Z)
}

func bit(on bool) byte {
	if on {
		return 1
	}
	return 0
}

// putFlight fills the frame, and returns the time.
func putFlight(frame *[atSlots]byte, a *part.Assembly, dt float64) float64 {
	f, b := &a.Flight, frame[:]
	var r part.Readings
	if place, ok := f.Place.(part.Instruments); ok {
		r = place.Instruments()
	}
	putVec(b, 0, geom.V(dt, r.Time, f.Input.Throttle))
	putVec(b, 24, f.Input.Turn)
	putVec(b, 48, f.Input.Shift)
	putVec(b, 72, geom.V(f.Air.Density, f.Air.Pressure, f.Air.Temperature))
	putVec(b, 96, geom.V(f.Air.SpeedOfSound, f.Mach, f.DynamicPressure))
	putVec(b, 120, f.Airspeed)
	putVec(b, 144, r.Spin)
	putVec(b, 168, r.Up)
	putVec(b, 192, a.Mass.Center)
	putNumber(b, 216, a.Mass.Total)
	putNumber(b, 224, r.Altitude)
	le.PutUint32(b[atGroups:], uint32(f.Input.Groups))
	b[atFlags], b[atFlags+1], b[atFlags+2], b[atFlags+3] = bit(a.Controllable()), bit(f.Landed), bit(f.Oxygen), bit(f.Estimating)
	return r.Time
}

// mirror ties one value in the guest to its copy in the host. One of the pointers is set.
type mirror struct {
	spec    *fieldSpec
	field   int
	offset  int
	number  *float64
	integer *int
	flag    *bool
	text    *string
}

// pull copies the value out. A number is held to its range, since a save could not be read otherwise.
func (v *mirror) pull(record, memory []byte) error {
	switch {
	case v.number != nil:
		f := getNumber(record, v.offset)
		if !(f >= v.spec.least && f <= v.spec.most) {
			if f-f != 0 {
				return fmt.Errorf("it set %s to %v", v.spec.Name, f)
			}
			f = max(v.spec.least, min(f, v.spec.most))
		}
		*v.number = f
	case v.flag != nil:
		*v.flag = record[v.offset] != 0
	case v.integer != nil:
		*v.integer = int(int64(le.Uint64(record[v.offset:])))
		if f := float64(*v.integer); f < v.spec.least || f > v.spec.most {
			*v.integer = int(max(math.Ceil(v.spec.least), min(f, math.Floor(v.spec.most))))
		}
	default:
		address, size := le.Uint64(record[v.offset:]), le.Uint64(record[v.offset+8:])
		if size > min(maxText, uint64(len(memory))) || size > 0 && address > uint64(len(memory))-size {
			return fmt.Errorf("its text %s is over %d bytes long, or outside its memory", v.spec.Name, maxText)
		}
		if size == 0 {
			*v.text = ""
		} else if b := memory[address : address+size]; string(b) != *v.text {
			*v.text = string(b)
		}
	}
	return nil
}

// push copies anything but text in.
func (v *mirror) push(record []byte) {
	switch {
	case v.number != nil:
		putNumber(record, v.offset, *v.number)
	case v.flag != nil:
		record[v.offset] = bit(*v.flag)
	case v.integer != nil:
		le.PutUint64(record[v.offset:], uint64(*v.integer))
	}
}

// appendNode appends n's contents as the ABI has them: '=' key 0 text 0, and '{' name 0 contents '}'.
func appendNode(b []byte, n *cfg.Node) []byte {
	word := func(s string) { b = append(append(b, bytes.ReplaceAll([]byte(s), []byte{0}, []byte{' '})...), 0) }
	for _, v := range n.Values {
		b = append(b, '=')
		word(v.Key)
		word(v.Text)
	}
	for _, c := range n.Nodes {
		b = append(b, '{')
		word(c.Name)
		b = append(appendNode(b, c), '}')
	}
	return b
}

const maxNesting = 32

// readNode is appendNode's inverse. It takes only names that a save can hold.
func readNode(b []byte) (*cfg.Node, error) {
	open := []*cfg.Node{{}}
	for len(b) > 0 {
		mark, top := b[0], open[len(open)-1]
		if mark == '}' && len(open) > 1 {
			b, open = b[1:], open[:len(open)-1]
			continue
		}
		name, rest, ok := bytes.Cut(b[1:], []byte{0})
		var text []byte
		if b = rest; mark == '=' && ok {
			text, b, ok = bytes.Cut(b, []byte{0})
		}
		switch {
		case !ok || mark != '=' && mark != '{' || len(open) > maxNesting:
			return nil, errBadNode
		case !identifier().Match(name):
			return nil, fmt.Errorf("it saved the name %.64q, which is not up to 64 letters, digits and _", name)
		case mark == '=':
			top.Add(string(name), string(text))
		default:
			open = append(open, top.AddNode(string(name)))
		}
	}
	if len(open) > 1 {
		return nil, errBadNode
	}
	return open[0], nil
}

var errBadNode = errors.New("what it saved is malformed, or nested too deeply")
