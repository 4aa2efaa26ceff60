package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/proxy"
	"github.com/gantry-sim/gantry/internal/report"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// accountTool is the "account" commands. They work beside a running proxy, which sees their changes.
type accountTool struct {
	db                   *string
	admin, typed, asJSON bool
}

func accountCommand(db *string) *cobra.Command {
	t := &accountTool{db: db}
	c := &cobra.Command{
		Use: "account", Short: "Add, list, promote, ban and reset accounts, also while the proxy runs",
		Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	sub := func(use, short string, least, most int, run func(context.Context, *accounts.Store, []string) error) *cobra.Command {
		s := &cobra.Command{Use: use, Short: short, Args: arguments(least, most), RunE: func(c *cobra.Command, args []string) error {
			if _, err := os.Stat(*db); c.Name() != "add" && errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("there is no %s here; run this in the arena's folder, or name its file with --db", *db)
			}
			store, err := accounts.Open(*db)
			if err != nil {
				return err
			}
			return errors.Join(run(c.Context(), store, args), store.Close())
		}}
		c.AddCommand(s)
		return s
	}
	add := sub("add NAME...", "Make accounts, and print each name with its new password", 1, accounts.MaxAccounts, t.add)
	add.Flags().BoolVar(&t.admin, "admin", false, "make them admins")
	reset := sub("reset NAME", "Give an account a new password, and print it", 1, 1, t.reset)
	for _, s := range []*cobra.Command{add, reset} {
		s.Flags().BoolVar(&t.typed, "password-stdin", false, "take the password from standard input, instead of making one")
	}
	sub("list", "List the accounts, with their roles and privileges", 0, 0, t.list).Flags().BoolVar(&t.asJSON, "json", false, "print JSON")
	sub("promote NAME", "Make an account an admin", 1, 1, setRole(wire.PlayerRole, wire.AdminRole))
	sub("demote NAME", "Make an admin a player", 1, 1, setRole(wire.AdminRole, wire.PlayerRole))
	sub("ban NAME", "Drop an account's connections, and refuse its logins", 1, 1, func(_ context.Context, store *accounts.Store, args []string) error {
		return withAccount(store, args[0], func(a accounts.Account) error { return giveRole(store, a, wire.BannedRole) })
	})
	sub("unban NAME", "Let a banned account play again", 1, 1, setRole(wire.BannedRole, wire.PlayerRole))
	sub("grant NAME SLOT PRIVILEGES", "Set what an account may do in one universe: "+privilegeChoices, 3, 3, grant)
	return c
}

func withAccount(store *accounts.Store, name string, do func(accounts.Account) error) error {
	a, err := store.Named(name)
	if errors.Is(err, accounts.ErrNoAccount) {
		return fmt.Errorf(`there is no account called %q; see "gantry proxy account list"`, name)
	}
	if err != nil {
		return err
	}
	return do(a)
}

// typedPassword reads the password that the user gives, or returns none if Gantry is to make them.
func (t *accountTool) typedPassword() (string, error) {
	if !t.typed {
		return "", nil
	}
	var line []byte
	var err error
	if in := int(os.Stdin.Fd()); term.IsTerminal(in) {
		fmt.Fprint(os.Stderr, "Password: ")
		line, err = term.ReadPassword(in)
		fmt.Fprintln(os.Stderr)
	} else {
		line, err = io.ReadAll(io.LimitReader(os.Stdin, 2*wire.MaxPassword))
	}
	password := strings.TrimRight(strings.TrimPrefix(string(line), "\uFEFF"), "\r\n")
	switch {
	case err != nil:
	case strings.ContainsAny(password, "\r\n\x00"):
		err = errors.New("the password must be one line of UTF-8")
	case !accounts.ValidPassword(password):
		err = accounts.ErrPassword
	}
	return password, err
}

// showPassword prints a new password, unless err says that it was not set.
func showPassword(name, password string, err error) error {
	if err == nil {
		_, err = fmt.Printf("%s\t%s\n", name, password)
	}
	return err
}

func (t *accountTool) add(ctx context.Context, store *accounts.Store, names []string) error {
	seen := map[string]bool{}
	for _, name := range names { // all or none, so that a class list can be mended and run again
		_, err := store.Named(name)
		switch {
		case !wire.ValidAccount(name):
			err = accounts.ErrName
		case err == nil || seen[strings.ToLower(name)]:
			err = accounts.ErrTaken
		}
		if seen[strings.ToLower(name)] = true; !errors.Is(err, accounts.ErrNoAccount) {
			return fmt.Errorf("%q: %w; no account was made", name, err)
		}
	}
	typed, err := t.typedPassword()
	if err != nil {
		return err
	}
	role := wire.PlayerRole
	if t.admin {
		role = wire.AdminRole
	}
	for _, name := range names {
		if t.typed {
			_, err = store.Add(ctx, name, typed, role)
		} else {
			password, failed := store.Issue(name, role)
			err = showPassword(name, password, failed)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

func (t *accountTool) reset(ctx context.Context, store *accounts.Store, args []string) error {
	return withAccount(store, args[0], func(a accounts.Account) error {
		typed, err := t.typedPassword()
		if err != nil {
			return err
		}
		if t.typed {
			return store.SetPassword(ctx, a.ID, typed)
		}
		password, err := store.Reissue(a.ID)
		return showPassword(a.Name, password, err)
	})
}

// setRole returns a command that is only for one role, so that "demote" unbans no one and "unban" demotes no one.
func setRole(from, to wire.Role) func(context.Context, *accounts.Store, []string) error {
	return func(_ context.Context, store *accounts.Store, args []string) error {
		return withAccount(store, args[0], func(a accounts.Account) error {
			if a.Role != from && a.Role != to {
				return fmt.Errorf("the role of %s is %v, not %v; nothing was changed", a.Name, a.Role, from)
			}
			return giveRole(store, a, to)
		})
	}
}

func giveRole(store *accounts.Store, a accounts.Account, role wire.Role) error {
	err := store.SetRole(a.ID, role)
	if err == nil {
		tell("%s: %v", a.Name, role)
	}
	return err
}

// privilegeNames are in the order of their bits.
var privilegeNames = []string{"join", "units", "regions", "systems", "manage"}

const privilegeChoices = "none, default, or some of join,units,regions,systems,manage"

func grant(_ context.Context, store *accounts.Store, args []string) error {
	slot, err := strconv.ParseUint(args[1], 10, 16)
	if err != nil || slot < 1 || slot > proxy.MaxUniverses {
		return fmt.Errorf("a universe's slot is a number from 1 to %d, not %q", proxy.MaxUniverses, args[1])
	}
	var bits wire.Privileges
	switch words := strings.ToLower(args[2]); words {
	case "none":
	case "default":
		bits = wire.DefaultPrivileges
	default:
		for word := range strings.SplitSeq(words, ",") {
			i := slices.Index(privilegeNames, strings.TrimSpace(word))
			if i < 0 {
				return fmt.Errorf("%q is not a privilege; write %s", word, privilegeChoices)
			}
			bits |= 1 << i
		}
	}
	return withAccount(store, args[0], func(a accounts.Account) error { return store.SetPrivileges(a.ID, uint16(slot), bits) })
}

func (t *accountTool) list(_ context.Context, store *accounts.Store, _ []string) error {
	type row struct {
		ID         uint32              `json:"id"`
		Name       string              `json:"name"`
		Role       string              `json:"role"`
		Privileges map[uint16][]string `json:"privileges"` // by slot
	}
	all, err := store.All()
	if err != nil {
		return err
	}
	rows := make([]row, len(all))
	for i, a := range all {
		rows[i] = row{a.ID, a.Name, a.Role.String(), map[uint16][]string{}}
		for slot, bits := range a.Privileges {
			names := []string{}
			for bit, name := range privilegeNames {
				if bits&(1<<bit) != 0 {
					names = append(names, name)
				}
			}
			rows[i].Privileges[slot] = names
		}
	}
	if t.asJSON {
		return json.NewEncoder(os.Stdout).Encode(rows)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tROLE\tPRIVILEGES")
	for _, r := range rows {
		var own []string
		for _, slot := range slices.Sorted(maps.Keys(r.Privileges)) {
			own = append(own, fmt.Sprintf("%d: %s", slot, cmp.Or(strings.Join(r.Privileges[slot], ","), "none")))
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", r.ID, report.Plain(r.Name), r.Role, cmp.Or(strings.Join(own, "; "), "default"))
	}
	return table.Flush()
}
