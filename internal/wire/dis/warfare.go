package dis

import "fmt"

// Form is a descriptor's layout. Version 7 tells it in the header's status; before, all are munitions.
type Form uint8

// The forms. Only a Detonation can be an explosion.
const (
	Munition Form = iota
	Expendable
	Explosion
)

const (
	formShift       = 4
	fireForms       = 1 // the bits of the status that tell the form, after the shift
	detonationForms = 3
)

// Descriptor says what was fired or went off. After the type come:
//
//	munition   8 warhead  10 fuse  12 quantity  14 rate
//	expendable 8 padding
//	explosion  8 material  10 padding  12 f32 force
type Descriptor struct {
	Form                          Form
	Type                          Type
	Warhead, Fuse, Quantity, Rate uint16
	Material                      uint16
	Force                         float32 // kg of TNT
}

func readDescriptor(b []byte, h Header, bits uint8) Descriptor {
	d := Descriptor{Type: readType(b)}
	if h.Version >= 7 {
		d.Form = Form(h.Status >> formShift & bits)
	}
	switch d.Form {
	case Munition:
		d.Warhead, d.Fuse, d.Quantity, d.Rate = be.Uint16(b[8:]), be.Uint16(b[10:]), be.Uint16(b[12:]), be.Uint16(b[14:])
	case Explosion:
		d.Material, d.Force = be.Uint16(b[8:]), readFloat(b[12:])
	}
	return d
}

// announce puts the form in the header, and returns the form that the header can tell.
func (h *Header) announce(form Form, bits uint8) Form {
	if h.Version < 7 {
		return Munition
	}
	form &= Form(bits)
	h.Status = h.Status&^(bits<<formShift) | uint8(form)<<formShift
	return form
}

func (d *Descriptor) append(b []byte, form Form) []byte {
	b = d.Type.append(b)
	switch form {
	case Munition:
		return be.AppendUint16(be.AppendUint16(be.AppendUint16(be.AppendUint16(b, d.Warhead), d.Fuse), d.Quantity), d.Rate)
	case Explosion:
		return appendFloat(append(be.AppendUint16(b, d.Material), 0, 0), d.Force)
	}
	return be.AppendUint64(b, 0)
}

// Parties are the ids with which a Fire and a Detonation start, at 12, 18, 24 and 30.
type Parties struct{ Firer, Target, Munition, Event ID }

func readParties(b []byte) Parties {
	return Parties{readID(b[12:]), readID(b[18:]), readID(b[24:]), readID(b[30:])}
}

func (p *Parties) appendIDs(b []byte) []byte {
	return p.Event.append(p.Munition.append(p.Target.append(p.Firer.append(b))))
}

// Fire is a shot:
//
//	12 parties  36 mission  40 position  64 descriptor  80 velocity  92 range
type Fire struct {
	Header
	Parties
	Mission    uint32
	Position   Point
	Descriptor Descriptor
	Velocity   Vector
	Range      float32
}

const fireSize = 96

// Append adds the PDU to b.
func (f *Fire) Append(b []byte) []byte {
	h := f.Header
	form := h.announce(f.Descriptor.Form, fireForms)
	b = f.appendIDs(h.append(b, KindFire, familyWarfare, fireSize))
	b = f.Descriptor.append(f.Position.append(be.AppendUint32(b, f.Mission)), form)
	return appendFloat(f.Velocity.append(b), f.Range)
}

// Unmarshal reads the PDU.
func (f *Fire) Unmarshal(b []byte) error {
	h, err := open(b, KindFire, fireSize, 0)
	if err != nil {
		return err
	}
	got := Fire{
		Header: h, Parties: readParties(b), Mission: be.Uint32(b[36:]), Position: readPoint(b[40:]),
		Descriptor: readDescriptor(b[64:], h, fireForms), Velocity: readVector(b[80:]), Range: readFloat(b[92:]),
	}
	if !got.Position.finite() || !got.Velocity.finite() || !(Vector{got.Range}).finite() {
		return ErrNotFinite
	}
	*f = got
	return nil
}

func (f *Fire) String() string {
	return fmt.Sprintf("Fire %v by %v on %v, type %v at %.2f range %.0f", f.Event, f.Firer, f.Target, f.Descriptor.Type, f.Position, f.Range)
}

// Results of a detonation.
const (
	HitEntity  = 1
	NearEntity = 2
	HitGround  = 3
	NearGround = 4
	Burst      = 5
	Dud        = 6
)

// Detonation is the end of a shot, or any other explosion:
//
//	12 parties  36 velocity  48 position  72 descriptor  88 offset  100 result  101 count  102 padding  104 records
type Detonation struct {
	Header
	Parties
	Velocity   Vector
	Position   Point
	Descriptor Descriptor
	Offset     Vector // in the target's axes
	Result     uint8
	Records    []Record
}

const detonationSize = 104

// Append adds the PDU to b.
func (d *Detonation) Append(b []byte) []byte {
	h, records := d.Header, fitting(d.Records)
	form := h.announce(d.Descriptor.Form, detonationForms)
	b = d.appendIDs(h.append(b, KindDetonation, familyWarfare, detonationSize+recordSize*len(records)))
	b = d.Descriptor.append(d.Position.append(d.Velocity.append(b)), form)
	return appendRecords(append(d.Offset.append(b), d.Result, byte(len(records)), 0, 0), records)
}

// Unmarshal reads the PDU.
func (d *Detonation) Unmarshal(b []byte) error {
	h, err := open(b, KindDetonation, detonationSize, 101)
	if err != nil {
		return err
	}
	got := Detonation{
		Header: h, Parties: readParties(b), Velocity: readVector(b[36:]), Position: readPoint(b[48:]),
		Descriptor: readDescriptor(b[72:], h, detonationForms), Offset: readVector(b[88:]), Result: b[100],
	}
	if !got.Velocity.finite() || !got.Position.finite() || !got.Offset.finite() || !(Vector{got.Descriptor.Force}).finite() {
		return ErrNotFinite
	}
	got.Records = readRecords(d.Records, b[detonationSize:])
	*d = got
	return nil
}

func (d *Detonation) String() string {
	return fmt.Sprintf("Detonation %v by %v on %v, type %v at %.2f result %d", d.Event, d.Firer, d.Target, d.Descriptor.Type, d.Position, d.Result)
}
