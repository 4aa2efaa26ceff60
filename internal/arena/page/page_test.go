package page

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	units   = "/universes/1/units"
	regions = "/universes/1/regions"
)

func change(xml string, replaces any) string {
	data, _ := json.Marshal(map[string]any{"xml": xml, "replaces": replaces})
	return string(data)
}

func TestAPageSeesShipsAndCostsNothingOnceClosed(t *testing.T) {
	g := start(t, mapWith(`<Planet Name="Rock"><Orbit Distance="300" Period="900"/></Planet>`), Options{Join: []string{"here:1"}}, false)
	if len(g.company) > 0 {
		t.Fatal("the universe was woken with no page open")
	}
	b := g.open(`{"universe": 1}`)
	b.until(`"Orbits":[{"Distance":300,"Angle":0,"Period":900}]`)
	if !<-g.company {
		t.Error("a page is no company")
	}
	if _ = b.CloseNow(); <-g.company {
		t.Error("a closed page is company")
	}

	g.launch()
	b = g.open(`{"universe": 1, "galaxy": 1, "follow": "ada:"}`)
	r := wire.Read(b.ship())
	if id, at, kind, team, hull := r.U32(), r.Vec(), r.U8(), r.U8(), r.U8(); id != 1 || math.Abs(float64(at.X)-1000) > 1 || kind != 1 || team != 0 || hull != 255 {
		t.Errorf("got ship %d at %v, kind %d, team %d, hull %d", id, at, kind, team, hull)
	}
	for _, words := range []string{`"join":["here:1"]`, `"name":"ada:One"`, `"name":"ada","team":0,"online":1`, `"name":"Red","team":0,"online":1`} {
		b.until(words)
	}
	g.expect("/universes/1/scores", "", 200, `"name":"ada"`)
	g.expect("/universes/2/scores", "", 404, "no such universe")
	g.expect("/universes/x/scores", "", 404, "not a universe's number")
}

func TestASlowPageLosesFramesAndHoldsUpNoOther(t *testing.T) {
	g := start(t, mapWith(""), Options{}, false)
	g.launch()
	slow, quick := g.open(`{"universe": 1}`), g.open(`{"universe": 1}`)
	for range 2 * window {
		quick.ship()
	}
	slow.say(`{"universe": 1, "follow": "mark"}`)
	if frames := slow.until(`"follow":"mark"`); frames > window {
		t.Errorf("a page that confirmed nothing was sent %d frames", frames)
	}
	slow.say("")
	slow.ship()
}

func TestSpectatorsSeeShipsLateAndAdminsAtOnce(t *testing.T) {
	const delay = 400 * time.Millisecond
	g := start(t, mapWith(""), Options{Audience: Audience{Delay: delay}}, false)
	late := g.open(`{"universe": 1}`)
	late.until(`"pieces"`)
	launched := time.Now()
	g.launch()
	if late.ship(); time.Since(launched) < delay {
		t.Errorf("a ship was shown after %v", time.Since(launched))
	}

	g = start(t, mapWith(""), Options{Audience: Audience{Delay: MaxDelay}}, false)
	g.launch()
	g.expect("/sign-in", passwordOf("boss"), 200, "boss")
	g.open(`{"universe": 1}`).ship()
}

func TestAMapForAdminsOnly(t *testing.T) {
	g := start(t, mapWith(""), Options{Audience: Audience{AdminsOnly: true}}, false)
	g.launch()
	stranger := g.open(`{"universe": 1}`)
	frames := stranger.until(`"name":"ada"`)
	g.expect("/universes/1/map", "", 401, "sign in")
	g.expect("/sign-in", passwordOf("boss"), 200, "boss")
	g.open(`{"universe": 1}`).ship()
	stranger.say(`{"universe": 1, "follow": "ada:"}`)
	if frames += stranger.until(`"follow":"ada:"`); frames > 0 || strings.Contains(stranger.heard, "pieces") || strings.Contains(stranger.heard, "ada:One") {
		t.Errorf("a stranger got %d frames, and %s", frames, stranger.heard)
	}
}

func TestOnlyAnAdminEdits(t *testing.T) {
	g := start(t, mapWith(""), Options{}, false)
	refused := func(status int) {
		t.Helper()
		g.expect(units, change(`<Sun Name="Mine"/>`, nil), status, "")
		g.expect(regions, change("", 0), status, "")
		g.expect("/universes/1/scores/reset", "{}", status, "")
		g.expect("/universes/1/map", "", status, "")
	}
	g.expect("/sign-in", passwordOf("ada"), 403, "ada is not an admin")
	g.expect("/sign-in", `{"name": "boss", "password": "a wrong guess"}`, 403, "wrong name or password")
	refused(401)

	g.expect("/sign-in", passwordOf("boss"), 200, "")
	address, _ := url.Parse(g.url)
	cookies := g.browser.Jar.Cookies(address)
	g.expect("/sign-out", "{}", 204, "")
	g.browser.Jar.SetCookies(address, cookies)
	refused(401)

	g.expect("/sign-in", passwordOf("boss"), 200, "")
	boss, err := g.accounts.Named("boss")
	must(t, err)
	ada, err := g.accounts.Named("ada")
	must(t, err)
	must(t, g.accounts.SetRole(ada.ID, wire.AdminRole))
	must(t, g.accounts.SetRole(boss.ID, wire.PlayerRole))
	refused(403)
	g.open(`{"universe": 1}`).until(`"admin":""`)
}

func TestANewPasswordEndsASignIn(t *testing.T) {
	g := start(t, mapWith(""), Options{}, false)
	g.expect("/sign-in", passwordOf("boss"), 200, "")
	g.expect("/universes/1/map", "", 200, "")
	boss, err := g.accounts.Named("boss")
	must(t, err)
	must(t, g.accounts.SetPassword(t.Context(), boss.ID, "no pupil saw this one"))
	g.expect("/universes/1/map", "", 401, "sign in")
}

// wary is a proxy that has had too many guesses from the distant address.
type wary struct{ Proxy }

func (p wary) Authenticate(ctx context.Context, from netip.Addr, name, password string) (wire.Account, func() bool, error) {
	if from == netip.MustParseAddr("192.0.2.1") {
		return wire.Account{}, nil, &wire.Refusal{Reason: wire.TryLater}
	}
	return p.Proxy.Authenticate(ctx, from, name, password)
}

func TestGuessesCountAgainstTheVisitorsAddress(t *testing.T) {
	g := start(t, mapWith(""), Options{}, true)
	g.withTLS(wary{g.proxy})
	g.expect("/sign-in", passwordOf("boss"), http.StatusTooManyRequests, "try again later")
}

// withTLS serves again with a certificate, and turns to HTTPS.
func (g *rig) withTLS(p Proxy) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	g.Close()
	g.serve(Options{Proxy: p, TLS: lender.TLS}, true)
	g.url = strings.Replace(g.url, "http", "https", 1)
	g.browser.Transport.(*http.Transport).TLSClientConfig = lender.Client().Transport.(*http.Transport).TLSClientConfig
}

func TestPasswordsAndCookiesNeedTLSFromAfar(t *testing.T) {
	g := start(t, mapWith(""), Options{}, true)
	g.withTLS(g.proxy)
	g.expect("/sign-in", passwordOf("boss"), 200, "boss")
	g.open(`{"universe": 1}`).until(`"admin":"boss"`)
	secure, _ := url.Parse(g.url)
	cookies := g.browser.Jar.Cookies(secure)

	g.url = strings.Replace(g.url, "https", "http", 1) // the same port
	g.expect("/sign-in", passwordOf("boss"), 403, "in the clear")
	g.browser.Jar.SetCookies(secure, cookies) // as if they were not marked Secure
	g.expect("/universes/1/map", "", 401, "sign in")
	g.open(`{"universe": 1}`).until(`"private":false,"https":true`)
}

func TestEdits(t *testing.T) {
	g := start(t, mapWith(`<Sun Name="Sol"/><Moon Name="Luna"/>`), Options{}, false)
	g.expect("/sign-in", passwordOf("boss"), 200, "")
	_, before := g.do("/universes/1/map", "")
	const box = `Left="0" Top="0" Right="5" Bottom="5"/>`
	for _, tc := range []struct {
		path, body string
		status     int
		words      string
	}{
		{units, change(`<Sun Name="sol"/>`, nil), 409, "already used"},
		{units, change(`<Moon Name="Sol"/>`, "Luna"), 409, "already used"},
		{units, change(`<Moon Name="New"/>`, "Gone"), 404, "no such unit"},
		{units, change(`<Sun Name="Sol" Radius="NaN"/>`, "Sol"), 422, "Radius"},
		{units, change(`<Wormhole Name="Hole" Galaxy="7"/>`, "Sol"), 422, "no galaxy 7"},
		{units, change(strings.Repeat("x", 100000), nil), 422, "8192 characters"},
		{units, `{"galaxy": 9, "xml": "<Sun Name=\"Far\"/>"}`, 404, "no such galaxy"},
		{units, "{}", 422, "give the xml"},
		{units, `{"replaces": 3}`, 400, "cannot be a JSON number"},
		{regions, change(`<Region ID="0" `+box, nil), 409, "already used"},
		{regions, change(`<Region Team="5" `+box, 0), 422, "no team 5"},
		{regions, change(`<Sun Name="Sol"/>`, 0), 422, "a region's element"},
		{regions, change("", 9), 422, "no region 9"},
	} {
		g.expect(tc.path, tc.body, tc.status, tc.words)
	}
	if _, after := g.do("/universes/1/map", ""); after != before {
		t.Fatalf("refused edits changed the map to %s", after)
	}

	b := g.open(`{"universe": 1}`)
	b.until(`"Luna"`)
	g.expect(units, change(`<Planet Name="Terra" Radius="70"/>`, "Luna"), 200, `"Kind":"Planet"`)
	g.expect(units, change("", "Sol"), 200, "null")
	g.expect(regions, change(`<Region `+box, nil), 200, `"ID":1`)
	g.expect(regions, change(`<Region ID="7" Name="Last" `+box, 0), 200, `"ID":7`)
	b.until(`"Last"`)
	_, file := g.do("/universes/1/map", "")
	m, err := chart.Parse("download", []byte(file))
	must(t, err)
	if x := m.Galaxies[0]; len(x.Units) != 1 || x.Units[0].Name != "Terra" || len(x.Regions) != 2 || x.Regions[0].ID+x.Regions[1].ID != 8 {
		t.Errorf("got %s", file)
	}
}

func TestAMapOfManyPiecesDownloadsWhole(t *testing.T) {
	var rocks strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&rocks, `<Meteoroid Name="Rock %d" PositionX="%d"/>`, i, i)
	}
	g := start(t, mapWith(rocks.String()), Options{}, false)
	g.expect("/sign-in", passwordOf("boss"), 200, "")
	m, err := chart.Parse("test.xml", []byte(mapWith(rocks.String())))
	must(t, err)
	if _, file := g.do("/universes/1/map", ""); file != m.XML() || len(file) < 3*wire.MaxMapPiece {
		t.Errorf("got %d bytes; want the map's %d", len(file), len(m.XML()))
	}
}

func TestParseAudience(t *testing.T) {
	for text, want := range map[string]Audience{"Live": {}, "0": {}, "ADMINS": {AdminsOnly: true}, "2.5s": {Delay: 2500 * time.Millisecond}} {
		if got, err := ParseAudience(" " + text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "10", "-1s", "2m", "all"} {
		if _, err := ParseAudience(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
