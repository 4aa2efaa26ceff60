package udp

import (
	"net/netip"
	"runtime"
	"testing"
	"time"
)

type datagram struct {
	text string
	from netip.AddrPort
}

type listener struct {
	*Port
	got chan datagram
}

func open(t *testing.T, o Options) listener {
	t.Helper()
	p, err := Open(o)
	if err != nil {
		t.Fatal(err)
	}
	l, done := listener{p, make(chan datagram, 64)}, make(chan struct{})
	go func() {
		defer close(done)
		p.Serve(func(b []byte, from netip.AddrPort) { l.got <- datagram{string(b), from} })
	}()
	t.Cleanup(func() { p.Close(); <-done })
	return l
}

func (l listener) want(t *testing.T, text string) netip.AddrPort {
	t.Helper()
	select {
	case d := <-l.got:
		if d.text != text {
			t.Fatalf("%v heard %q, want %q", l.Addr(), d.text, text)
		}
		return d.from
	case <-time.After(30 * time.Second):
		t.Fatalf("%v never heard %q", l.Addr(), text)
		panic("unreachable")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryoneOnASharedPortHearsLocal(t *testing.T) {
	ways := []netip.Addr{localAddr}
	if runtime.GOOS == "linux" {
		ways = append(ways, netip.MustParseAddr("239.255.50.69")) // as on macOS
	}
	for _, way := range ways {
		t.Run(way.String(), func(t *testing.T) {
			old := localAddr
			t.Cleanup(func() { localAddr = old })
			localAddr = way
			a := open(t, Options{Listen: Loopback(0), Shared: true})
			b := open(t, Options{Listen: a.Addr(), Shared: true})
			c := open(t, Options{Listen: a.Addr(), Shared: true, Send: []Address{Local(a.Addr().Port())}})
			must(t, c.Send([]byte("all")))
			from := a.want(t, "all")
			b.want(t, "all")
			if c.want(t, "all"); !c.Own(from) || a.Own(from) || !a.Nearby(from.Addr()) {
				t.Errorf("%v is the third's own address, and no other's", from)
			}
			must(t, a.SendTo([]byte("answer"), from))
			c.want(t, "answer")
		})
	}
}

func TestAPortOfItsOwn(t *testing.T) {
	a := open(t, Options{Listen: Loopback(0)})
	if p, err := Open(Options{Listen: a.Addr()}); err == nil {
		p.Close()
		t.Error("a second program got the port")
	}
	b := open(t, Options{Listen: Loopback(0), Send: []Address{a.Addr(), a.Addr()}})
	must(t, b.Send([]byte("once")))
	if from := a.want(t, "once"); from != b.Addr().AddrPort {
		t.Errorf("sent from %v, not from %v", from, b.Addr())
	}
	must(t, open(t, Options{Send: []Address{a.Addr()}}).Send([]byte("from a port that does not listen")))
	a.want(t, "from a port that does not listen")
}

func TestOverflowIsCounted(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux counts")
	}
	p, err := Open(Options{Listen: Loopback(0)})
	must(t, err)
	defer p.Close()
	packet := make([]byte, MaxDatagram)
	for range 4 * socketBuffer / MaxDatagram {
		must(t, p.SendTo(packet, p.Addr().AddrPort))
	}
	if p.Dropped() == 0 {
		t.Error("no drop was counted")
	}
}
