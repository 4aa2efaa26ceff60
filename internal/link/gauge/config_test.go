package gauge

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/udp"
)

func TestReach(t *testing.T) {
	machine := []udp.Subnet{
		{Prefix: netip.MustParsePrefix("127.0.0.1/8"), Broadcast: false},
		{Prefix: netip.MustParsePrefix("192.168.1.2/24"), Broadcast: true},
		{Prefix: netip.MustParsePrefix("192.168.1.3/24"), Broadcast: true},
		{Prefix: netip.MustParsePrefix("fe80::2/64"), Broadcast: true},
		{Prefix: netip.MustParsePrefix("172.16.5.1/12"), Broadcast: true},
		{Prefix: netip.MustParsePrefix("10.8.0.2/32"), Broadcast: true},
	}
	senders := []string{"127.0.0.9", "192.168.1.7", "172.20.0.1", "10.8.0.5", "fe80::7%eth0"}
	for _, tc := range []struct {
		sets string
		lan  bool
		want string // listen, announces, and y for each of senders that is served
	}{
		{"", false, "127.0.0.1:37868 [] ynnnn"},
		{"", true, "0.0.0.0:37868 [192.168.1.255:37868 172.31.255.255:37868] yyyny"},
		{"gauge.send=OFF", true, "0.0.0.0:37868 [] yyyny"},
		{"gauge.send=192.168.1.7 gauge.allow=10.8.0.5", true, "0.0.0.0:37868 [192.168.1.7:37868] yyyyy"},
		{"gauge.listen=127.0.0.1:37868", true, "127.0.0.1:37868 [] ynnnn"},
		{"gauge.listen=LocalHost:5 gauge.send=localhost:6", false, "127.0.0.1:5 [127.0.0.1:6] ynnnn"},
		{"gauge.listen=:5", false, "0.0.0.0:5 [] yyyny"},
		{"gauge.listen=192.168.1.2 gauge.send=broadcast", false, "192.168.1.2:37868 [192.168.1.255:37868] yynnn"},
		{"gauge.listen=[fe80::2%eth0]", true, "[fe80::2%eth0]:37868 [] ynnny"},
	} {
		c, err := readConfig(load(t, strings.Fields(tc.sets)...), tc.lan)
		r := c.reach(machine)
		got := fmt.Sprint(c.listen, " ", r.announce, " ")
		for _, s := range senders {
			got += map[bool]string{true: "y", false: "n"}[r.serves(netip.MustParseAddr(s))]
		}
		if err != nil || got != tc.want {
			t.Errorf("%q, lan %v: got %s, %v; want %s", tc.sets, tc.lan, got, err, tc.want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for sets, want := range map[string]string{
		"gauge.listen=37868":                `--set: gauge.listen "37868": write one IP address and port`,
		"gauge.listen=":                     `--set: gauge.listen "": write one IP address and port`,
		"gauge.listen=127.0.0.1:70000":      "the port must be a number from 0 to 65535",
		"gauge.send=192.168.1.7":            "add --lan",
		"gauge.send=broadcast":              "add --lan",
		"gauge.send=:5":                     "name the client's own address",
		"gauge.send=[::1]:5":                "both be IPv4 or both IPv6",
		"gauge.allow=10.8.0.0/33":           `--set: gauge.allow "10.8.0.0/33": write one address or subnet`,
		manyOf("gauge.allow=10.8.0.5", 257): "gauge.allow is over the limit of 256 values",
	} {
		if _, err := readConfig(load(t, strings.Fields(sets)...), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v; want %s", sets, err, want)
		}
	}
}

func manyOf(set string, n int) string { return strings.Join(slices.Repeat([]string{set}, n), " ") }

func FuzzParseAddress(f *testing.F) {
	for _, s := range []string{"127.0.0.1:5", ":0", "[::1]", "localhost", "[::ffff:1.2.3.4]:9"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if addr, err := udp.ParseAddrPort(text, 37868); (err == nil) != addr.IsValid() || addr.Addr().Is4In6() {
			t.Errorf("got %v, %v", addr, err)
		}
	})
}
