package lint

import (
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
)

// place is what is known of the node that is being walked.
type place struct {
	role     string // its key in fields.txt, with MODULE for any module; "" if it is none of the game's
	fields   *scope // nil if they are not known
	inPart   bool
	inPatch  bool
	edits    bool // it changes a node that exists, so it need not be complete
	optional bool // it depends on another mod, or is an extra
	texts    bool // it is in a Localization node
}

func (c *checker) file(f *gamedata.File) {
	c.strayValues(f.Root)
	bare := f.Root.Has("name") // the oldest form of part file
	for _, n := range f.Root.Nodes {
		l := readLabel(n.Name)
		p := place{inPart: l.name == "PART", inPatch: l.verb != 0, edits: l.verb != 0, texts: l.name == "Localization"}
		p.optional = l.needs || f.Spare || p.inPatch && strings.Contains(strings.ToUpper(n.Name), ":AFTER[")
		switch {
		case gamedata.IsDragCube(n):
			continue
		case l.name == "PART" || l.name == "RESOURCE_DEFINITION":
			p.role, p.fields = l.name, c.scopes[l.name]
		case (l.name == "MODULE" || l.name == "RESOURCE") && !bare:
			c.add(n.Pos, errorIf(len(f.Root.Nodes) > 1), ruleMisplaced, `this %s is outside every PART; look for a "}" too many above it`, l.name)
		case l.name != "Part" || p.inPatch || n.Has("module") || n.Has("mass"): // plug-ins have their own Part nodes
			c.spelling(n.Pos, c.types, l.name, "node", nil)
		}
		c.header(n, l, p)
		c.node(n, p)
	}
}

func (c *checker) node(n *cfg.Node, p place) {
	for _, v := range n.Values {
		c.value(n, v, p)
	}
	if !p.edits {
		c.complete(n, p)
	}
	for _, child := range n.Nodes {
		l := readLabel(child.Name)
		if !p.inPatch && p.inPart && (l.verb != 0 || l.filter != "") {
			c.add(child.Pos, errorIf(p.role == "PART"), patch.RuleIgnored, "%.60s is not in a patch, so it is only a node with that name", child.Name)
			continue
		}
		inner := c.enter(child, l, p)
		c.header(child, l, inner)
		if !l.removes() && !l.elsewhere() {
			c.curve(child, l, p)
			c.node(child, inner)
		}
	}
}

// enter checks a node's name, and says what is known of its inside.
func (c *checker) enter(n *cfg.Node, l label, outer place) place {
	p := outer
	p.role, p.fields, p.edits, p.optional = "", nil, l.verb != 0, outer.optional || l.needs
	if l.elsewhere() {
		return p
	}
	if outer.fields != nil {
		c.spelling(n.Pos, outer.fields, l.name, "node", nil)
	}
	switch {
	case l.name == "PART" && outer.role == "PART", l.name == "MODULE" && outer.role == "MODULE" && outer.fields != nil:
		c.add(n.Pos, Error, ruleMisplaced, `this %s is inside another, so it is not loaded; look for a missing "}" above it`, l.name)
	case l.name == "MODULE" && outer.role == "PART":
		name := l.filter
		if l.verb == 0 || n.Has("name") && name == "" {
			name = n.Get("name")
			c.spelling(n.At("name"), c.modules, name, "module", nil)
		} else {
			c.spelling(n.Pos, c.modules, name, "module", nil)
		}
		if p.role, name = "MODULE", strings.TrimSuffix(name, "*"); c.modules.has(name) && !n.Has("@name") && !n.Has("%name") {
			p.fields = c.scopes[name]
		}
	case outer.role == "PART" && (l.name == "RESOURCE" || l.name == "MODEL" || l.name == "NODE"):
		p.role, p.fields = l.name, c.scopes[l.name]
	case outer.role == "MODULE" && outer.fields != nil && c.scopes["MODULE/"+l.name] != nil:
		p.role, p.fields = "MODULE/"+l.name, c.scopes["MODULE/"+l.name]
	}
	return p
}

// spelling reports a name that is nearly a known one. The node that has it may be nil.
func (c *checker) spelling(pos cfg.Pos, known *scope, name, what string, n *cfg.Node) {
	if known.has(name) || wild(name) {
		return
	}
	if n != nil && len(n.Values) > maxSearched {
		n = nil
	}
	meant := known.nearest(name)
	switch {
	case meant == "":
	case strings.EqualFold(name, meant):
		c.add(pos, errorIf(!n.Has(meant)), ruleCase, "the game does not know the %s %q; write %q", what, name, meant)
	case !n.Has(meant):
		c.add(pos, Warning, ruleMisspelt, "unknown %s %q (did you mean %q?)", what, name, meant)
	}
}

// complete checks a node that is all there, as one that a patch edits is not.
func (c *checker) complete(n *cfg.Node, p place) {
	switch p.role {
	case "PART", "MODULE", "RESOURCE", "RESOURCE_DEFINITION", "MODULE/PROPELLANT":
		if !hasKey(n, "name") {
			c.add(n.Pos, errorIf(len(n.Values) > 0), ruleNoName, "this %s has no name", readLabel(n.Name).name)
		}
	}
	if p.fields != nil || p.texts {
		c.repeatedKeys(n, p)
	}
	if p.fields != nil {
		c.ordered(n, "amount", "maxAmount")
		c.ordered(n, "minThrust", "maxThrust")
	}
}

// hasKey also finds a key with patch marks, and one in the wrong case, which has its own rule.
func hasKey(n *cfg.Node, key string) bool {
	for _, v := range n.Values {
		if l := readLabel(v.Key); strings.EqualFold(l.name, key) && v.Text != "" {
			return true
		}
	}
	return false
}

func (c *checker) repeatedKeys(n *cfg.Node, p place) {
	first := make(map[string]int, len(n.Values))
	for i, v := range n.Values {
		if single := p.texts || v.Key == "name" || p.fields.kinds[v.Key] != anyText || isAttachNode(v.Key); !single {
			continue
		}
		j, again := first[v.Key]
		switch old := n.Values[j]; {
		case !again:
			first[v.Key] = i
		case sameValue(old.Text, v.Text):
		case isAttachNode(v.Key):
			c.add(at(n, v), Warning, ruleAttach, "line %d has another %.60s; a craft tells attach nodes apart by name", old.Line, v.Key)
		default:
			c.add(at(n, v), Warning, ruleTwoKeys, "%.60s is %.40q here and %.40q on line %d; only one counts", v.Key, v.Text, old.Text, old.Line)
		}
	}
}
