package gamedata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Gantry's own formats forgive letter case, and refuse what the game's would pass over in silence.

func foldedValue(n *cfg.Node, key string) string {
	for _, v := range n.Values {
		if strings.EqualFold(v.Key, key) {
			return v.Text
		}
	}
	return ""
}

func foldedChildren(n *cfg.Node, name string) (found []*cfg.Node) {
	for _, c := range n.Nodes {
		if strings.EqualFold(c.Name, name) {
			found = append(found, c)
		}
	}
	return found
}

// strict loads one of Gantry's own nodes.
func strict(n *cfg.Node, v any) error {
	if err := checkKeys(n, v); err != nil {
		return err
	}
	return cfg.Unmarshal(n, v)
}

// checkKeys refuses a key that v does not know, and a second use of one that is not a list.
func checkKeys(n *cfg.Node, v any, lists ...string) error {
	if unknown := cfg.UnknownKeys(n, v); len(unknown) > 0 {
		return cfg.Errorf(unknown[0].Pos, "%s", unknown[0].Msg)
	}
	lines := map[string]int{}
	for _, value := range n.Values {
		key := strings.ToLower(value.Key)
		if line, seen := lines[key]; seen && !slices.Contains(lists, key) {
			return cfg.Errorf(cfg.Pos{File: n.Pos.File, Line: value.Line}, "%s is already given at line %d; remove one", value.Key, line)
		}
		lines[key] = value.Line
	}
	return nil
}

// checkOne is checkKeys on a child that may appear once.
func checkOne(n *cfg.Node, name string, v any, lists ...string) error {
	switch found := foldedChildren(n, name); len(found) {
	case 0:
		return nil
	case 1:
		return checkKeys(found[0], v, lists...)
	default:
		return cfg.Errorf(found[1].Pos, "%s is already given at line %d; remove one", name, found[0].Pos.Line)
	}
}

// strictSystem checks a SYSTEM's keys, and returns it with its BODY nodes spelt as the core wants them
// and their height maps read in.
func strictSystem(n *cfg.Node) (*cfg.Node, error) {
	var form struct {
		Name   string      `cfg:"name"`
		Home   string      `cfg:"home"`
		Bodies []*cfg.Node `cfg:"BODY"`
	}
	if err := checkKeys(n, &form); err != nil {
		return nil, err
	}
	n = n.Clone()
	for _, b := range n.Nodes {
		b.Name = "BODY"
		err := cmp.Or(checkKeys(b, new(body.Body)), checkOne(b, "ORBIT", new(orbit.Elements)), checkOne(b, "ATMOSPHERE", new(body.Atmosphere), "level"))
		for _, site := range foldedChildren(b, "SITE") {
			err = cmp.Or(err, checkKeys(site, new(body.Site)))
		}
		if err = cmp.Or(err, embedHeightMaps(b)); err != nil {
			return nil, err
		}
	}
	return n, nil
}
