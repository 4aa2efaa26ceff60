package udp

import (
	"errors"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string][2]string{ // as a place to listen, and to send
		"OFF":                   {"off", "off"},
		"localhost":             {"127.0.0.1:3000", "127.0.0.1:3000"},
		" Local:5 ":             {"127.0.0.1:5", "local:5"},
		"broadcast":             {"0.0.0.0:3000", "broadcast:3000"},
		"255.255.255.255":       {"0.0.0.0:3000", "255.255.255.255:3000"},
		"[::1]:7":               {"[::1]:7", "[::1]:7"},
		"239.1.2.3@Ethernet 2":  {"239.1.2.3:3000@Ethernet 2", "239.1.2.3:3000@Ethernet 2"},
		":3001":                 {"0.0.0.0:3001", "name the receiver's"},
		"127.0.0.1:0":           {"127.0.0.1:0", "name the receiver's"},
		"3000":                  {"write one IP address", "write one IP address"},
		"lab.example:3000":      {"write one IP address", "write one IP address"},
		"local:70000":           {"the port must", "the port must"},
		"10.0.0.1@eth0":         {"@ names", "@ names"},
		"239.1.2.3@":            {"@ names", "@ names"},
		"[ff02::1]:3000":        {"a multicast group must", "a multicast group must"},
		"[::ffff:127.0.0.1]:80": {"127.0.0.1:80", "127.0.0.1:80"},
	} {
		for i, parse := range []func(string, uint16) (Address, error){ParseListen, ParseSend} {
			if a, err := parse(text, 3000); err == nil && a.String() != want[i] || err != nil && !strings.HasPrefix(err.Error(), want[i]) {
				t.Errorf("%q: got %v, %v; want %s", text, a, err, want[i])
			}
		}
	}
}

func TestAMissingInterfaceIsNamed(t *testing.T) {
	to, err := ParseSend("239.1.2.3@no such", 3000)
	must(t, err)
	if _, err := Open(Options{Listen: Loopback(0), Send: []Address{to}}); !errors.Is(err, ErrSend) || !strings.Contains(err.Error(), `called "no such"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzAddress(f *testing.F) {
	for _, text := range []string{"local:5", "broadcast", "239.1.2.3:1@lo", "[fe80::1%eth0]:3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string, uint16) (Address, error){ParseListen, ParseSend} {
			a, err := parse(text, 3000)
			if err != nil && a != (Address{}) {
				t.Fatalf("both %v and %v", a, err)
			}
			if again, err := parse(a.String(), 1); a.Addr().Zone() == "" && (err != nil || again != a) {
				t.Fatalf("%v came back as %v, %v", a, again, err)
			}
		}
	})
}
