package dis

import "fmt"

// Model is a way of dead reckoning.
type Model uint8

// The models: Fixed or Rotating; with the rate of Position or of Velocity; in World or Body axes.
const (
	Other Model = iota
	Static
	FPW
	RPW
	RVW
	FVW
	FPB
	RPB
	RVB
	FVB
)

var modelNames = [...]string{"other", "static", "FPW", "RPW", "RVW", "FVW", "FPB", "RPB", "RVB", "FVB"}

func (m Model) String() string {
	if m > FVB {
		return fmt.Sprintf("model %d", uint8(m))
	}
	return modelNames[m]
}

// Moves reports whether the model uses the velocity.
func (m Model) Moves() bool { return m >= FPW && m <= FVB }

// Rotates reports whether it turns the attitude.
func (m Model) Rotates() bool { return m == RPW || m == RVW || m == RPB || m == RVB }

// Accelerates reports whether it uses the acceleration.
func (m Model) Accelerates() bool { return m == RVW || m == FVW || m == RVB || m == FVB }

// InBodyAxes reports whether the velocity and the acceleration are given in the entity's own axes.
func (m Model) InBodyAxes() bool { return m >= FPB && m <= FVB }

// EntityState is all about an entity:
//
//	12 id  18 force  19 count  20 type  28 guise  36 velocity  48 position  72 angles  84 appearance
//	88 model  89 other  104 acceleration  116 spin  128 marking  140 capabilities  144 records
type EntityState struct {
	Header
	ID                 ID
	Force              uint8
	Type, Guise        Type // the guise is what other forces see
	Velocity           Vector
	Position           Point
	Angles             Vector // from the world's axes to its own: about z, the new y, and the newest x
	Appearance         uint32
	Model              Model
	Other              [15]byte
	Acceleration, Spin Vector // the spin is in its own axes
	Marking            Marking
	Capabilities       uint32
	Records            []Record
}

const entityStateSize = 144

// Append adds the PDU to b.
func (e *EntityState) Append(b []byte) []byte {
	records := fitting(e.Records)
	b = e.append(b, KindEntityState, familyEntity, entityStateSize+recordSize*len(records))
	b = append(e.ID.append(b), e.Force, byte(len(records)))
	b = e.Guise.append(e.Type.append(b))
	b = e.Angles.append(e.Position.append(e.Velocity.append(b)))
	b = append(append(be.AppendUint32(b, e.Appearance), byte(e.Model)), e.Other[:]...)
	b = e.Spin.append(e.Acceleration.append(b))
	b = be.AppendUint32(append(b, e.Marking[:]...), e.Capabilities)
	return appendRecords(b, records)
}

// Unmarshal reads the PDU.
func (e *EntityState) Unmarshal(b []byte) error {
	h, err := open(b, KindEntityState, entityStateSize, 19)
	if err != nil {
		return err
	}
	got := EntityState{
		Header: h, ID: readID(b[12:]), Force: b[18], Type: readType(b[20:]), Guise: readType(b[28:]),
		Velocity: readVector(b[36:]), Position: readPoint(b[48:]), Angles: readVector(b[72:]), Appearance: be.Uint32(b[84:]),
		Model: Model(b[88]), Other: [15]byte(b[89:]), Acceleration: readVector(b[104:]), Spin: readVector(b[116:]),
		Marking: Marking(b[128:]), Capabilities: be.Uint32(b[140:]),
	}
	if !got.Velocity.finite() || !got.Position.finite() || !got.Angles.finite() || !got.Acceleration.finite() || !got.Spin.finite() {
		return ErrNotFinite
	}
	got.Records = readRecords(e.Records, b[entityStateSize:])
	*e = got
	return nil
}

func (e *EntityState) String() string {
	return fmt.Sprintf("Entity State %v %q type %v at %.2f velocity %.2f angles %.4f %v appearance %#08x, %d records",
		e.ID, e.Marking, e.Type, e.Position, e.Velocity, e.Angles, e.Model, e.Appearance, len(e.Records))
}

// Update is an Entity State Update, the share of an EntityState that changes often:
//
//	12 id  18 padding  19 count  20 velocity  32 position  56 angles  68 appearance  72 records
type Update struct {
	Header
	ID         ID
	Velocity   Vector
	Position   Point
	Angles     Vector
	Appearance uint32
	Records    []Record
}

const updateSize = 72

// Append adds the PDU to b.
func (u *Update) Append(b []byte) []byte {
	records := fitting(u.Records)
	b = u.append(b, KindUpdate, familyEntity, updateSize+recordSize*len(records))
	b = append(u.ID.append(b), 0, byte(len(records)))
	b = u.Angles.append(u.Position.append(u.Velocity.append(b)))
	return appendRecords(be.AppendUint32(b, u.Appearance), records)
}

// Unmarshal reads the PDU.
func (u *Update) Unmarshal(b []byte) error {
	h, err := open(b, KindUpdate, updateSize, 19)
	if err != nil {
		return err
	}
	got := Update{
		Header: h, ID: readID(b[12:]), Velocity: readVector(b[20:]), Position: readPoint(b[32:]),
		Angles: readVector(b[56:]), Appearance: be.Uint32(b[68:]),
	}
	if !got.Velocity.finite() || !got.Position.finite() || !got.Angles.finite() {
		return ErrNotFinite
	}
	got.Records = readRecords(u.Records, b[updateSize:])
	*u = got
	return nil
}

func (u *Update) String() string {
	return fmt.Sprintf("Entity State Update %v at %.2f velocity %.2f angles %.4f appearance %#08x, %d records",
		u.ID, u.Position, u.Velocity, u.Angles, u.Appearance, len(u.Records))
}

// HostNotice is Gantry's own. It tells channels that hear the exercise itself which application is
// their host, whose vessels they get by another way:
//
//	12 id, with number 0  18 "GANTRY"
type HostNotice struct {
	Header
	Host ID
}

const (
	noticeSize = 24
	noticeMark = "GANTRY"
)

// Append adds the PDU to b.
func (n *HostNotice) Append(b []byte) []byte {
	return append(n.Host.append(n.append(b, KindHostNotice, familyOther, noticeSize)), noticeMark...)
}

// Unmarshal reads the PDU. Another vendor's of the same type is an error.
func (n *HostNotice) Unmarshal(b []byte) error {
	h, err := open(b, KindHostNotice, noticeSize, 0)
	if err != nil {
		return err
	}
	if string(b[18:]) != noticeMark {
		return ErrKind
	}
	*n = HostNotice{h, readID(b[12:])}
	return nil
}

func (n *HostNotice) String() string {
	return fmt.Sprintf("Host Notice %d:%d", n.Host.Site, n.Host.Application)
}
