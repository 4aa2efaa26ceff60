package viewpoint

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func TestLifeCycle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		n.faults(0, 0.3, 10*time.Millisecond)
		a, stealth := n.channel(t, 0), n.channel(t, 1)
		stealth.set(ig.Stealth)
		want := func(step string, mode ig.Mode, starts int) {
			t.Helper()
			if synctest.Wait(); a.Mode() != mode || a.starts != starts || stealth.Mode() != ig.Stealth {
				t.Fatalf("%s: %s after %d starts, and %s", step, a.Mode(), a.starts, stealth.Mode())
			}
		}
		order := func(h *Host, o ig.Order) {
			t.Helper()
			if err := h.Order(t.Context(), o); err != nil {
				t.Fatal(err)
			}
			p.run(h, time.Second, 0)
		}
		h, stop := n.host(t, false)
		p.run(h, time.Second, 0)
		want("start", ig.Coupled, 1)
		if s := h.Status(); len(s.Sessions) != 1 || s.Sessions[0].Name != "channel 0" || s.RoundTrip <= 0 || s.RoundTrip > 0.02 {
			t.Errorf("status %+v", s)
		}
		rival, stopRival := n.host(t, false)
		p.run(h, 2*time.Second, 0)
		if s := rival.Status().Sessions; len(s) != 1 || s[0].State != "another host's" {
			t.Errorf("the second host lists %+v", s)
		}
		stopRival()
		p.run(h, time.Second, 0)
		want("a second host", ig.Coupled, 1)
		order(h, ig.Restart)
		want("restart", ig.Dashboard, 1)
		order(h, ig.Start)
		want("start again", ig.Coupled, 2)
		h.mu.Lock()
		h.sequence = lastSequence
		h.mu.Unlock()
		p.run(h, 2*time.Second, 0)
		p.wantAt(t, newest(a))
		want("out of numbers", ig.Coupled, 3)
		stop()
		time.Sleep(100 * time.Millisecond)
		want("the host stops", ig.Dashboard, 3)

		h, stop = n.host(t, false)
		time.Sleep(time.Second)
		h.conn.(*port).unplug()
		stop()
		time.Sleep(4 * time.Second)
		want("a short silence", ig.Coupled, 4)
		time.Sleep(2 * time.Second)
		want("a crash", ig.Dashboard, 4)

		h, _ = n.host(t, false)
		time.Sleep(time.Second)
		order(h, ig.Exit)
		<-a.ended
		select {
		case <-stealth.ended:
			t.Error("a stealth viewer obeyed Exit")
		default:
		}
	})
}

// newest waits for the last frame to cross a slow network.
func newest(r *rig) *rig {
	time.Sleep(15 * time.Millisecond)
	return r
}

func TestQuestionsUnderLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		h, _ := n.host(t, false)
		if _, err := h.Cast(t.Context(), make([]ig.Ray, 1)); !errors.Is(err, ig.ErrNoChannel) {
			t.Errorf("with no channel: %v", err)
		}
		first, second := n.channel(t, 0), n.channel(t, 4)
		p.run(h, time.Second, 0)
		n.faults(0.2, 0.2, 30*time.Millisecond)

		rays, pixels, points := make([]ig.Ray, 500), make([]ig.Pixel, 500), make([]geom.Vec, 500)
		for i := range rays {
			rays[i] = ig.Ray{From: geom.V(7e5, 0, 0), To: geom.V(7e5, float64(2*i), 0), Ignore: 3}
			pixels[i] = ig.Pixel{Channel: i % 2 * 4, Azimuth: float64(i)}
			points[i] = geom.V(math.Cos(float64(i)), math.Sin(float64(i)), 0.3).Scale(6e5)
		}
		lased, errLaser := h.Laser(t.Context(), pixels)
		first.stop() // the host has yet to notice, and must turn to the other
		hits, errCast := h.Cast(t.Context(), rays)
		heights, errGround := h.Ground(t.Context(), points)
		if err := errors.Join(errLaser, errCast, errGround); err != nil {
			t.Fatal(err)
		}
		for i := range rays {
			want := ig.Hit{Hit: true, Range: float64(i), At: geom.V(7e5, float64(i), 0), Normal: geom.V(0, -1, 0), Model: 3}
			if i == 0 {
				want = ig.Hit{}
			}
			height := p.World.Body.Terrain.Height(points[i].Unit())
			if hits[i] != want || lased[i].Range != float64(i) || int(lased[i].Model) != pixels[i].Channel || math.Abs(heights[i]-height) > 1e-6 {
				t.Fatalf("%d: %+v, %+v, %g for %g", i, hits[i], lased[i], heights[i], height)
			}
		}
		if _, err := h.Laser(t.Context(), []ig.Pixel{{Channel: 9}}); !errors.Is(err, ig.ErrNoChannel) || !strings.Contains(err.Error(), "9") {
			t.Errorf("an absent channel: %v", err)
		}
		second.stop()
		if _, err := h.Ground(t.Context(), points); !errors.Is(err, ig.ErrNoChannel) {
			t.Errorf("with every channel gone: %v", err)
		}
	})
}

func TestFramesAndQuickQuestionsOvertakeSlowRays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		h, _ := n.host(t, false)
		r := newRig(n.open(false, false), 0)
		r.slow = 30 * time.Millisecond
		background(t, r.link.Run)
		p.run(h, time.Second, 0)

		rays, began, cast := make([]ig.Ray, 200), time.Now(), make(chan error)
		go func() {
			_, err := h.Cast(t.Context(), rays)
			cast <- err
		}()
		p.run(h, time.Second, 0)
		synctest.Wait()
		if shown := r.shown().Time; p.Time-shown > 0.05 {
			t.Errorf("the channel shows %g s at %g s", shown, p.Time)
		}
		asked := time.Now()
		if _, err := h.Ground(t.Context(), []geom.Vec{{X: 6e5}}); err != nil || time.Since(asked) > time.Second/2 {
			t.Errorf("one height took %v: %v", time.Since(asked), err)
		}
		// The host repeats what is unanswered every 100 ms, which must not multiply the work.
		if err := <-cast; err != nil || time.Since(began) > 210*r.slow {
			t.Errorf("200 rays took %v: %v", time.Since(began), err)
		}
	})
}

func TestAddresses(t *testing.T) {
	for _, tc := range []struct {
		role            role
		lan             bool
		file, set, want string
	}{
		{hostRole, false, "", "send=on", "127.0.0.1:5070 local:5069"},
		{hostRole, true, "", "listen=ON", "0.0.0.0:5070 broadcast:5069"},
		{hostRole, false, "", "send=local:6000", "127.0.0.1:6001 local:6000"},
		{hostRole, false, "", "listen=127.0.0.1:6001", "127.0.0.1:6001 local:6000"},
		{hostRole, false, "", "send=192.0.2.255", "0.0.0.0:5070 192.0.2.255:5069"},
		{hostRole, false, "viewpoint.listen off", "send=on", "off local:5069"},
		{channelRole, false, "", "", "127.0.0.1:5069 127.0.0.1:5070"},
		{channelRole, true, "viewpoint.send on", "", "0.0.0.0:5069 broadcast:5070"},
		{channelRole, false, "", "listen=local:6000", "127.0.0.1:6000 127.0.0.1:6001"},
		{channelRole, false, "viewpoint.send local:5069\nviewpoint.listen local:5070", "", "127.0.0.1:5069 127.0.0.1:5070"},
		{channelRole, false, "", "send=off", "127.0.0.1:5069 off"},
	} {
		file := filepath.Join(t.TempDir(), "gantry.ini")
		err := os.WriteFile(file, []byte(tc.file), 0o600)
		var sets []string
		if tc.set != "" {
			sets = []string{"viewpoint." + tc.set}
		}
		s, errLoad := settings.Load(Keys, file, sets)
		if err := errors.Join(err, errLoad); err != nil {
			t.Fatal(err)
		}
		if a, err := tc.role.read(s, tc.lan); err != nil || fmt.Sprint(a.Listen, " ", a.Destinations()) != tc.want {
			t.Errorf("%+v: %v %s, %v", tc, a.Listen, a.Destinations(), err)
		}
	}
}
