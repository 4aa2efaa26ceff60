package arena

import (
	"cmp"
	"errors"
	"fmt"
)

// As is what a connection logs in as: the Helper of Login.
type As uint8

// The ways to log in.
const (
	AsPlayer    As = iota
	AsUniverse     // Password is the proxy's secret
	AsObserver     // an account's side door: it cannot join, is not listed, and leaves the account's player alone
	AsSpectator    // no account; it may view galaxies and read scores. Only in the proxy's own process.
)

// Limits of a login, in bytes.
const (
	MaxLogin    = 1024 // the packet
	MaxPassword = 256
)

// Credentials are a connection's first packet.
type Credentials struct {
	As         As
	Slot       uint16 // a universe's id, from 1
	Name       string
	Password   string
	Invitation string // for a new account, if the proxy asks for one
}

// Errors of a login.
var (
	ErrNotLogin = errors.New("the first packet is not a login")
	ErrVersion  = errors.New("the login is of another protocol version")
)

// Packet returns the login.
func (c *Credentials) Packet() Packet {
	b := AppendString(AppendString(AppendString(AppendU16(nil, Version), c.Name), c.Password), c.Invitation)
	return Packet{Command: Login, Base: c.Slot, Helper: uint8(c.As), Payload: b}
}

// Credentials reads a login.
func (p *Packet) Credentials() (Credentials, error) {
	if p.Command != Login || As(p.Helper) > AsSpectator {
		return Credentials{}, ErrNotLogin
	}
	r := Read(p.Payload)
	if version := r.U16(); r.Err() == nil && version != Version {
		return Credentials{}, ErrVersion
	}
	c := Credentials{As: As(p.Helper), Slot: p.Base, Name: r.Text(), Password: r.Text(), Invitation: r.Text()}
	if r.Err() != nil {
		return Credentials{}, r.Err()
	}
	return c, nil
}

// Reason is the Helper of a Verdict. Those after Full are Gantry's own.
type Reason uint8

// The reasons.
const (
	Welcome Reason = iota
	AlreadyOnline
	ShipsLinger
	Unconfirmed
	Banned
	Full
	WrongLogin
	TryLater
	NeedsTLS
	BadPacket
	Replaced
	TooSlow
	Closing
)

var verdicts = [...]string{
	Welcome: "welcome", AlreadyOnline: "already online", ShipsLinger: "the account's ships are still in play; try again in a few seconds",
	Unconfirmed: "the account is not confirmed", Banned: "the account is banned", Full: "the proxy is full",
	WrongLogin: "wrong name or password", TryLater: "too many logins; try again later", NeedsTLS: "plain TCP is for loopback only; connect with TLS",
	BadPacket: "a packet broke the protocol", Replaced: "a newer login has taken this connection's place",
	TooSlow: "the connection did not keep up", Closing: "the proxy is shutting down",
}

// Refusal is a Verdict that says no. It can come at any time, and is the connection's last packet.
type Refusal struct {
	Reason  Reason
	Message string
}

func (r *Refusal) Error() string {
	if int(r.Reason) < len(verdicts) {
		return cmp.Or(r.Message, verdicts[r.Reason])
	}
	return cmp.Or(r.Message, fmt.Sprintf("refused for reason %d", r.Reason))
}

// Passing reports whether the same login may succeed a little later, and harms no one by trying.
func (r *Refusal) Passing() bool {
	return r.Reason == ShipsLinger || r.Reason == Full || r.Reason == TryLater || r.Reason == TooSlow || r.Reason == Closing
}

// Packet returns the verdict, which always has the reason in words too.
func (r *Refusal) Packet() Packet {
	return Packet{Command: Verdict, Helper: uint8(r.Reason), Payload: AppendString(nil, r.Error())}
}

// Refusal returns what a Verdict that says no holds, or nil for any other packet.
func (p *Packet) Refusal() *Refusal {
	if p.Command != Verdict || p.HasSession || Reason(p.Helper) == Welcome {
		return nil
	}
	r := Read(p.Payload)
	return &Refusal{Reason: Reason(p.Helper), Message: r.Text()}
}
