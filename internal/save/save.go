// Package save keeps a world in a ConfigNode file, from which it goes on bit for bit.
//
//	GANTRY_SAVE { version, and the scenario's name, description and until }
//	WORLD       { the snapshot }
//	END         { digest }
//
// ConfigNode's reader takes any text, so END is what shows that a file is whole.
package save

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Version is the newest format that this build reads, and the one that it writes.
const Version = 1

const (
	headNode  = "GANTRY_SAVE"
	worldNode = "WORLD"
	endNode   = "END"
)

// Scenario is what a save keeps of the scenario that its world began as.
type Scenario struct {
	Name        string `cfg:"name"`
	Description string `cfg:"description,omitempty"`
	Until       string `cfg:"until,omitempty"`
}

// Save is a world at one tick.
type Save struct {
	Scenario Scenario
	World    *cfg.Node // a snapshot
	// Head is the file's first node, for positions in messages, and Edited is set if the file has
	// changed since Gantry wrote it. Only reading sets them.
	Head   *cfg.Node
	Edited bool
}

// Take saves a world. The result does not change as the world goes on.
func Take(w *sim.World, scenario Scenario) (*Save, error) {
	snapshot, err := w.Snapshot()
	if err != nil {
		return nil, err
	}
	return &Save{Scenario: scenario, World: snapshot}, nil
}

// Restore makes a new world from the save.
// Its plug-ins run as it carries them.
func (s *Save) Restore() (*sim.World, error) {
	return s.RestoreWith(&part.Library{Types: module.Types(), Open: sandbox.Opener()})
}

// RestoreWith is Restore with a library's modules and plug-ins.
func (s *Save) RestoreWith(lib *part.Library) (*sim.World, error) {
	return sim.RestoreWith(s.World, lib)
}

// Encode returns the text of the file.
func (s *Save) Encode() []byte {
	root := new(cfg.Node)
	head := root.AddNode(headNode)
	head.Add("version", strconv.Itoa(Version))
	_ = cfg.Marshal(head, &s.Scenario) // text cannot fail
	root.Nodes = append(root.Nodes, s.World.Clone())
	root.AddNode(endNode).Add("digest", Digest(s.World))
	eachText(root, quote)
	return root.Append(nil)
}

// Read reads a save from a file.
func Read(path string) (*Save, error) {
	root, warnings, err := cfg.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return FromTree(root, warnings)
}

// Decode reads a save from its text. name is for messages.
func Decode(name string, data []byte) (*Save, error) {
	root, warnings, err := cfg.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return FromTree(root, warnings)
}

// Is reports whether a parsed file is meant as a save, whole or not.
func Is(root *cfg.Node) bool {
	return child(root, headNode) != nil || child(root, worldNode) != nil && child(root, endNode) != nil
}

func child(root *cfg.Node, name string) *cfg.Node {
	if i := slices.IndexFunc(root.Nodes, func(n *cfg.Node) bool { return strings.EqualFold(n.Name, name) }); i >= 0 {
		return root.Nodes[i]
	}
	return nil
}

// FromTree takes over a parsed file, with the warnings that parsing it gave.
func FromTree(root *cfg.Node, warnings []cfg.Warning) (*Save, error) {
	if !Is(root) {
		return nil, cfg.Errorf(cfg.Pos{File: root.Pos.File}, "this is not a Gantry save")
	}
	eachText(root, unquote)
	s := &Save{Head: child(root, headNode), World: child(root, worldNode)}
	var head struct {
		Version int `cfg:"version,required" range:"1,"`
		Scenario
	}
	headErr := cfg.Unmarshal(s.Head, &head)
	if head.Version > Version { // before anything else, since a later format may be laid out otherwise
		return nil, cfg.Errorf(s.Head.At("version"), "this save has version %d, and this Gantry reads up to %d; get a newer Gantry", head.Version, Version)
	}
	if err := checkWhole(root, warnings); err != nil {
		return nil, err
	}
	s.Scenario, s.Edited = head.Scenario, !strings.EqualFold(child(root, endNode).Get("digest"), Digest(s.World))
	if headErr != nil {
		return nil, headErr
	}
	return s, nil
}

// checkWhole refuses what the reader went on past, since in a save that means lost state.
func checkWhole(root *cfg.Node, warnings []cfg.Warning) error {
	ended := child(root, endNode) != nil
	for _, w := range warnings {
		// Part files may have nodes with no name, and a save carries those. A line that starts with #
		// is meant as a comment.
		harmless := w.Rule == "unnamed-node" || w.Rule == "too-many-warnings" || w.Rule == "dropped-line" && strings.HasPrefix(w.Msg, `"#`)
		if !harmless && (ended || w.Rule == "surplus-brace") {
			return cfg.Errorf(w.Pos, "this save is damaged: %s", w.Msg)
		}
	}
	if !ended {
		return cfg.Errorf(cfg.Pos{File: root.Pos.File}, `this save is damaged: it has no END node, so it was cut short or has lost a "}"; use an earlier save`)
	}
	if len(root.Nodes) != 3 || child(root, headNode) == nil || child(root, worldNode) == nil {
		return cfg.Errorf(cfg.Pos{File: root.Pos.File}, "this save is damaged: it should have just the nodes %s, %s and %s", headNode, worldNode, endNode)
	}
	return nil
}
