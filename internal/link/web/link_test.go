package web

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a link that serves a rocket on its pad, and a client of it.
type rig struct {
	*Link
	t      *testing.T
	base   string
	client *http.Client
}

// start serves on loopback. With a token it behaves as it would on a network.
func start(t *testing.T, token string) *rig {
	t.Helper()
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	l, err := Listen(Options{Addr: "127.0.0.1:0", Editor: editor.New(catalog)})
	if err != nil {
		t.Fatal(err)
	}
	l.door.Token = token
	hosttest.Start(t, "pad", l)
	client := &http.Client{
		Transport:     &http.Transport{ExpectContinueTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	t.Cleanup(client.CloseIdleConnections)
	return &rig{l, t, "http://" + l.door.Addr.String(), client}
}

type result struct {
	status int
	header http.Header
	body   string
}

// do makes a request. headers are names and values in turn.
func (r *rig) do(method, path, body string, headers ...string) result {
	r.t.Helper()
	req, err := http.NewRequestWithContext(r.t.Context(), method, r.base+path, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := r.client.Do(req)
	if err != nil {
		r.t.Fatal(err)
	}
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return result{resp.StatusCode, resp.Header, string(data)}
}

func get[T any](r *rig, path string) (v T) {
	r.t.Helper()
	res := r.do("GET", path, "")
	if err := json.Unmarshal([]byte(res.body), &v); err != nil || res.status != http.StatusOK {
		r.t.Fatalf("GET %s: %d %s: %v", path, res.status, res.body, err)
	}
	return v
}

const active = "/api/v1/vessels/active"

func (r *rig) signal(name string) any {
	r.t.Helper()
	return get[map[string]any](r, active+"/signals?names="+name)[name]
}

func (r *rig) set(controls string) {
	r.t.Helper()
	if res := r.do("POST", active+"/controls", controls); res.status != http.StatusOK {
		r.t.Fatalf("%s: %d %s", controls, res.status, res.body)
	}
}

func TestListenErrorsNameTheSetting(t *testing.T) {
	for _, addr := range []string{start(t, "").door.Addr.String(), "8370", "127.0.0.1:99999"} {
		if _, err := Listen(Options{Addr: addr}); err == nil || !strings.Contains(err.Error(), "http.listen") {
			t.Errorf("%s: got %v", addr, err)
		}
	}
}

func TestBindAddress(t *testing.T) {
	for _, tc := range []struct {
		Options
		want string
	}{
		{Options{}, "127.0.0.1:8370"},
		{Options{LAN: true}, ":8370"},
		{Options{Addr: "localhost:80", LAN: true}, ":80"},
		{Options{Addr: "[::1]:80"}, "[::1]:80"},
		{Options{Addr: "192.0.2.1:80", LAN: true}, "192.0.2.1:80"},
	} {
		if got, err := bindAddress(tc.Options); got != tc.want || err != nil {
			t.Errorf("%+v: got %q, %v", tc, got, err)
		}
	}
}

func TestURLs(t *testing.T) {
	r := start(t, "")
	if urls := r.URLs(); len(urls) != 1 || urls[0] != r.base+"/" {
		t.Errorf("on loopback: %q", urls)
	}

	l, err := Listen(Options{Addr: "127.0.0.1:0", LAN: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = l.Close() }()
	urls, tail := l.URLs(), ":"+strconv.Itoa(l.door.Addr.Port)+"/?token="+l.door.Token
	if len(l.door.Token) < 26 || urls[0] != "http://127.0.0.1"+tail || len(urls) != 1+len(door.LANAddresses()) {
		t.Errorf("on the LAN: %q", urls)
	}
	for _, u := range urls {
		if !strings.HasSuffix(u, tail) {
			t.Errorf("%s does not end in %s", u, tail)
		}
	}
}

func TestConnectionLimit(t *testing.T) {
	r := start(t, "")
	var last net.Conn
	for range maxConnections + 1 {
		conn, err := net.Dial("tcp", r.door.Addr.String())
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close() }()
		last = conn
	}
	if _, err := last.Read(make([]byte, 1)); err == nil || r.Status().Errors["overLimit"] != 1 {
		t.Errorf("read: %v; errors: %v", err, r.Status().Errors)
	}
}
