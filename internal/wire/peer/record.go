package peer

// Aspect is which of a slot's records one is. Each changes at its own pace, and travels only when it has.
type Aspect int

// The aspects. Slot 0 is the world, whose Handles are its wind and whose Couplings are its switches.
const (
	Identity  Aspect = iota // the id and name; an empty ID frees the slot
	Couplings               // the composition
	Handles
	Levels
	Motion
	Aspects // how many there are
)

// Limits of a record.
const (
	MaxSlots   = 200001
	MaxNumbers = 1 << 16
)

// Record is one aspect of one vehicle. Its values are absolute, so it needs no earlier one.
type Record struct {
	Slot     int
	Aspect   Aspect
	ID, Name string // of an Identity
	Numbers  []float64
}

func (r *Record) code(c *Codec) {
	key := r.Slot*int(Aspects) + int(r.Aspect)
	integer(c, &key, MaxSlots*uint64(Aspects)-1)
	if r.Slot, r.Aspect = key/int(Aspects), Aspect(key%int(Aspects)); r.Aspect == Identity {
		c.text(&r.ID)
		c.text(&r.Name)
	}
	for i := range list(c, &r.Numbers, MaxNumbers) {
		c.number(&r.Numbers[i])
	}
}

// AppendRecord adds r's wire form to b.
func (c *Codec) AppendRecord(b []byte, r *Record) []byte {
	c.b, c.reading = b, false
	r.code(c)
	b, c.b = c.b, nil
	return b
}

// NextRecord reads the first record of b into r, reusing its slice, and returns the rest of b.
func (c *Codec) NextRecord(b []byte, r *Record) (rest []byte, err error) {
	c.b, c.reading, c.err = b, true, nil
	r.code(c)
	return c.b, c.err
}
