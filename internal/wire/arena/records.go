package arena

// Scores is the payload of ScoresUpdate.
type Scores struct{ Kills, Deaths, Crashes, Mission uint32 }

// Append adds the payload to b.
func (s Scores) Append(b []byte) []byte {
	return AppendU24(AppendU24(AppendU24(AppendU24(b, s.Kills), s.Deaths), s.Crashes), s.Mission)
}

// Scores reads them.
func (r *Reader) Scores() Scores { return Scores{r.U24(), r.U24(), r.U24(), r.U24()} }

// Standing is one account's line of a universe's score table. The answer to QueryScores is a run of them.
type Standing struct {
	Account uint32
	Name    string
	Team    uint8 // that it last played for
	Scores
}

// Append adds it to b.
func (s *Standing) Append(b []byte) []byte {
	return s.Scores.Append(append(AppendString(AppendU32(b, s.Account), s.Name), s.Team))
}

// Standing reads one.
func (r *Reader) Standing() Standing { return Standing{r.U32(), r.Text(), r.U8(), r.Scores()} }

// Region is a rectangle of a galaxy. Top is its lesser y.
type Region struct {
	ID                       uint8
	Name                     string
	Team                     uint8
	Left, Top, Right, Bottom float32
	Spawn                    bool
}

// Append adds it to b.
func (g *Region) Append(b []byte) []byte {
	b = append(AppendString(append(b, g.ID), g.Name), g.Team)
	return AppendBool(AppendF32(b, g.Left, g.Top, g.Right, g.Bottom), g.Spawn)
}

// Region reads one.
func (r *Reader) Region() Region {
	return Region{r.U8(), r.Text(), r.U8(), r.F32(), r.F32(), r.F32(), r.F32(), r.Bool()}
}

// Limits of a universe.
const (
	MaxTeams    = 16
	MaxGalaxies = 32
)

// Universe is the payload of UniverseInfo.
type Universe struct {
	Name, Description string
	Difficulty, Mode  uint8
	Owner             uint32
	MaxPlayers        uint16
	MaxTeamPlayers    uint16
	MaxShips          uint8 // of a player
	MaxTeamShips      uint16
	Status            uint8 // 0 online, 1 offline, 2 maintenance
	Privileges        Privileges
}

// Privileges are what an account may do in a universe. With none it is banned there.
type Privileges uint8

// The privileges.
const (
	MayJoin Privileges = 1 << iota
	MayEditUnits
	MayEditRegions
	MayEditSystems
	MayManage
)

// Append adds the payload to b.
func (u *Universe) Append(b []byte) []byte {
	b = AppendU32(append(AppendString(AppendString(b, u.Name), u.Description), u.Difficulty, u.Mode), u.Owner)
	b = AppendU16(append(AppendU16(AppendU16(b, u.MaxPlayers), u.MaxTeamPlayers), u.MaxShips), u.MaxTeamShips)
	return append(b, u.Status, byte(u.Privileges))
}

// Universe reads one.
func (r *Reader) Universe() Universe {
	return Universe{r.Text(), r.Text(), r.U8(), r.U8(), r.U32(), r.U16(), r.U16(), r.U8(), r.U16(), r.U8(), Privileges(r.U8())}
}

// Team is the payload of TeamInfo.
type Team struct {
	Name             string
	Red, Green, Blue uint8
}

// Append adds the payload to b.
func (t *Team) Append(b []byte) []byte {
	return append(AppendString(b, t.Name), t.Red, t.Green, t.Blue)
}

// Team reads one.
func (r *Reader) Team() Team { return Team{r.Text(), r.U8(), r.U8(), r.U8()} }

// Galaxy is the payload of GalaxyInfo.
type Galaxy struct {
	Name  string
	Spawn bool
}

// Append adds the payload to b.
func (g *Galaxy) Append(b []byte) []byte { return AppendBool(AppendString(b, g.Name), g.Spawn) }

// Galaxy reads one.
func (r *Reader) Galaxy() Galaxy { return Galaxy{r.Text(), r.Bool()} }
