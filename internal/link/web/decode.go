package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// decodeControls reads a flat JSON object into commands, in the order written.
func decodeControls(data []byte) ([]sim.Command, error) {
	const example = `send a JSON object such as {"control.throttle": 1}`
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, jsonapi.Malformed("the controls hold NUL bytes, as UTF-16 does: send UTF-8")
	}
	if bytes.HasPrefix(data, []byte("'")) {
		return nil, jsonapi.Malformed(`the controls start with a single quote, which cmd.exe passes on: use "{\"name\": value}"`)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	if open, err := d.Token(); err != nil || open != json.Delim('{') {
		return nil, jsonapi.Malformed("the controls are not an object: %s", example)
	}
	notJSON := func(err error) error {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return jsonapi.Malformed("the controls are not JSON, near byte %d: %v; %s", d.InputOffset(), err, example)
	}
	var cmds []sim.Command
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return nil, notJSON(err)
		}
		token, err := d.Token()
		if err != nil {
			return nil, notJSON(err)
		}
		name, _ := key.(string) // the decoder allows no other key
		value := signal.Of(token)
		switch {
		case value.Kind == signal.None:
			return nil, jsonapi.Malformed("%q needs a number, true, false or text", name)
		case len(cmds) == maxControls:
			return nil, jsonapi.Errorf(http.StatusRequestEntityTooLarge, "more than %d controls at once", maxControls)
		case slices.ContainsFunc(cmds, func(c sim.Command) bool { return c.Name == name }):
			return nil, jsonapi.Malformed("%q is set twice", name)
		}
		cmds = append(cmds, sim.Command{Name: name, Value: value})
	}
	if _, err := d.Token(); err != nil {
		return nil, notJSON(err)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, jsonapi.Malformed("something follows the controls: send one object")
	}
	return cmds, nil
}

// decodeNames reads the names in a query such as "names=a,b". It returns nil if the query does not choose any.
func decodeNames(rawQuery string) ([]string, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, jsonapi.Malformed("cannot read the query: %v", err)
	}
	var names []string
	for _, joined := range query["names"] {
		for name := range strings.SplitSeq(joined, ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
	}
	switch {
	case len(names) > maxSignals:
		return nil, jsonapi.Errorf(http.StatusRequestEntityTooLarge, "more than %d names", maxSignals)
	case names == nil && query.Has("names"):
		return nil, jsonapi.Malformed("names is empty: list signals, as in names=flight.altitude,flight.mach")
	}
	return names, nil
}

// A request is a client's message on the socket.
type request struct {
	Type   string `json:"type"`
	ID     *int64 `json:"id"`
	Vessel string `json:"vessel"`

	Signals []string `json:"signals"`
	Rate    float64  `json:"rate"`
	Extras  []string `json:"extras"`

	Controls json.RawMessage `json:"controls"`
	commands []sim.Command
}

// decodeRequest reads and checks a message. Even on an error the result holds its ID, if that could be read.
func decodeRequest(data []byte) (request, error) {
	r := request{Rate: defaultFrameRate}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(&r); err != nil {
		if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
			return r, jsonapi.Malformed("%s cannot be a JSON %s", cmp.Or(wrong.Field, "a message"), wrong.Value)
		}
		return r, jsonapi.Malformed("cannot read the message: %v", err)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return r, jsonapi.Malformed("something follows the message: send one object")
	}
	r.Vessel = cmp.Or(r.Vessel, "active")
	var err error
	switch r.Type {
	case "controls":
		r.commands, err = decodeControls(r.Controls)
	case "subscribe":
		err = r.checkSubscription()
	default:
		err = jsonapi.Malformed(`type is "subscribe" or "controls", not %q`, r.Type)
	}
	return r, err
}

func (r *request) checkSubscription() error {
	if len(r.Signals) > maxSignals {
		return jsonapi.Errorf(http.StatusRequestEntityTooLarge, "more than %d signals", maxSignals)
	}
	if r.Rate < minFrameRate || r.Rate > maxFrameRate {
		return jsonapi.Malformed("rate is %v to %v frames a second, not %v", minFrameRate, maxFrameRate, r.Rate)
	}
	for _, name := range r.Extras {
		if !slices.Contains(extraNames(), name) {
			return jsonapi.Malformed("extras are %s, not %q", strings.Join(extraNames(), ", "), name)
		}
	}
	return nil
}
