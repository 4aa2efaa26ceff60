package accounts

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/netip"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Why a login fails, other than the disk.
var (
	ErrWrong = errors.New("wrong name or password")
	ErrBusy  = errors.New("too many logins; try again later")
)

// Attempt is a try at an account.
type Attempt struct {
	From           netip.Addr
	Name, Password string
	Register       bool // make the account if there is none
}

// Login returns the account that a password opens, banned or not. An unknown name gets the same
// error as a wrong password, after the same work. After failures it waits before it looks.
func (s *Store) Login(ctx context.Context, try Attempt) (a Account, err error) {
	unknown := false
	err = s.try(ctx, try.From, key(try.Name), func() (bool, error) {
		a, err = s.Named(try.Name)
		if unknown = errors.Is(err, ErrNoAccount); err != nil && !unknown {
			return false, err
		}
		if unknown && try.Register {
			return true, nil
		}
		return s.recalls(a, try.Password) || s.opens(try.Password, a.Hash), nil
	})
	if err == nil && unknown {
		if !s.mayRegister(try.From) {
			return Account{}, ErrBusy
		}
		if a, err = s.Add(ctx, try.Name, try.Password, wire.PlayerRole); errors.Is(err, ErrTaken) {
			try.Register = false
			return s.Login(ctx, try)
		}
	}
	if err != nil {
		return Account{}, err
	}
	s.remember(a, try.Password)
	return a, nil
}

// CheckSecret is Login for a universe's slot. The empty secret opens nothing.
func (s *Store) CheckSecret(ctx context.Context, from netip.Addr, slot uint16, offered, secret string) error {
	return s.try(ctx, from, fmt.Sprint("Slot ", slot), func() (bool, error) { return secret != "" && Same(offered, secret), nil })
}

// Same compares secrets in a time that tells nothing of them.
func Same(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
