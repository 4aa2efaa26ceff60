package uart

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestAPinReachesTheSpeedometer(t *testing.T) {
	withDesk(t, "shunting", "", func(r rig) {
		needle := func(d time.Duration) uint16 {
			return binary.LittleEndian.Uint16(r.play(input(0, 0, runningPosition), d))
		}
		if err := r.host.Pin(host.Pin{Signal: "train.wheelSpeed", Value: signal.Num(25)}); err != nil {
			t.Fatal(err)
		}
		if got := needle(time.Second); got != 90 {
			t.Errorf("pinned at 25 m/s, the desk has %d km/h", got)
		}
		r.expect("train.wheelSpeed=0")

		if err := r.host.Pin(host.Pin{Signal: "train.wheelSpeed", Value: signal.Num(0), Sweep: &host.Sweep{To: 25, Period: 6}}); err != nil {
			t.Fatal(err)
		}
		var got []uint16
		for range 4 {
			got = append(got, (needle(1500*time.Millisecond)+2)/5*5) // to 5 km/h, since it lags by a poll
		}
		if want := []uint16{45, 90, 45, 0}; !slices.Equal(got, want) {
			t.Errorf("at each quarter of a sweep the desk has %v km/h; want %v", got, want)
		}
		r.host.UnpinAll()
		if got := needle(1500 * time.Millisecond); got != 0 {
			t.Errorf("released, the desk has %d km/h", got)
		}
	})
}
