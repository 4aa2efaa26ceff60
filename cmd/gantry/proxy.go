package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/proxy"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/host"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	defaultArenaDB = "arena.db"
	secretVariable = "GANTRY_SECRET"
	shortestSecret = 16 // bytes
	firstAdmin     = "admin"
)

func proxyCommand() *cobra.Command {
	var f proxyFlags
	var page pageFlags
	var db string
	c := &cobra.Command{
		Use:   "proxy",
		Short: "Run the arena's front door: accounts, chat, and the way to its universes",
		Long: `Run the half of the arena that players connect to. Each "gantry universe" connects to it too.
To run both halves at once, use "gantry arena".`,
		Example: `  gantry proxy --lan --invitation "pizza at six"
  gantry proxy account add Ada Grace
  gantry proxy secret`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			ctx, stop := interruptible(c.Context())
			defer stop()
			p, err := f.open(db)
			if err != nil {
				return err
			}
			p.tellAddresses()
			stopPage, err := page.open(nil, p, f.lan)
			if err != nil {
				return errors.Join(err, p.Close())
			}
			tell(`Waiting for universes: run "gantry universe". Ctrl-C stops.`)
			<-ctx.Done()
			stopPage()
			return p.Close()
		},
	}
	f.register(c.Flags())
	page.register(c.Flags())
	c.PersistentFlags().StringVar(&db, "db", defaultArenaDB, "keep the accounts in `FILE`")
	c.AddCommand(accountCommand(&db), &cobra.Command{
		Use:   "secret",
		Short: "Print the secret that a universe on another machine needs in " + secretVariable,
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			secret, err := universeSecret(db)
			if err == nil {
				_, err = fmt.Println(secret)
			}
			return err
		},
	})
	return c
}

// proxyFlags are those of every command that runs a proxy.
type proxyFlags struct {
	listen, cert, key, invitation string
	lan, signUp                   bool
	quiet                         bool // log only what is wrong
}

func (f *proxyFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.listen, "listen", stream.DefaultAddress, "take players and universes at `ADDR`")
	flags.BoolVar(&f.lan, "lan", false, "take them from other machines too, over TLS")
	flags.StringVar(&f.cert, "cert", "", "use the certificate in `FILE` (default: make one, and keep it)")
	flags.StringVar(&f.key, "key", "", "the certificate's private key, in `FILE`")
	flags.BoolVar(&f.signUp, "register", false, "let anyone make an account by logging in")
	flags.StringVar(&f.invitation, "invitation", "", "let those who give `CODE` make an account by logging in")
}

// runningProxy is a proxy with its database and its port.
type runningProxy struct {
	*proxy.Proxy
	Accounts  *accounts.Store
	Addresses []string    // the first works on this machine
	TLS       *tls.Config // a copy of the port's, for the page; nil if only this machine can connect

	flags    *proxyFlags
	listener *proxy.Listener
}

// open starts a proxy. The empty path is a database in memory, which gets no admin.
func (f *proxyFlags) open(db string) (_ *runningProxy, err error) {
	addr, err := door.BindAddress(f.listen, f.lan)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w, such as %s", err, stream.DefaultAddress)
	}
	if len(f.invitation) > wire.MaxPassword {
		return nil, fmt.Errorf("--invitation may have at most %d bytes", wire.MaxPassword)
	}
	r := &runningProxy{flags: f}
	if r.Accounts, err = accounts.Open(db); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	secret, err := secretOf(r.Accounts)
	if err != nil {
		return nil, err
	}
	options := proxy.Options{Accounts: r.Accounts, Secret: secret, Register: f.signUp, Invitation: f.invitation, Log: proxyLog(f.quiet)}
	if r.Proxy, err = proxy.New(options); err != nil {
		return nil, err
	}
	r.listener, err = r.Listen(proxy.ListenOptions{Addr: addr, CertFile: f.cert, KeyFile: f.key})
	switch failed := new(net.OpError); {
	case host.InUse(err):
		return nil, fmt.Errorf("the address %s is in use, perhaps by another arena; choose another with --listen HOST:PORT", addr)
	case errors.As(err, &failed):
		return nil, fmt.Errorf("cannot listen on %q: %w; choose another with --listen HOST:PORT", addr, failed.Err)
	case err != nil:
		return nil, err
	}
	if !r.listener.Addr.IP.IsLoopback() {
		r.TLS = r.listener.TLS.Clone()
	}
	if r.Addresses = r.listener.Addresses(); db != "" {
		err = makeFirstAdmin(r.Accounts)
	}
	return r, err
}

// Close stops the proxy, and closes its database.
func (r *runningProxy) Close() error {
	if r.Proxy != nil {
		r.Proxy.Close()
	}
	return r.Accounts.Close()
}

// tellAddresses says where players connect, and how they get accounts.
func (r *runningProxy) tellAddresses() {
	for _, address := range r.Addresses {
		tell("Arena:    %s", address)
	}
	switch {
	case r.listener.Addr.IP.IsLoopback():
		tell("          Only this machine can connect; --lan lets others in.")
	case len(r.Addresses) == 1 && r.listener.Addr.IP.IsUnspecified():
		tell("          From another machine: HOST:%d/%s", r.listener.Addr.Port, r.listener.Fingerprint)
	default:
		tell("          Give players the whole address: what follows the / tells this proxy from an impostor.")
	}
	switch {
	case r.flags.invitation != "":
		tell("Accounts: a first login with the invitation code makes one.")
	case r.flags.signUp:
		tell("Accounts: anyone who can connect makes one by logging in; --invitation CODE limits that.")
	default:
		tell(`Accounts: make them with "gantry proxy account add NAME", or pass --register.`)
	}
}

func makeFirstAdmin(store *accounts.Store) error {
	all, err := store.All()
	if err != nil || slices.ContainsFunc(all, func(a accounts.Account) bool { return a.Role == wire.AdminRole }) {
		return err
	}
	password, err := store.Issue(firstAdmin, wire.AdminRole)
	if errors.Is(err, accounts.ErrTaken) || errors.Is(err, accounts.ErrFull) {
		tell(`Admin:    there is none; make one with "gantry proxy account promote NAME".`)
		return nil
	}
	if err == nil {
		tell("Admin:    %s, with the password %s", firstAdmin, password)
		tell(`          It is shown only now; "gantry proxy account reset %s" makes another.`, firstAdmin)
	}
	return err
}

// universeSecret returns what opens a universe's slot: the environment's secret, or else the database's.
func universeSecret(db string) (string, error) {
	if secret, err := givenSecret(); secret != "" {
		return secret, err
	}
	store, err := accounts.Open(db)
	if err != nil {
		return "", err
	}
	defer store.Close()
	return store.Secret()
}

func secretOf(store *accounts.Store) (string, error) {
	if secret, err := givenSecret(); secret != "" {
		return secret, err
	}
	return store.Secret()
}

func givenSecret() (secret string, err error) {
	if secret = strings.TrimSpace(os.Getenv(secretVariable)); len(secret) < shortestSecret || len(secret) > wire.MaxPassword {
		err = fmt.Errorf("%s must have from %d to %d bytes", secretVariable, shortestSecret, wire.MaxPassword)
	}
	return secret, err
}

// proxyLog writes a line for each login, each refusal and each universe that comes or goes.
func proxyLog(quiet bool) *slog.Logger {
	options := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			a.Value = slog.StringValue(a.Value.Time().Format(time.TimeOnly))
		}
		return a
	}}
	if quiet {
		options.Level = slog.LevelWarn
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
