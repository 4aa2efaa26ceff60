package main

import (
	"math"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

func TestACrashGoesOutAsADetonation(t *testing.T) {
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	check(t, err)
	defer conn.Close()
	check(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	scenario := filepath.Join(t.TempDir(), "drop.cfg")
	check(t, os.WriteFile(scenario, []byte(`SCENARIO {
		VESSEL { craft = heron
			latitude = 0
			longitude = -60
			altitude = 200
			speed = 150
			pitch = -80 }
	}`), 0o600))
	startServer(t, "gantry", scenario, "--set", "dis.send="+conn.LocalAddr().String(), "--set", "dis.site=7")

	var blast dis.Detonation
	for b := make([]byte, 1500); ; {
		n, _, err := conn.ReadFrom(b)
		if check(t, err); blast.Unmarshal(b[:n]) == nil {
			break
		}
	}
	sea := body.Up(0, -60*geom.Degree).Scale(600e3)
	at := geom.V(blast.Position[0], blast.Position[1], blast.Position[2])
	if blast.Event.Site != 7 || math.Abs(at.Len()-sea.Len()) > 20 || at.Sub(sea).Len() > 1000 {
		t.Errorf("%v is %g m from the sea under the rocket", &blast, at.Sub(sea).Len())
	}
}
