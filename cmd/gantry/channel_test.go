package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// bank is the two ports of a host and its channels.
type bank struct{ channels, host string }

func newBank(t *testing.T) bank {
	free := func() string {
		conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
		check(t, err)
		defer conn.Close()
		return fmt.Sprint("local:", conn.LocalAddr().(*net.UDPAddr).Port)
	}
	return bank{free(), free()}
}

func (b bank) serve(t *testing.T) *server {
	scenario := filepath.Join(t.TempDir(), "two.cfg")
	check(t, os.WriteFile(scenario, []byte(`SCENARIO {
		VESSEL { id = own
			craft = heron
			site = launchpad }
		VESSEL { id = target
			craft = heron
			latitude = -0.0972
			longitude = -74.55 }
	}`), 0o600))
	return startServer(t, "gantry", scenario, "--set", "viewpoint.send="+b.channels, "--set", "viewpoint.listen="+b.host,
		"--set", "visual.view=0 -40", "--set", "visual.view=1 0", "--set", "visual.view=2 40")
}

func (b bank) channel(t *testing.T, id int, args ...string) *server {
	args = append([]string{"channel", "--id", fmt.Sprint(id), "--http", "127.0.0.1:0", "--set", "viewpoint.listen=" + b.channels, "--set", "viewpoint.send=" + b.host}, args...)
	s := &server{Cmd: exec.CommandContext(t.Context(), "gantry", args...)}
	s.Dir = t.TempDir()
	stderr, err := s.StderrPipe()
	check(t, err)
	check(t, s.Start())
	t.Cleanup(s.kill)
	s.messages = bufio.NewScanner(stderr)
	s.url = s.await(t, "Picture: ")
	return s
}

// pollUntil reads a route until its answer will do.
func pollUntil[T any](t *testing.T, s *server, path string, ok func(T) bool) T {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		var answer T
		if s.get(t, path, &answer); ok(answer) {
			return answer
		} else if time.Now().After(deadline) {
			t.Fatalf("%s stayed at %+v", path, answer)
		}
	}
}

func askVisual(t *testing.T, s *server, route, request string, answer any) {
	t.Helper()
	response, err := http.Post(s.url+"api/v1/visual/"+route, "application/json", strings.NewReader(request))
	check(t, err)
	defer response.Body.Close()
	if check(t, json.NewDecoder(response.Body).Decode(answer)); response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s %+v", route, response.Status, answer)
	}
}

func TestABankOfChannels(t *testing.T) {
	b := newBank(t)
	showing := func(s *server, yaw float64) channel.Summary {
		t.Helper()
		return pollUntil(t, s, "api/v1/channel", func(c channel.Summary) bool {
			return c.Mode == "coupled" && c.Body == "Kerbin" && len(c.Models) == 2 && c.Models[1].Pieces > 0 && math.Abs(c.View.Yaw-yaw) < 1e-4
		})
	}
	left, middle, stealth := b.channel(t, 0), b.channel(t, 1, "--body", "Earth"), b.channel(t, 3, "--stealth")
	host := b.serve(t)
	showing(left, -40)
	showing(middle, 0)
	right := b.channel(t, 2) // late
	middle.kill()
	middle = b.channel(t, 1)
	showing(right, 40)
	seen := showing(middle, 0)
	pollUntil(t, host, "api/v1/links", func(links []monitor.Status) bool {
		coupled := map[string]bool{}
		for _, l := range links {
			for _, s := range l.Sessions {
				coupled[s.Name] = coupled[s.Name] || s.State == "coupled" && s.RoundTrip > 0 && s.Details[0].Value == "0"
			}
		}
		return coupled["channel 0"] && coupled["channel 1"] && coupled["channel 2"]
	})

	checkRanges(t, host, seen)

	if runtime.GOOS != "windows" {
		check(t, host.Process.Signal(os.Interrupt))
		for _, s := range []*server{left, middle, right} {
			s.await(t, "The host has let go.")
		}
	}
	host.kill()
	host = b.serve(t)
	for i, s := range []*server{left, middle, right} {
		showing(s, float64(40*i-40))
	}
	askVisual(t, host, "order", `{"order": "exit"}`, new(any))
	for _, s := range []*server{left, middle, right} {
		s.await(t, "ordered an exit")
		check(t, s.Wait())
	}
	if stealth.get(t, "api/v1/channel", &seen); seen.Mode != "stealth" || seen.ModelCount != 0 {
		t.Errorf("the stealth viewer is %s, with %d models", seen.Mode, seen.ModelCount)
	}
}

// checkRanges fires channel 1's laser at the ground and at the second rocket.
func checkRanges(t *testing.T, host *server, seen channel.Summary) {
	const deg = geom.Degree
	eye, target := seen.Eye, seen.Models[1]
	way := geom.V(target.Position[0]-eye.Position[0], target.Position[1]-eye.Position[1], target.Position[2]-eye.Position[2])
	way = body.Horizon(body.Up(eye.Latitude*deg, eye.Longitude*deg)).Mul(geom.Euler(eye.Heading*deg, eye.Pitch*deg, eye.Roll*deg)).Unrotate(way)
	var ground struct{ Altitudes []float64 }
	var lased struct {
		Answers []struct{ Range float64 }
	}
	askVisual(t, host, "ground", fmt.Sprintf(`{"points": [{"latitude": %v, "longitude": %v}]}`, eye.Latitude, eye.Longitude), &ground)
	askVisual(t, host, "laser", fmt.Sprintf(`{"pixels": [{"channel": 1}, {"channel": 1, "azimuth": %v, "elevation": %v}]}`,
		math.Atan2(way.Y, way.X)/deg, math.Asin(-way.Unit().Z)/deg), &lased)

	// The pad is level, so the range to it follows from the eye's height and pitch.
	if got, want := lased.Answers[0], (eye.Altitude-ground.Altitudes[0])/math.Sin(-eye.Pitch*deg); math.Abs(got.Range-want) > 0.05 {
		t.Errorf("the ground is %g m away, not %g", want, got.Range)
	}
	// The rocket's skin is under a metre from its axis.
	if got := lased.Answers[1]; got.Range > way.Len() || got.Range < way.Len()-1 {
		t.Errorf("the rocket's axis is %g m away, and the laser found %+v", way.Len(), got)
	}
}
