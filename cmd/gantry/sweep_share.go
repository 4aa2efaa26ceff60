package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/queue"
)

// sharing is the flags that ask for workers.
type sharing struct {
	workers, lan bool
	listen, nats string
}

func (s *sharing) register(flags *pflag.FlagSet) {
	flags.BoolVar(&s.workers, "workers", false, "share the runs with any \"gantry worker\", through a NATS server in this process")
	flags.StringVar(&s.listen, "listen", "", "--workers, with the server at `ADDR` (default "+queue.DefaultAddr+")")
	flags.BoolVar(&s.lan, "lan", false, "--workers, with the server open to the local network and guarded by a token")
	flags.StringVar(&s.nats, "nats", "", "share the runs through your own JetStream server, at `URL`")
}

func (s *sharing) shared() bool { return s.workers || s.lan || s.listen != "" || s.nats != "" }

// connect reaches the user's server or starts one, and tells how workers join.
func (s *sharing) connect(notify func(string)) (conn *queue.Conn, done func(), err error) {
	if s.nats != "" {
		if conn, err = queue.Connect(s.nats, notify); err != nil {
			return nil, nil, fmt.Errorf("--nats: %w", err)
		}
		address := queue.Redact(s.nats)
		if strings.Contains(s.nats, "@") {
			address += " (and its token or password)"
		}
		tell("workers join with: gantry worker --nats %s", address)
		return conn, conn.Close, nil
	}
	address, err := door.BindAddress(cmp.Or(s.listen, queue.DefaultAddr), s.lan)
	if err != nil {
		return nil, nil, fmt.Errorf("--listen: %w", err)
	}
	server, err := queue.Listen(address, sweepToken)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if conn, err = server.Connect(); err != nil {
		server.Close()
		return nil, nil, err
	}
	tellServer(server)
	return conn, func() { conn.Close(); server.Close() }, nil
}

func tellServer(server *queue.Server) {
	ips, token := []net.IP{server.Addr.IP}, ""
	if server.Addr.IP.IsUnspecified() {
		if ips = door.LANAddresses(); ips == nil {
			ips = []net.IP{net.IPv4(127, 0, 0, 1)}
		}
	}
	if server.Token != "" {
		token = server.Token + "@"
		tell("note: whoever has this token can read the sweep's files, forge its rows and give its workers work; nothing is encrypted")
	}
	for _, ip := range ips {
		tell("workers join with: gantry worker --nats nats://%s%s", token, net.JoinHostPort(ip.String(), strconv.Itoa(server.Addr.Port)))
	}
}

// sweepToken is the same from one sweep to the next, so that workers can stay.
func sweepToken() string {
	token := rand.Text()
	dir, err := sweepCache()
	if err == nil {
		path := filepath.Join(dir, "token")
		if old, _ := os.ReadFile(path); regexp.MustCompile(`^[A-Z2-7]{26,}$`).Match(old) {
			return string(old)
		}
		err = os.WriteFile(path, []byte(token), 0o600)
	}
	if err != nil {
		tell("note: this token will not serve for the next sweep: %v", err)
	}
	return token
}

// fill flies the runs that a table lacks.
func (s *sweeper) fill(ctx context.Context, in *sweep.Inputs, table *sweep.Table, notify func(string)) error {
	runs := table.Missing()
	if !s.shared() || runs == nil {
		return table.FlyAll(ctx, runs, s.jobs)
	}
	build, err := sharedBuild()
	if err != nil {
		return err
	}
	conn, done, err := s.connect(notify)
	if err != nil {
		return err
	}
	defer done()
	// Workers begin at the first run and this machine at the last, so it never waits for them or for the server.
	slices.Reverse(runs)
	ctx, stop := context.WithCancelCause(ctx)
	var group sync.WaitGroup
	group.Go(func() { stop(conn.Share(ctx, queue.Offer{Inputs: in, Table: table, Build: build, Notify: notify})) })
	group.Go(func() {
		if err := table.FlyAll(ctx, runs, s.jobs); err != nil {
			stop(err)
		}
	})
	select {
	case <-table.Full():
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	stop(nil)
	group.Wait()
	return err
}
