package body

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Amended returns the system with BODY nodes laid over the bodies that they name. A value replaces
// the body's own, a SITE is added, and any other node replaces its namesake whole.
func (s *System) Amended(changes []*cfg.Node) (*System, error) {
	if len(changes) == 0 {
		return s, nil
	}
	n := s.Config.Clone()
	for _, change := range changes {
		if unknown := cfg.UnknownKeys(change, new(Body)); len(unknown) > 0 {
			return nil, cfg.Errorf(unknown[0].Pos, "%s", unknown[0].Msg)
		}
		b, err := s.Body(change.Get("name"))
		if err != nil {
			return nil, cfg.Errorf(change.At("name"), "%v", err)
		}
		old := n.Children("BODY")[slices.Index(s.Bodies, b)]
		old.Pos = change.Pos // so that a bad value is reported where it was typed
		for _, v := range change.Values {
			if v.Key != "name" {
				old.Values = append(slices.DeleteFunc(old.Values, func(o cfg.Value) bool { return strings.EqualFold(o.Key, v.Key) }), v)
			}
		}
		for _, c := range change.Nodes {
			if strings.EqualFold(c.Name, "SITE") {
				old.Nodes = slices.Insert(old.Nodes, 0, c) // first, to stand in for one of the same name
			} else {
				old.Nodes = append(old.Nodes, c)
			}
		}
	}
	return LoadSystem(n)
}
