package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// verdict logs in and out, and returns the reason and its words.
func verdict(c net.Conn, who wire.Credentials) (wire.Reason, string) {
	defer c.Close()
	_, err := stream.New(c).Login(context.Background(), who, nil)
	if why := new(wire.Refusal); errors.As(err, &why) {
		return why.Reason, why.Message
	}
	return must(wire.Welcome, err), ""
}

func TestWhoIsLetIn(t *testing.T) {
	closed, open, invited := Options{}, Options{Register: true}, Options{Register: true, Invitation: "pizza"}
	for _, tc := range []struct {
		options Options
		who     wire.Credentials
		want    wire.Reason
		words   string
	}{
		{closed, wire.Credentials{Name: "ADA", Password: password}, wire.Welcome, ""},
		{closed, wire.Credentials{Name: "Ada", Password: "Password"}, wire.WrongLogin, "wrong name or password"},
		{closed, wire.Credentials{Name: "New", Password: password}, wire.WrongLogin, "wrong name or password"},
		{closed, wire.Credentials{Name: "' OR 1=1 --", Password: password}, wire.WrongLogin, "wrong name or password"},
		{closed, wire.Credentials{Name: "Outlaw", Password: "a guess"}, wire.WrongLogin, "wrong name or password"},
		{closed, wire.Credentials{Name: "Outlaw", Password: password}, wire.Banned, "the account is banned"},
		{closed, wire.Credentials{As: wire.AsObserver, Name: "Ada"}, wire.WrongLogin, "wrong name or password"},
		{closed, wire.Credentials{As: wire.AsSpectator}, wire.BadPacket, "spectators"},
		{open, wire.Credentials{Name: "Sparring"}, wire.WrongLogin, "wrong name or password"},
		{open, wire.Credentials{Name: "Sparring", Password: password}, wire.WrongLogin, "wrong name or password"},
		{open, wire.Credentials{Name: "New", Password: password}, wire.Welcome, ""},
		{open, wire.Credentials{Name: "New", Password: "short"}, wire.WrongLogin, "no account was made: a password must"},
		{open, wire.Credentials{Name: "<b>", Password: password}, wire.WrongLogin, "no account was made: a name must"},
		{invited, wire.Credentials{Name: "New", Password: password, Invitation: "pizza"}, wire.Welcome, ""},
		{invited, wire.Credentials{Name: "Ada", Password: password}, wire.Welcome, ""},
		{invited, wire.Credentials{Name: "New", Password: password}, wire.WrongLogin, "wrong name or password; a new"},
		{invited, wire.Credentials{Name: "Ada", Password: "a guess"}, wire.WrongLogin, "wrong name or password; a new"},
		{open, wire.Credentials{As: wire.AsUniverse, Slot: 1, Password: secret}, wire.Welcome, ""},
		{open, wire.Credentials{As: wire.AsUniverse, Slot: 1, Name: "Ada", Password: password}, wire.WrongLogin, "wrong secret"},
		{open, wire.Credentials{As: wire.AsUniverse, Password: secret}, wire.BadPacket, "a universe's slot"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := start(t, tc.options)
			r.account("Ada", wire.PlayerRole)
			r.account("Outlaw", wire.BannedRole)
			must(r.store.Ensure("Sparring"))
			if got, words := verdict(r.pipeFrom("127.0.0.1", entrance{}), tc.who); got != tc.want || !strings.HasPrefix(words, tc.words) {
				t.Errorf("%+v: verdict %d, %q; want %d, %q", tc.who, got, words, tc.want, tc.words)
			}
		})
	}
}

func TestAnotherMachineNeedsTLS(t *testing.T) {
	bubble(t, func(r *rig, _ *end) {
		r.account("Ada", wire.PlayerRole)
		by := entrance{tls: &tls.Config{Certificates: []tls.Certificate{must(r.certificate(ListenOptions{}))}}}
		who := wire.Credentials{Name: "Ada", Password: password}
		e := r.attach(r.pipeFrom("192.0.2.1", by)) // a pipe; nothing goes to that address
		login := who.Packet()
		must(e.Write(login.Append(nil)[:1]))
		e.dropped(wire.NeedsTLS)
		r.login(tls.Client(r.pipeFrom("192.0.2.1", by), &tls.Config{InsecureSkipVerify: true}), who)
	})
}

func TestStrangersAreBounded(t *testing.T) {
	bubble(t, func(r *rig, _ *end) {
		r.account("Ada", wire.PlayerRole)
		for _, first := range []string{"GET / HTTP/1.1\r\n\r\n", "\x90\x01\x01\x08\x00", "\xA0\xFF\xFF\x01" + strings.Repeat("a", wire.MaxLogin)} {
			e := r.attach(r.pipeFrom("127.0.0.1", entrance{}))
			must(e.Write([]byte(first)))
			e.dropped(wire.BadPacket)
		}
		for range maxStrangers + 1 {
			defer r.pipeFrom("127.0.0.2", entrance{}).Close()
		}
		r.login(r.pipeFrom("127.0.0.1", entrance{}), wire.Credentials{Name: "Ada", Password: password})
		time.Sleep(greetingTime)
		r.mu.Lock()
		defer r.mu.Unlock()
		if crowd := r.Report("", "", "").Errors["crowd"]; crowd != 1 || len(r.conns) != 2 || len(r.strangers) != 0 {
			t.Errorf("%d were turned away, and there are still %d connections and %v", crowd, len(r.conns), r.strangers)
		}
	})
}

func TestTheFingerprintLastsAndTellsAnImpostor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "arena.db")
	listen := func(path string) *Listener {
		store := must(accounts.Open(path))
		store.Cost = accounts.Cost{KiB: 8, Passes: 1}
		t.Cleanup(func() { store.Close() })
		return must(start(t, Options{Accounts: store, Register: true}).Listen(ListenOptions{Addr: "127.0.0.1:0"}))
	}
	printed, l, impostor := listen(path).Fingerprint, listen(path), listen("")
	for _, address := range []string{l.Addresses()[0], l.Addr.String() + "/" + printed} {
		if got, words := verdict(must(stream.Dial(t.Context(), address)), wire.Credentials{Name: "Ada", Password: password}); got != wire.Welcome {
			t.Errorf("%s: %s", address, words)
		}
	}
	if _, err := stream.Dial(t.Context(), impostor.Addr.String()+"/"+printed); !errors.Is(err, stream.ErrImpostor) {
		t.Errorf("an impostor gave %v", err)
	}
	if _, err := stream.Dial(t.Context(), "tls://"+l.Addr.String()); err == nil || !strings.Contains(err.Error(), "FINGERPRINT") {
		t.Errorf("with no fingerprint: %v", err)
	}
}

func TestACertificateFromOpenSSL(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil {
		if os.Getenv("GANTRY_REQUIRE_DATA") != "" {
			t.Fatal(err)
		}
		t.Skip("openssl is not installed")
	}
	cert, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(exec.Command("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=club", "-keyout", key, "-out", cert).Output())
	_, sum, _ := strings.Cut(string(must(exec.Command("openssl", "x509", "-in", cert, "-noout", "-fingerprint", "-sha256").Output())), "=")
	r := start(t, Options{})
	l := must(r.Listen(ListenOptions{Addr: "127.0.0.1:0", CertFile: cert, KeyFile: key}))
	must(stream.Dial(t.Context(), l.Addr.String()+"/"+strings.ReplaceAll(sum, ":", "")[:32])).Close()
	if _, err := r.Listen(ListenOptions{Addr: "127.0.0.1:0", CertFile: key, KeyFile: cert}); err == nil || !strings.Contains(err.Error(), key) {
		t.Errorf("swapped files gave %v", err)
	}
}

// FuzzStreams sends anything as a first packet, as a player and as a universe. A bystander must play on.
func FuzzStreams(f *testing.F) {
	bytes := func(packets ...wire.Packet) (b []byte) {
		for _, p := range packets {
			b = p.Append(b)
		}
		return b
	}
	f.Add(bytes((&wire.Credentials{Name: "New", Password: password}).Packet(), wire.Packet{Command: wire.Join, Base: 2, HasSession: true}),
		bytes(wire.Packet{Command: wire.StartViewing, Base: 2, HasSession: true}, wire.Packet{Command: wire.Part, Base: 2, HasSession: true, Session: 1}),
		bytes(wire.Packet{Command: wire.StartViewing, Base: 2, HasSession: true}, wire.Packet{Command: wire.PlayerRemoved, Base: 2}))
	f.Add(bytes((&wire.Credentials{As: wire.AsUniverse, Slot: 1, Password: "a guess"}).Packet()),
		bytes(wire.Packet{Command: wire.SayTeam, Base: 2, Payload: text("hi")}, wire.Packet{Command: wire.FindAccounts, HasSession: true, Payload: text("*", "")}),
		bytes(announcement(ordinary)...))
	f.Add([]byte("\x16\x03\x01\x00\x01\x01"), []byte("\x3f"), []byte("\x94\x00\x11\x20\x00"))
	f.Fuzz(func(t *testing.T, stranger, player, universe []byte) {
		synctest.Test(t, func(t *testing.T) {
			r := start(t, Options{Register: true})
			u, fuzzed := r.universe(1, ordinary), r.universe(2, ordinary)
			bystander := r.joined(u, "Bystander")[0]
			must(0, r.store.SetPrivileges(must(r.store.Ensure("Ada")).ID, 2, wire.MayJoin|wire.MayEditUnits))
			ada := r.joined(fuzzed, "Ada")[0]
			by := entrance{tls: &tls.Config{}}
			for i, e := range []*end{r.attach(r.pipeFrom("127.0.0.1", by)), ada, fuzzed} {
				if data := [][]byte{stranger, player, universe}[i]; !strings.Contains(string(data), secret) {
					_ = e.SetWriteDeadline(time.Now().Add(time.Minute))
					_, _ = e.Write(data) // it may have been dropped
				}
				settle()
			}
			u.send(wire.Packet{Command: wire.Heartbeat, ID: 0xFACE, Base: bystander.id})
			if got := show(bystander.take()...); !strings.Contains(got, "80 iFACE") {
				t.Errorf("the bystander got %s", got)
			}
		})
	})
}
