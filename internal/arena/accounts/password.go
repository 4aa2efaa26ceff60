package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// MinPassword is the shortest password, in characters.
const MinPassword = 8

// ErrPassword is the error for a password that cannot be set.
var ErrPassword = fmt.Errorf("a password must have from %d characters to %d bytes of UTF-8", MinPassword, wire.MaxPassword)

// Cost is Argon2id's.
type Cost struct{ KiB, Passes uint32 }

var (
	defaultCost = Cost{KiB: 19 << 10, Passes: 2}
	issuedCost  = Cost{KiB: 64, Passes: 1}         // 80 random bits are past guessing at any speed, and a crowd logs in sooner
	mostCost    = Cost{KiB: 256 << 10, Passes: 16} // a stored hash that asks for more opens nothing
)

// NewPassword returns a random password of 80 bits, which can be read aloud.
func NewPassword() string {
	t := strings.ToLower(rand.Text())
	return t[:4] + "-" + t[4:8] + "-" + t[8:12] + "-" + t[12:16]
}

// ValidPassword reports whether a password may be set.
func ValidPassword(password string) bool {
	return utf8.ValidString(password) && utf8.RuneCountInString(password) >= MinPassword && len(password) <= wire.MaxPassword
}

// hashFormat is the PHC string, as other tools write it, up to its salt.
const hashFormat = "$argon2id$v=19$m=%d,t=%d,p=1$"

func (c Cost) hash(password string, salt []byte) string {
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, c.KiB, c.Passes) + text(salt) + "$" + text(argon2.IDKey([]byte(password), salt, c.Passes, c.KiB, 1, 32))
}

func (s *Store) newHash(ctx context.Context, password string) (string, error) {
	if !ValidPassword(password) {
		return "", ErrPassword
	}
	if err := s.enter(ctx); err != nil {
		return "", err
	}
	defer s.leave()
	return s.Cost.hash(password, newSalt()), nil
}

func newSalt() []byte {
	salt := make([]byte, 16)
	rand.Read(salt)
	return salt
}

// Issue makes an account with a random password, and returns that.
func (s *Store) Issue(name string, role wire.Role) (password string, err error) {
	password = NewPassword()
	_, err = s.insert(name, issuedCost.hash(password, newSalt()), role)
	return password, err
}

// Reissue gives an account a random password, and returns that.
func (s *Store) Reissue(id uint32) (password string, err error) {
	password = NewPassword()
	return password, s.setHash(id, issuedCost.hash(password, newSalt()))
}

// opens reports whether a password is a hash's. A no takes the full cost, whether there is a hash or not.
func (s *Store) opens(password, hash string) bool {
	cost, salt, ok := parseHash(hash)
	if ok && subtle.ConstantTimeCompare([]byte(cost.hash(password, salt)), []byte(hash)) == 1 {
		return true
	}
	if !ok || cost == issuedCost {
		s.Cost.hash(password, newSalt())
	}
	return false
}

func parseHash(hash string) (c Cost, salt []byte, ok bool) {
	var rest string
	if _, err := fmt.Sscanf(hash, hashFormat+"%s", &c.KiB, &c.Passes, &rest); err != nil {
		return c, nil, false
	}
	rest, _, _ = strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(rest)
	return c, salt, err == nil && c.Passes >= 1 && c.Passes <= mostCost.Passes && c.KiB <= mostCost.KiB
}
