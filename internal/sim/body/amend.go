package body

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// Amended returns the system with BODY nodes laid over the bodies that they name. A value replaces
// the body's own, a SITE is added, a LOOK or a TERRAIN with no kind is laid over the body's own, and
// any other node replaces its namesake whole.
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
			switch strings.ToUpper(c.Name) {
			case "SITE":
				old.Nodes = slices.Insert(old.Nodes, 0, c) // first, to stand in for one of the same name
			case "TERRAIN", "LOOK":
				overlay(old, c)
			default:
				old.Nodes = append(old.Nodes, c)
			}
		}
	}
	return LoadSystem(n)
}

// overlay puts a node in a body in place of its namesake. Unless it gives a kind, it inherits the keys
// and nodes that it lacks.
func overlay(body, change *cfg.Node) {
	merged := change.Clone()
	gives := func(key string) bool {
		return slices.ContainsFunc(change.Values, func(v cfg.Value) bool { return strings.EqualFold(v.Key, key) })
	}
	if i := slices.IndexFunc(body.Nodes, func(n *cfg.Node) bool { return strings.EqualFold(n.Name, change.Name) }); i >= 0 {
		if old := body.Nodes[i]; !gives("kind") {
			merged.Values = append(slices.DeleteFunc(old.Values, func(v cfg.Value) bool { return gives(v.Key) }), merged.Values...)
			if len(merged.Nodes) == 0 {
				merged.Nodes = old.Nodes
			}
		}
		body.Nodes = slices.Delete(body.Nodes, i, i+1)
	}
	merged.Name = strings.ToUpper(merged.Name)
	body.Nodes = append(body.Nodes, merged)
}
