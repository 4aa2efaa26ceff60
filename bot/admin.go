package bot

import (
	"cmp"
	"errors"
	"fmt"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Admin edits and watches one universe, which the bot need not have joined. Each method waits for
// its answer, and needs a privilege that an admin's account has. An edit is on the disk once it returns.
type Admin struct {
	bot      *Bot
	universe uint16
}

// Admin returns the tools for a universe. An empty name is the bot's own, or else the first that is online.
func (b *Bot) Admin(universe string) (Admin, error) {
	u, err := b.universe(universe)
	if err != nil {
		return Admin{}, err
	}
	return Admin{b, u.id}, nil
}

// ask passes the bot's turns only to the universe that waits for them.
func (a Admin) ask(what string, galaxy int, p wire.Packet) (*wire.Packet, error) {
	if galaxy < 0 || galaxy >= wire.MaxGalaxies {
		return nil, fmt.Errorf("cannot %s: there is no galaxy %d", what, galaxy)
	}
	if p.Base, p.Sub = a.universe, uint8(galaxy); a.universe == a.bot.world.in {
		return a.bot.askUniverse(what, p)
	}
	return a.bot.askProxy(what, p)
}

func withText(command wire.Command, text string) wire.Packet {
	return wire.Packet{Command: command, Payload: wire.AppendString(nil, text)}
}

func errorOf(_ *wire.Packet, err error) error { return err }

// Unit returns a unit's XML.
func (a Admin) Unit(galaxy int, name string) (string, error) {
	answer, err := a.ask(fmt.Sprintf("read the unit %q", name), galaxy, withText(wire.QueryUnit, name))
	return decode(answer, err, (*wire.Reader).Text)
}

// SetUnit makes a unit from its XML, or replaces the one of its name.
func (a Admin) SetUnit(galaxy int, xml string) error {
	return errorOf(a.ask("set the unit", galaxy, withText(wire.UpdateUnit, xml)))
}

// DeleteUnit removes a unit from the map.
func (a Admin) DeleteUnit(galaxy int, name string) error {
	return errorOf(a.ask(fmt.Sprintf("delete the unit %q", name), galaxy, withText(wire.DeleteUnit, name)))
}

// CheckUnit returns a unit's XML as the universe would store it, and changes nothing.
func (a Admin) CheckUnit(xml string) (string, error) {
	answer, err := a.ask("use the unit", 0, withText(wire.CheckXML, xml))
	return decode(answer, err, (*wire.Reader).Text)
}

// NameFree reports whether a new unit could have a name.
func (a Admin) NameFree(name string) (bool, error) {
	answer, err := a.ask("check the name", 0, withText(wire.CheckName, name))
	return decode(answer, err, (*wire.Reader).Bool)
}

// Map returns the whole map's file. It comes in pieces, and starts again if it is edited meanwhile.
func (a Admin) Map() (string, error) {
	const tries = 10
	var file []byte
	var first uint32
	for restarts := 0; restarts < tries; {
		answer, err := a.ask("read the map", 0, wire.Packet{Command: wire.QueryMap, Payload: wire.AppendU32(nil, uint32(len(file)))})
		if err != nil {
			return "", err
		}
		r := wire.Read(answer.Payload)
		revision, size := r.U32(), r.U32()
		if !r.More() || len(file) > 0 && revision != first {
			file, restarts = file[:0], restarts+1
			continue
		}
		if file, first = append(file, answer.Payload[8:]...), revision; len(file) >= int(size) {
			return string(file), nil
		}
	}
	return "", errors.New("cannot read the map: it keeps changing")
}

// Region is a rectangle of a galaxy. Top is its lesser y.
type Region struct {
	ID                       uint8
	Name                     string
	Team                     int // or NoTeam
	Left, Top, Right, Bottom float64
	Spawn                    bool // ships start in it
}

// Regions lists a galaxy's.
func (a Admin) Regions(galaxy int) ([]Region, error) {
	answer, err := a.ask("list the regions", galaxy, wire.Packet{Command: wire.QueryRegions})
	return decode(answer, err, all(func(r *wire.Reader) Region {
		g := r.Region()
		return Region{g.ID, g.Name, team(g.Team), float64(g.Left), float64(g.Top), float64(g.Right), float64(g.Bottom), g.Spawn}
	}))
}

// SetRegion makes a region, or replaces the one of its ID.
func (a Admin) SetRegion(galaxy int, r Region) error {
	if r.Team < NoTeam || r.Team >= wire.MaxTeams {
		return fmt.Errorf("cannot set the region: there is no team %d", r.Team)
	}
	g := wire.Region{
		ID: r.ID, Name: r.Name, Team: uint8(r.Team), Spawn: r.Spawn,
		Left: float32(r.Left), Top: float32(r.Top), Right: float32(r.Right), Bottom: float32(r.Bottom),
	}
	return errorOf(a.ask("set the region", galaxy, wire.Packet{Command: wire.UpdateRegion, Payload: g.Append(nil)}))
}

// DeleteRegion removes one.
func (a Admin) DeleteRegion(galaxy int, id uint8) error {
	return errorOf(a.ask("delete the region", galaxy, wire.Packet{Command: wire.DeleteRegion, Helper: id}))
}

// View puts all of a galaxy in the bot's Units, from the next tick on.
func (a Admin) View(galaxy int) error {
	_, err := a.ask("view the galaxy", galaxy, wire.Packet{Command: wire.StartViewing})
	if w := &a.bot.world; err == nil {
		w.in, w.why = a.universe, nil
		w.views++
	}
	return err
}

// StopView ends that.
func (a Admin) StopView(galaxy int) error {
	_, err := a.ask("stop viewing the galaxy", galaxy, wire.Packet{Command: wire.StopViewing})
	if w := &a.bot.world; err == nil && w.views > 0 {
		if w.views--; w.views == 0 && w.players[a.bot.id].joined() == 0 {
			a.bot.assigned(0)
		}
	}
	return err
}

// ResetScores empties the universe's table.
func (a Admin) ResetScores() error {
	return errorOf(a.ask("reset the scores", 0, wire.Packet{Command: wire.ResetScores}))
}

// Privileges are what an account may do in a universe. With none it is banned there.
type Privileges uint8

// The privileges, which add up.
const (
	MayJoin      Privileges = 1 << iota
	MayEditUnits            // and view
	MayEditRegions
	MayEditSystems
	MayManage // privileges and scores

	// DefaultPrivileges has SetPrivileges give an account the universe's default again.
	DefaultPrivileges Privileges = 0xFF
)

// Privileges lists the accounts that have their own, by Account.ID.
func (a Admin) Privileges() (map[uint32]Privileges, error) {
	answer, err := a.bot.askProxy("list the privileges", wire.Packet{Command: wire.ListPrivileges, Base: a.universe})
	return decode(answer, err, func(r *wire.Reader) map[uint32]Privileges {
		list := map[uint32]Privileges{}
		for r.More() {
			id := r.U32()
			list[id] = Privileges(r.U8())
		}
		return list
	})
}

// SetPrivileges sets an account's.
func (a Admin) SetPrivileges(account string, may Privileges) error {
	return a.bot.change(account, "set the privileges", wire.Packet{Command: wire.SetPrivileges, Base: a.universe, Helper: uint8(may)})
}

// Role is an account's standing in the whole arena.
type Role uint8

// The roles.
const (
	BannedRole Role = 0
	PlayerRole Role = 2
	AdminRole  Role = 4
)

func (r Role) String() string { return wire.Role(r).String() }

// Account is someone who can log in.
type Account struct {
	ID   uint32
	Name string
	Role Role
}

// Account looks one up by its name.
func (b *Bot) Account(name string) (Account, error) {
	return b.account(fmt.Sprintf("find the account %q", name), withText(wire.QueryAccount, name))
}

func (b *Bot) account(what string, p wire.Packet) (Account, error) {
	answer, err := b.askProxy(what, p)
	if err == nil && len(answer.Payload) == 0 {
		err = fmt.Errorf("cannot %s: there is none", what)
	}
	a, err := decode(answer, err, (*wire.Reader).Account)
	return Account{a.ID, a.Name, Role(a.Role)}, err
}

// Accounts lists those whose names fit a pattern, in which * is any text and ? any letter. Empty is all.
func (b *Bot) Accounts(pattern string) ([]Account, error) {
	const what = "list the accounts"
	answer, err := b.askProxy(what, wire.Packet{Command: wire.FindAccounts, Payload: wire.AppendBool(wire.AppendString(nil, cmp.Or(pattern, "*")), false)})
	ids, err := decode(answer, err, all((*wire.Reader).U32))
	list := make([]Account, len(ids))
	for i, id := range ids {
		if list[i], err = b.account(what, wire.Packet{Command: wire.QueryAccount, ID: id}); err != nil {
			return nil, err
		}
	}
	return list, err
}

func (b *Bot) change(account, what string, p wire.Packet) error {
	a, err := b.Account(account)
	if p.ID = a.ID; err == nil {
		_, err = b.askProxy(what, p)
	}
	return err
}

func twoTexts(command wire.Command, first, second string) wire.Packet {
	return wire.Packet{Command: command, Payload: wire.AppendString(wire.AppendString(nil, first), second)}
}

// AddAccount makes a player's account. It is for admins.
func (b *Bot) AddAccount(name, password string) error {
	return errorOf(b.askProxy(fmt.Sprintf("make the account %q", name), twoTexts(wire.CreateAccount, name, password)))
}

// SetRole sets an account's. It is for admins.
func (b *Bot) SetRole(account string, role Role) error {
	return b.change(account, "set the role", wire.Packet{Command: wire.SetRole, Helper: uint8(role)})
}

// SetPassword changes the bot's own, which needs the old one. An admin can change another's without.
func (b *Bot) SetPassword(account, old, password string) error {
	return b.change(account, "set the password", twoTexts(wire.SetPassword, password, old))
}
