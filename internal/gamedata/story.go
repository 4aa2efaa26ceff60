package gamedata

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Story is what the patches did to one part. Its lists are in the order in which the patches ran.
type Story struct {
	Name    string   `json:"name"`
	File    string   `json:"file"` // of its definition, or that of the part that it is a copy of
	Line    int      `json:"line"`
	Changes []Change `json:"changes"`
	Skipped []Skip   `json:"skipped"`

	cached bool // it comes from a ConfigCache
}

// Change is one line's effect on a part.
type Change struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Patch  string `json:"patch"`
	Action string `json:"action"` // set, add, remove, rename, copy or error
	Path   string `json:"path"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// Skip is a patch for a part that left it alone.
type Skip struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Patch  string `json:"patch"`
	Reason string `json:"reason"`
}

// Why runs the patches again and follows one part, by its name in either spelling. It may be one
// that a patch removed or renamed.
func (in *Install) Why(name string) (*Story, error) {
	var names []string
	o := in.options
	for _, n := range slices.Concat(in.Nodes, in.inputs) {
		if own := n.Get("name"); n.Name == "PART" && own != "" {
			if names = append(names, own); craftName(own) == craftName(name) && o.Watch.Name != name {
				o.Watch = patch.Watch{Type: "PART", Name: own}
			}
		}
	}
	o.Trace = true
	r := in.apply(o)
	all, named := slices.Concat(r.Nodes, r.Removed), func(n *cfg.Node) bool { return n.Name == "PART" && n.Get("name") == o.Watch.Name }
	i := slices.IndexFunc(all, func(n patch.Node) bool { return named(n.Node) })
	if i < 0 {
		i = slices.IndexFunc(all, func(n patch.Node) bool { return named(in.inputs[n.Origin].Node) })
	}
	if i < 0 || o.Watch.Name == "" {
		return nil, fmt.Errorf("no part %q%s", name, suggest.Hint(name, names))
	}
	from := in.inputs[all[i].Origin].Pos
	s := &Story{o.Watch.Name, from.File, from.Line, []Change{}, []Skip{}, in.inputs[all[i].Origin].File.Cached}
	for _, c := range all[i].History {
		s.Changes = append(s.Changes, Change{c.Pos.File, c.Pos.Line, c.Patch, c.Verb, c.Path, c.Old, c.New})
	}
	for _, m := range r.Misses {
		s.Skipped = append(s.Skipped, Skip{m.Node.Pos.File, m.Node.Pos.Line, m.Node.Name, m.Why})
	}
	return s, nil
}

// Write prints the story for people.
func (s *Story) Write(out io.Writer) error {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s, from %s:%d\n", s.Name, s.File, s.Line)
	if s.cached {
		b.WriteString("\nThe cache holds it already patched, and does not say by what. To see that, name the GameData folder.\n")
	} else if len(s.Changes) == 0 {
		b.WriteString("\nNo patch changes it.\n")
	}
	for i, c := range s.Changes {
		if i == 0 || c.Patch != s.Changes[i-1].Patch || c.File != s.Changes[i-1].File {
			fmt.Fprintf(&b, "\n%s\n", c.Patch)
		}
		fmt.Fprintf(&b, "  %s:%d: %s\n", c.File, c.Line, c.describe())
	}
	if len(s.Skipped) > 0 {
		b.WriteString("\nSkipped:\n")
	}
	for _, skip := range s.Skipped {
		fmt.Fprintf(&b, "  %s:%d: %s: %s\n", skip.File, skip.Line, skip.Patch, skip.Reason)
	}
	_, err := b.WriteTo(out)
	return err
}

func (c *Change) describe() string {
	switch {
	case c.Action == "copy":
		return "copied from " + c.Old
	case c.Action == "error":
		return "error: " + c.New
	case c.Action == "set" || c.Action == "rename":
		return fmt.Sprintf("%s: %s -> %s", c.Path, c.Old, c.New)
	case c.Path == "":
		return "removes the part"
	case c.Old+c.New == "":
		return c.Action + "s " + c.Path
	}
	return fmt.Sprintf("%ss %s = %s", c.Action, c.Path, c.Old+c.New)
}
