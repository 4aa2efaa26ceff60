package web

import (
	"net/http"
	"strings"
	"testing"
)

func TestOtherOriginsAreRefused(t *testing.T) {
	r := start(t, "")
	upgrade := []string{
		"Connection", "Upgrade", "Upgrade", "websocket",
		"Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==",
	}
	for _, headers := range [][]string{
		{"Origin", "http://other.example"},
		{"Origin", "http://127.0.0.1:1"},
		{"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"},
		{"Host", "rebound.example", "Origin", "http://rebound.example", "Sec-Fetch-Site", "same-origin"},
		{"Host", "localhost.example"},
		{"Host", "127.0.0.1.example"},
	} {
		for _, res := range []result{
			r.do("GET", "/", "", headers...),
			r.do("GET", active+"/signals", "", headers...),
			r.do("GET", "/metrics", "", headers...),
			r.do("POST", active+"/controls", `{"control.lights":true}`, headers...),
			r.do("GET", "/api/v1/frames", "", append(headers, upgrade...)...),
		} {
			if res.status != http.StatusForbidden || res.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%q: got %d %.80s", headers, res.status, res.body)
			}
		}
	}
	if r.signal("control.lights") != false || r.Status().Errors["forbidden"] != 40 {
		t.Errorf("lights %v; errors %v", r.signal("control.lights"), r.Status().Errors)
	}
}

func TestOwnOriginIsServed(t *testing.T) {
	r := start(t, "")
	for _, headers := range [][]string{
		{"Origin", r.base, "Sec-Fetch-Site", "same-origin"},
		{"Sec-Fetch-Site", "none"},
		{"Host", "LocalHost:9000", "Origin", "http://localhost:9000"}, // through a tunnel
		{"Host", "[::1]:8370"},
	} {
		if res := r.do("POST", active+"/controls", `{"control.lights":true}`, headers...); res.status != http.StatusOK {
			t.Errorf("%q: got %d %s", headers, res.status, res.body)
		}
	}
	link := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}
	if page, api := r.do("GET", "/", "", link...), r.do("GET", active+"/signals", "", link...); page.status != 200 || api.status != 403 {
		t.Errorf("following a link: the page gave %d, the API %d", page.status, api.status)
	}
}

func TestToken(t *testing.T) {
	r := start(t, "SESAME")
	res := r.do("GET", "/?token=SESAME&a=b", "")
	cookie, err := http.ParseSetCookie(res.header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || res.status != http.StatusSeeOther || res.header.Get("Location") != "/?a=b" {
		t.Fatalf("signing in: %d %v: %v", res.status, res.header, err)
	}
	for _, tc := range []struct {
		path    string
		headers []string
		want    int
	}{
		{"/", nil, 401},
		{"/?token=WRONG", nil, 401},
		{"/metrics", nil, 401},
		{"/api/v1/frames", nil, 401},
		{"/api/v1/vessels", []string{"Authorization", "Bearer WRONG"}, 401},
		{"/api/v1/vessels", []string{"Cookie", cookie.Name + "=OLD"}, 401},
		{"/healthz", nil, 200},
		{"/", []string{"Cookie", cookie.Name + "=SESAME", "Host", "desk.local:8370"}, 200},
		{"/?token=SESAME", []string{"Cookie", cookie.Name + "=OLD"}, 303},
		{"/api/v1/vessels?token=SESAME", nil, 200},
		{"/api/v1/vessels", []string{"Authorization", "bearer SESAME"}, 200},
		{"/api/v1/vessels", []string{"Cookie", cookie.Name + "=SESAME", "Origin", "http://other.example"}, 403},
	} {
		if res := r.do("GET", tc.path, "", tc.headers...); res.status != tc.want || tc.want >= 400 && strings.Contains(res.body, "SESAME") {
			t.Errorf("%s %q: got %d %.80s; want %d", tc.path, tc.headers, res.status, res.body, tc.want)
		}
	}
}
