package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func TestDecodeControls(t *testing.T) {
	got, err := decodeControls([]byte("\xef\xbb\xbf {\"z\": -2.5e1,\r\n\"a\": true, \"m\": \"pro\\u0067rade\"}\r\n"))
	want := []sim.Command{
		{Name: "z", Value: signal.Num(-25)},
		{Name: "a", Value: signal.Flag(true)},
		{Name: "m", Value: signal.Str("prograde")},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v; (-want +got):\n%s", err, diff)
	}
}

var badControls = map[string]string{
	``:                        "not an object",
	`[1]`:                     "not an object",
	`control.throttle=1`:      "not an object",
	`'{a:1}'`:                 "cmd.exe",
	"\xff\xfe{\x00}\x00":      "UTF-16",
	`{a: 1}`:                  "not JSON",
	`{"a": 1`:                 "not JSON",
	`{"a": 1,}`:               "not JSON",
	`{"a": NaN}`:              "not JSON",
	`{"a": 1e999}`:            "1e999",
	`{"a": null}`:             `"a" needs a number`,
	`{"a": {"b": 1}}`:         `"a" needs a number`,
	`{"a": [[[[[[[[[[[[[[[[[`: `"a" needs a number`,
	`{"a": 1, "a": 2}`:        "twice",
	`{"a": 1} {"b": 2}`:       "something follows",
}

func TestDecodeControlsNamesTheCause(t *testing.T) {
	for body, want := range badControls {
		_, err := decodeControls([]byte(body))
		if err == nil || !strings.Contains(err.Error(), want) || statusOf(err) != http.StatusBadRequest {
			t.Errorf("%q: got %v; want a 400 with %q", body, err, want)
		}
	}
}

func TestDecodeControlsLimit(t *testing.T) {
	controls := map[string]int{}
	for i := range maxControls {
		controls[fmt.Sprint(i)] = i
	}
	if cmds, err := decodeControls(encode(controls)); err != nil || len(cmds) != maxControls {
		t.Errorf("at the limit: %d commands, %v", len(cmds), err)
	}
	controls["more"] = 1
	if _, err := decodeControls(encode(controls)); statusOf(err) != http.StatusRequestEntityTooLarge {
		t.Errorf("past the limit: %v", err)
	}
}

func TestDecodeControlsKeepsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want []sim.Command
		var fields []string
		for _, name := range rapid.SliceOfNDistinct(rapid.String(), 0, 20, rapid.ID).Draw(t, "names") {
			value := signal.Num(rapid.Float64Range(-1e300, 1e300).Draw(t, "value"))
			want = append(want, sim.Command{Name: name, Value: value})
			fields = append(fields, fmt.Sprintf("%s:%v", encode(name), value))
		}
		got, err := decodeControls([]byte("{" + strings.Join(fields, ",") + "}"))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("error %v; (-want +got):\n%s", err, diff)
		}
	})
}

func TestDecodeNames(t *testing.T) {
	for query, want := range map[string][]string{
		"":                       nil,
		"token=x":                nil,
		"names=a,+b,&names=c%2C": {"a", "b", "c"},
	} {
		if got, err := decodeNames(query); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", query, got, err, want)
		}
	}
	for _, query := range []string{"names=", "names=%zz", "names=" + strings.Repeat("a,", maxSignals+1)} {
		if _, err := decodeNames(query); err == nil {
			t.Errorf("%.20q was accepted", query)
		}
	}
}

var badRequests = map[string]string{
	`hello`:                                  "cannot read",
	`[]`:                                     "a message cannot be a JSON array",
	`{}`:                                     `type is "subscribe" or "controls"`,
	`{"type":"subscribe"} 1`:                 "something follows",
	`{"type":"subscribe","signal":["a"]}`:    `unknown field "signal"`,
	`{"type":"subscribe","signals":"a"}`:     "signals cannot be a JSON string",
	`{"type":"subscribe","rate":0}`:          "rate is 0.1 to 100",
	`{"type":"subscribe","rate":101}`:        "rate is 0.1 to 100",
	`{"type":"subscribe","extras":["moon"]}`: "markers, vessels, stages, map, log",
	`{"type":"controls"}`:                    "not an object",
}

func TestDecodeRequestNamesTheCause(t *testing.T) {
	for message, want := range badRequests {
		if _, err := decodeRequest([]byte(message)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", message, err, want)
		}
	}
}

// FuzzDecodeControls checks what is accepted against encoding/json's own reading.
func FuzzDecodeControls(f *testing.F) {
	f.Add([]byte(`{"a":1,"b":true,"c":"d"}`))
	for body := range badControls {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		cmds, err := decodeControls(data)
		if err != nil {
			return
		}
		var want map[string]any
		if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), &want); err != nil {
			t.Fatalf("accepted what is not JSON: %v", err)
		}
		got := map[string]any{}
		for _, c := range cmds {
			got[c.Name] = c.Value.Any()
		}
		if len(cmds) != len(want) || !cmp.Equal(got, want) {
			t.Fatalf("got %v; want %v", cmds, want)
		}
	})
}

func FuzzDecodeRequest(f *testing.F) {
	f.Add([]byte(`{"type":"subscribe","vessel":"a","signals":["time"],"rate":5,"extras":["map"]}`))
	f.Add([]byte(`{"type":"controls","id":1,"controls":{"a":1}}`))
	for message := range badRequests {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeRequest(data)
		if err != nil {
			return
		}
		subscription := r.Type == "subscribe" && r.Rate >= minFrameRate && r.Rate <= maxFrameRate && len(r.Signals) <= maxSignals
		controls := r.Type == "controls" && len(r.commands) <= maxControls
		if !json.Valid(data) || r.Vessel == "" || subscription == controls {
			t.Fatalf("accepted %+v", r)
		}
	})
}

func FuzzDecodeNames(f *testing.F) {
	f.Add("names=a,+b&names=c%2C&token=d")
	f.Fuzz(func(t *testing.T, query string) {
		names, _ := decodeNames(query)
		for _, name := range names {
			if name == "" || strings.Contains(name, ",") || len(names) > maxSignals {
				t.Fatalf("accepted %q", names)
			}
		}
	})
}
