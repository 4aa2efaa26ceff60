// Package accounts keeps the arena's accounts, their privileges and the proxy's secrets in SQLite,
// and checks passwords. Any goroutine may use a Store, and several processes may share its file.
package accounts

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/gantry-sim/gantry/internal/arena/database"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// MaxAccounts bounds the table. A list of them all fits one packet.
const MaxAccounts = 10000

// What a change can fail with, other than the disk.
var (
	ErrNoAccount = errors.New("there is no such account")
	ErrTaken     = errors.New("that name is taken")
	ErrName      = errors.New("a name must be " + wire.AccountRule)
	ErrFull      = fmt.Errorf("there are %d accounts already", MaxAccounts)
)

var migrations = []string{`
CREATE TABLE accounts (
	id   INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	key  TEXT NOT NULL UNIQUE, -- the name in lower case
	role INTEGER NOT NULL,
	hash TEXT NOT NULL         -- empty if no password opens it
) STRICT;
CREATE TABLE privileges (
	account  INTEGER NOT NULL REFERENCES accounts,
	universe INTEGER NOT NULL,
	bits     INTEGER NOT NULL,
	PRIMARY KEY (account, universe)
) STRICT;
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE accounts_revision (revision INTEGER NOT NULL) STRICT;
INSERT INTO accounts_revision VALUES (0);
`}

// Account is one row, with its privileges in the universes where they are not the default.
type Account struct {
	ID         uint32
	Name       string
	Role       wire.Role
	Hash       string
	Privileges map[uint16]wire.Privileges
}

// Store is the accounts' tables.
type Store struct {
	// Cost is what new hashes take. Only a test has reason to change it, before the store's first use.
	Cost Cost

	db *sql.DB
	*guard
}

// Open opens or makes a database. The empty path is one in memory.
func Open(path string) (*Store, error) {
	db, err := database.Open(path, "accounts", migrations)
	if err != nil {
		return nil, err
	}
	return &Store{Cost: defaultCost, db: db, guard: newGuard()}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func key(name string) string { return strings.ToLower(name) }

// Named returns an account, whatever the name's letter case.
func (s *Store) Named(name string) (Account, error) { return s.one("key = ?", key(name)) }

// Get returns an account.
func (s *Store) Get(id uint32) (Account, error) { return s.one("id = ?", id) }

// All returns every account, oldest first.
func (s *Store) All() ([]Account, error) { return s.list("true") }

func (s *Store) one(where string, value any) (Account, error) {
	found, err := s.list(where, value)
	if err != nil {
		return Account{}, err
	}
	if len(found) == 0 {
		return Account{}, ErrNoAccount
	}
	return found[0], nil
}

func (s *Store) list(where string, values ...any) ([]Account, error) {
	rows, err := s.db.Query("SELECT id, name, role, hash, universe, bits FROM accounts LEFT JOIN privileges ON account = id WHERE "+where+" ORDER BY id", values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []Account
	for rows.Next() {
		var a Account
		var universe, bits sql.Null[uint16]
		if err := rows.Scan(&a.ID, &a.Name, &a.Role, &a.Hash, &universe, &bits); err != nil {
			return nil, err
		}
		if len(list) == 0 || list[len(list)-1].ID != a.ID {
			a.Privileges = map[uint16]wire.Privileges{}
			list = append(list, a)
		}
		if universe.Valid {
			list[len(list)-1].Privileges[universe.V] = wire.Privileges(bits.V)
		}
	}
	return list, rows.Err()
}

var toLike = strings.NewReplacer("*", "%", "?", "_", "_", `\_`, `\`, `\\`)

// Find returns the accounts whose names match a pattern, in which * or % is any text and ? any letter.
func (s *Store) Find(pattern string) ([]Account, error) {
	return s.list(`key LIKE ? ESCAPE '\'`, toLike.Replace(key(pattern)))
}

// Privileged returns the accounts that have privileges of their own in a universe.
func (s *Store) Privileged(universe uint16) ([]Account, error) {
	return s.list("universe = ?", universe)
}

// Add makes an account.
func (s *Store) Add(ctx context.Context, name, password string, role wire.Role) (Account, error) {
	if !wire.ValidAccount(name) {
		return Account{}, ErrName
	}
	hash, err := s.newHash(ctx, password)
	if err != nil {
		return Account{}, err
	}
	return s.insert(name, hash, role)
}

// Ensure returns an account. If there is none of that name, it makes one that no password opens.
func (s *Store) Ensure(name string) (Account, error) {
	a, err := s.Named(name)
	if errors.Is(err, ErrNoAccount) {
		if a, err = s.insert(name, "", wire.PlayerRole); errors.Is(err, ErrTaken) {
			return s.Named(name)
		}
	}
	return a, err
}

func (s *Store) insert(name, hash string, role wire.Role) (Account, error) {
	if !wire.ValidAccount(name) {
		return Account{}, ErrName
	}
	a := Account{Name: name, Role: role, Hash: hash}
	err := database.Update(s.db, func(tx *sql.Tx) error {
		var all, alike int
		switch err := tx.QueryRow("SELECT count(*), (SELECT count(*) FROM accounts WHERE key = ?) FROM accounts", key(name)).Scan(&all, &alike); {
		case err != nil:
			return err
		case alike > 0:
			return ErrTaken
		case all >= MaxAccounts:
			return ErrFull
		}
		return tx.QueryRow("INSERT INTO accounts (name, key, role, hash) VALUES (?, ?, ?, ?) RETURNING id", name, key(name), role, hash).Scan(&a.ID)
	})
	return a, err
}

// SetPassword replaces an account's password.
func (s *Store) SetPassword(ctx context.Context, id uint32, password string) error {
	hash, err := s.newHash(ctx, password)
	if err != nil {
		return err
	}
	return s.setHash(id, hash)
}

func (s *Store) setHash(id uint32, hash string) error {
	return s.change(id, "UPDATE accounts SET hash = ?2 WHERE id = ?1", hash)
}

// SetRole promotes, demotes, bans or readmits.
func (s *Store) SetRole(id uint32, role wire.Role) error {
	return s.change(id, "UPDATE accounts SET role = ?2 WHERE id = ?1", role)
}

// SetPrivileges sets what an account may do in a universe. wire.DefaultPrivileges leaves that to the universe.
func (s *Store) SetPrivileges(id uint32, universe uint16, bits wire.Privileges) error {
	if bits == wire.DefaultPrivileges {
		return s.change(id, "DELETE FROM privileges WHERE account = ?1 AND universe = ?2", universe)
	}
	return s.change(id, "INSERT OR REPLACE INTO privileges VALUES (?1, ?2, ?3)", universe, bits)
}

// change runs a statement whose first parameter is an account, and raises the revision.
func (s *Store) change(id uint32, statement string, values ...any) error {
	return database.Update(s.db, func(tx *sql.Tx) error {
		err := tx.QueryRow("SELECT id FROM accounts WHERE id = ?", id).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNoAccount
		}
		if err == nil {
			_, err = tx.Exec(statement, append([]any{id}, values...)...)
		}
		if err == nil {
			_, err = tx.Exec("UPDATE accounts_revision SET revision = revision + 1")
		}
		return err
	})
}

// Revision rises whenever any process changes an account.
func (s *Store) Revision() (revision int64, err error) {
	err = s.db.QueryRow("SELECT revision FROM accounts_revision").Scan(&revision)
	return revision, err
}

// Keep returns the secret of a name. The first time, that is the one offered.
func (s *Store) Keep(name, offered string) (kept string, err error) {
	err = database.Update(s.db, func(tx *sql.Tx) error {
		if _, err := tx.Exec("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, offered); err != nil {
			return err
		}
		return tx.QueryRow("SELECT value FROM secrets WHERE name = ?", name).Scan(&kept)
	})
	return kept, err
}

// Secret returns the secret with which universes take their slots.
func (s *Store) Secret() (string, error) { return s.Keep("universe", rand.Text()) }
