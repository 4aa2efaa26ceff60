package sandbox

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox/folder"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// A snapshot carries each plug-in that it uses, so that it opens on any machine:
//
//	PLUGIN { name, abi, stopped
//		CODE { digest: SHA-256 in hex; data: deflated }
//		FILE { name, data } … }

// packing has no character that ConfigNode treats as syntax.
var packing = base64.RawURLEncoding

// Save implements part.Runner.
func (r *runner) Save(n *cfg.Node) {
	n.Add("name", r.plugin.Name)
	n.Add("abi", strconv.Itoa(ABI))
	if r.stopped != "" {
		n.Add("stopped", r.stopped)
	}
	n.Nodes = append(n.Nodes, r.plugin.program.packed())
	for _, name := range r.files.Names() {
		data, _ := r.files.Read(name) // it was just listed
		file := n.AddNode("FILE")
		file.Add("name", name)
		file.Add("data", packing.EncodeToString(data))
	}
}

func pack(code []byte, digest string) *cfg.Node {
	var b bytes.Buffer
	w, _ := flate.NewWriter(&b, flate.BestSpeed) // nothing here can fail
	_, _ = w.Write(code)
	_ = w.Close()
	n := &cfg.Node{Name: "CODE"}
	n.Add("digest", digest)
	n.Add("data", packing.EncodeToString(b.Bytes()))
	return n
}

func unpack(n *cfg.Node) (*program, error) {
	if p := recent.find(n.Get("digest")); p != nil {
		return p, nil
	}
	deflated, err := packing.DecodeString(n.Get("data"))
	var code []byte
	if err == nil {
		code, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(deflated)), maxCode))
	}
	if err != nil || digestOf(code) != n.Get("digest") {
		return nil, errors.New("its code is damaged or missing; put the plug-in in a --gamedata folder")
	}
	return programOf(code, false)
}

// Opener returns how to start the plug-ins of a snapshot. One that is among the installed runs with
// its present code and folder. Any other runs as the snapshot has it, and never writes to the disk.
func Opener(installed ...*Plugin) part.Opener {
	return func(rack *part.Rack, n *cfg.Node) (part.Types, error) {
		name := n.Get("name")
		if !validName().MatchString(name) || rack.Runners[name] != nil {
			return nil, cfg.Errorf(n.Pos, "the plug-in's name %.64q is not valid, or is there twice", name)
		}
		var p *Plugin
		var err error
		if i := slices.IndexFunc(installed, func(p *Plugin) bool { return p.Name == name }); i >= 0 {
			p = installed[i]
		} else if p, err = carried(n); err != nil {
			return nil, cfg.Errorf(n.Pos, "the plug-in %s: %v", name, err)
		}
		r := newRunner(p, rack)
		if n.Child("CODE").Get("digest") == p.Digest() { // new code gets a new chance
			r.stopped, r.announced, r.quiet = n.Get("stopped"), n.Has("stopped"), true
		}
		return p.Types(), nil
	}
}

func carried(n *cfg.Node) (p *Plugin, err error) {
	if version, err := strconv.Atoi(n.Get("abi")); err != nil || version > ABI {
		return nil, newerABI(n.Get("abi"))
	}
	p = &Plugin{Name: n.Get("name"), carried: new(folder.Files)}
	for _, file := range n.Children("FILE") {
		data, err := packing.DecodeString(file.Get("data"))
		if err == nil {
			err = p.carried.Write(file.Get("name"), data)
		}
		if err != nil {
			return nil, fmt.Errorf("its file %.64q: %w", file.Get("name"), err)
		}
	}
	p.program, err = unpack(n.Child("CODE"))
	return p, err
}

func newerABI(version string) error {
	return fmt.Errorf("it is for version %.20q of the plug-in ABI, and this Gantry runs up to %d; get a newer Gantry", version, ABI)
}
