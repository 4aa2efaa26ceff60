package peer

import "time"

// The versions that this build speaks. Host and peer must agree on both.
const (
	ProtocolVersion = 5
	SnapshotVersion = 6
)

const (
	kindHello = 1 + iota
	kindChallenge
	kindProof
	kindWelcome
	kindJoin
	kindSeats
	kindClaim
	kindNotice
	kindCommands
	kindSnapshot
	kindAck
	kindWant
	kindVessels
	kindStart
)

func (c *Codec) blank(kind byte) Message {
	switch kind {
	case kindHello:
		return new(Hello)
	case kindChallenge:
		return new(Challenge)
	case kindProof:
		return new(Proof)
	case kindWelcome:
		return new(Welcome)
	case kindJoin:
		return new(Join)
	case kindSeats:
		return new(Seats)
	case kindClaim:
		return new(Claim)
	case kindNotice:
		return new(Notice)
	case kindCommands:
		return new(Commands)
	case kindSnapshot:
		return &c.snapshot
	case kindAck:
		return &c.ack
	case kindWant:
		return new(Want)
	case kindVessels:
		return new(Vessels)
	case kindStart:
		return new(Start)
	}
	return nil
}

const magic = "GNTY"

// maxSecret bounds a salt or a proof, in bytes.
const maxSecret = 64

// Hello opens a connection. Every version starts it alike, and may add to its end.
type Hello struct{ Protocol, Snapshot int }

func (*Hello) kind() byte { return kindHello }
func (m *Hello) code(c *Codec) {
	if !c.reading {
		c.b = append(c.b, magic...)
	} else if string(c.take(len(magic))) != magic {
		c.fail(ErrMagic)
	}
	integer(c, &m.Protocol, 1<<16)
	if integer(c, &m.Snapshot, 1<<16); c.reading {
		c.b = nil
	}
}

// Challenge answers a Hello. Its Salt is empty if the host has no password.
type Challenge struct{ Salt []byte }

func (*Challenge) kind() byte      { return kindChallenge }
func (m *Challenge) code(c *Codec) { c.bytes(&m.Salt, maxSecret) }

// Proof shows that the peer knows the password.
type Proof struct{ MAC []byte }

func (*Proof) kind() byte      { return kindProof }
func (m *Proof) code(c *Codec) { c.bytes(&m.MAC, maxSecret) }

// Welcome is the host's hello: its own proof, its scenario's name, and the session's margins in m.
type Welcome struct {
	MAC           []byte
	Scenario      string
	Running, Stop float64
}

func (*Welcome) kind() byte { return kindWelcome }
func (m *Welcome) code(c *Codec) {
	c.bytes(&m.MAC, maxSecret)
	c.text(&m.Scenario)
	c.real(&m.Running)
	c.real(&m.Stop)
}

// Join says that the peer has loaded its scenario.
type Join struct {
	Name   string
	Token  string // from an earlier visit, or empty
	Drive  string // a vehicle's id, "any" or "none"
	Ground string // what two worlds must have in common
}

func (*Join) kind() byte { return kindJoin }
func (m *Join) code(c *Codec) {
	c.text(&m.Name)
	c.text(&m.Token)
	c.text(&m.Drive)
	c.text(&m.Ground)
}

// Seat is one member of a session. The first is the host.
type Seat struct {
	Name    string `json:"name"`
	Vehicle string `json:"vehicle"` // empty for one who watches
	Away    bool   `json:"away"`    // the seat is being kept
}

// Seats lists who holds what.
type Seats struct {
	You   int // an index of List
	Token string
	List  []Seat
}

func (*Seats) kind() byte { return kindSeats }
func (m *Seats) code(c *Codec) {
	integer(c, &m.You, MaxList)
	c.text(&m.Token)
	for i := range list(c, &m.List, MaxList) {
		c.text(&m.List[i].Name)
		c.text(&m.List[i].Vehicle)
		c.flag(&m.List[i].Away)
	}
	if c.reading && m.You >= len(m.List) {
		c.fail(ErrField)
	}
}

// Claim asks for a vehicle's seat; Vehicle is as Join.Drive.
type Claim struct{ Vehicle string }

func (*Claim) kind() byte      { return kindClaim }
func (m *Claim) code(c *Codec) { c.text(&m.Vehicle) }

// Notice tells a peer why the host refused something.
type Notice struct{ Text string }

func (*Notice) kind() byte      { return kindNotice }
func (m *Notice) code(c *Codec) { c.text(&m.Text) }

// Command sets a signal to Text, or if IsText is false to Number.
type Command struct {
	Vessel, Name string
	IsText       bool
	Text         string
	Number       float64
}

// Commands is a batch, stamped with the tick at which it acted on the peer. Seq counts from 1 in each Epoch.
type Commands struct {
	Epoch, Seq uint64
	Tick       int64
	List       []Command
}

func (*Commands) kind() byte { return kindCommands }
func (m *Commands) code(c *Codec) {
	integer(c, &m.Epoch, maxInteger)
	integer(c, &m.Seq, maxInteger)
	integer(c, &m.Tick, maxInteger)
	for i := range list(c, &m.List, MaxList) {
		o := &m.List[i]
		c.text(&o.Vessel)
		c.text(&o.Name)
		if c.flag(&o.IsText); o.IsText {
			c.text(&o.Text)
		} else {
			c.number(&o.Number)
		}
	}
}

// MaxParts is the most datagrams that a snapshot may take. A larger one goes on the stream.
const MaxParts = 16

// Snapshot is every record that has changed since the snapshot Base, or one part of that.
type Snapshot struct {
	Epoch, Seq, Base uint64
	Tick             int64
	Applied          uint64        // the last batch of this peer's that the state shows
	Echo             time.Duration // the Clock of its last Ack, plus the time since that came; 0 before the first
	Warp             float64
	Paused           bool
	Part, Last       int // of 0…Last
	Records          []byte
}

// SnapshotRoom is the bytes of records that fit a datagram, whatever the other fields hold.
const SnapshotRoom = MaxDatagram - 64

func (*Snapshot) kind() byte { return kindSnapshot }
func (m *Snapshot) code(c *Codec) {
	integer(c, &m.Epoch, maxInteger)
	integer(c, &m.Seq, maxInteger)
	integer(c, &m.Base, maxInteger)
	integer(c, &m.Tick, maxInteger)
	integer(c, &m.Applied, maxInteger)
	c.micros(&m.Echo)
	c.number(&m.Warp)
	c.flag(&m.Paused)
	integer(c, &m.Part, MaxParts-1)
	integer(c, &m.Last, MaxParts-1)
	if c.bytes(&m.Records, MaxDown); c.reading && m.Part > m.Last {
		c.fail(ErrField)
	}
}

func (c *Codec) micros(d *time.Duration) {
	n := max(0, d.Microseconds())
	if integer(c, &n, 1<<50); c.reading {
		*d = time.Duration(n) * time.Microsecond
	}
}

// Ack confirms the newest snapshot that the peer has whole, and reports how the peer is doing.
type Ack struct {
	Seq             uint64
	Clock           time.Duration // the peer's own
	RoundTrip, Lead time.Duration
	Corrections     uint64
}

func (*Ack) kind() byte { return kindAck }
func (m *Ack) code(c *Codec) {
	integer(c, &m.Seq, maxInteger)
	c.micros(&m.Clock)
	c.micros(&m.RoundTrip)
	c.micros(&m.Lead)
	integer(c, &m.Corrections, maxInteger)
}

// Want asks for the whole state of some free-flying vessels, or with no IDs for a new Start.
type Want struct{ IDs []string }

func (*Want) kind() byte { return kindWant }
func (m *Want) code(c *Codec) {
	for i := range list(c, &m.IDs, MaxList) {
		c.text(&m.IDs[i])
	}
}

// Vessels answers a Want. Text is deflated VESSEL nodes, as in a save, which name their parts and do not define them.
type Vessels struct {
	Tick    int64
	Applied uint64
	Pieces  int      // vessels that have split off so far, which numbers the next
	Gone    []string // asked for, and not in the host's world
	Text    []byte
}

func (*Vessels) kind() byte { return kindVessels }
func (m *Vessels) code(c *Codec) {
	integer(c, &m.Tick, maxInteger)
	integer(c, &m.Applied, maxInteger)
	integer(c, &m.Pieces, 1<<30)
	for i := range list(c, &m.Gone, MaxList) {
		c.text(&m.Gone[i])
	}
	c.bytes(&m.Text, MaxDown)
}

// Start sets a peer's world to the host's, and opens an epoch.
type Start struct {
	Snapshot Snapshot
	Vessels  Vessels
}

func (*Start) kind() byte { return kindStart }
func (m *Start) code(c *Codec) {
	m.Snapshot.code(c)
	m.Vessels.code(c)
}
