package arena

// Player is the payload of NewPlayer from a proxy, whose Base is the player and whose ID is its account.
type Player struct {
	Name   string
	Online bool
	Ping   float32 // ms
}

// Append adds the payload to b.
func (p *Player) Append(b []byte) []byte {
	return AppendF32(AppendBool(AppendString(b, p.Name), p.Online), p.Ping)
}

// Player reads one.
func (r *Reader) Player() Player { return Player{r.Text(), r.Bool(), r.F32()} }

// Place is the payload of Assignment. An empty payload means that the player has parted.
type Place struct {
	Universe uint16
	Team     uint8
}

// Append adds the payload to b.
func (p Place) Append(b []byte) []byte { return append(AppendU16(b, p.Universe), p.Team) }

// Place reads one.
func (r *Reader) Place() Place { return Place{r.U16(), r.U8()} }

// AnyTeam as the Helper of Join asks for the team with the fewest players. The answer's Sub is the team.
const AnyTeam = 1

// The Status of a Universe.
const (
	Online uint8 = iota
	Offline
	Maintenance
)

// AllPrivileges are an admin's.
const AllPrivileges = MayJoin | MayEditUnits | MayEditRegions | MayEditSystems | MayManage

// DefaultPrivileges as the Helper of SetPrivileges gives an account the universe's default again.
const DefaultPrivileges Privileges = 0xFF

// MaxChat is the longest line of chat, in characters.
const MaxChat = 256

// Role is an account's status. Gantry uses three of Flattiverse's six.
type Role uint8

// The roles.
const (
	BannedRole Role = 0
	PlayerRole Role = 2
	AdminRole  Role = 4
)

func (r Role) String() string {
	switch r {
	case BannedRole:
		return "banned"
	case PlayerRole:
		return "player"
	case AdminRole:
		return "admin"
	}
	return "unknown"
}

// Account is the answer to QueryAccount.
type Account struct {
	ID            uint32
	Name          string
	Role          Role
	Kills, Deaths uint32 // in the universe that it plays in now
}

// Append adds the payload to b. It ends with two mail addresses, which Gantry does not keep.
func (a *Account) Append(b []byte) []byte {
	b = append(AppendString(AppendU32(b, a.ID), a.Name), byte(a.Role))
	return append(AppendU32(AppendU32(b, a.Kills), a.Deaths), 0, 0)
}

// Account reads one.
func (r *Reader) Account() Account {
	a := Account{r.U32(), r.Text(), Role(r.U8()), r.U32(), r.U32()}
	r.Bytes()
	r.Bytes()
	return a
}
