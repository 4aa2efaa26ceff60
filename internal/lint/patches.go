package lint

import (
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
)

// patchProblems passes on what went wrong in applying the patches.
func (c *checker) patchProblems() {
	for _, p := range c.install.Problems {
		if !c.cut[p.Pos] {
			// A variable may be set by a mod that is not here.
			c.add(p.Pos, errorIf(p.Error && (c.whole || p.Rule != patch.RuleVariable)), p.Rule, "%s", p.Msg)
		}
	}
}

// idlePatches looks at those that matched nothing.
func (c *checker) idlePatches() {
	for _, o := range c.install.Patches {
		if _, checked := c.found[o.Node.Pos.File]; checked && o.Matched == 0 && !c.has(o.Node.Pos) {
			c.unmatched(o)
		}
	}
}

func (c *checker) unmatched(o patch.Outcome) {
	known := c.names(o.Type)
	for _, name := range o.Names {
		if wild(name) || known.has(name) {
			return
		}
	}
	for _, name := range o.Names {
		meant := known.nearest(name)
		if underscored := strings.ReplaceAll(name, ".", "_"); known.has(underscored) {
			meant = underscored // as craft files write it
		}
		if meant != "" {
			c.add(o.Node.Pos, Warning, ruleUnmatched, "there is no %.40s called %.100q (did you mean %q?)", o.Type, name, meant)
			return
		}
	}
	if o.Names != nil && o.Skipped == "" && c.whole {
		c.add(o.Node.Pos, Warning, ruleUnmatched, "there is no %.40s called %.100q; if it is another mod's, say so with :NEEDS", o.Type, strings.Join(o.Names, "|"))
	}
}

// key checks the form of a value's key, and reports whether it is faulty.
func (c *checker) key(pos cfg.Pos, text string, l label) (faulty bool) {
	if plainName(text) {
		return false
	}
	if l.needs {
		c.needs(pos, text)
		text = needsTag.ReplaceAllString(text, "")
	}
	switch {
	case soundKey.MatchString(text), l.verb == '*' && soundPath.MatchString(text):
		return false
	case text == "":
		c.odd(pos, `this "=" has no key before it`)
	case wrongMark.MatchString(text):
		c.odd(pos, "%.60q is read as a key; only // starts a comment", text)
	default:
		c.odd(pos, "the key %.60q has a character that does not belong", text)
	}
	return true
}

// header checks the form of a node's name, and that its conditions can hold.
func (c *checker) header(n *cfg.Node, l label, p place) {
	text := n.Name
	if text == "" || plainName(text) {
		return
	}
	if l.needs {
		c.needs(n.Pos, text)
		text = needsTag.ReplaceAllString(text, "")
	}
	if l.verb == '#' && soundPath.MatchString(text) {
		return
	}
	for _, tag := range passTag.FindAllStringSubmatch(text, -1) {
		if tag[2] != "" && !soundMod.MatchString(tag[2]) {
			c.add(n.Pos, Warning, patch.RuleIgnored, ":%s takes one mod's name, and %.60q is taken as one", tag[1], tag[2])
		}
	}
	before, inside, after, found := cutHas(text)
	if found {
		c.condition(n.Pos, inside, p.fields, 0)
	}
	if !soundNode.MatchString(before+after) || !p.inPatch && l.marked {
		c.odd(n.Pos, "the name %.80q has a character that does not belong", n.Name)
	}
}

func (c *checker) needs(pos cfg.Pos, text string) {
	list := needsTag.FindStringSubmatch(text)[1]
	if list != "" && !soundMods.MatchString(list) {
		c.add(pos, Warning, patch.RuleIgnored, `:NEEDS[%.60s] is not mods' names with "," "&" or "|" between them`, list)
		return
	}
	all := map[string]bool{}
	for _, term := range patch.SplitTests(strings.ToLower(list)) {
		all[term] = true
	}
	for _, term := range patch.SplitTests(list) {
		if !strings.Contains(term, "|") && all["!"+strings.ToLower(term)] {
			c.add(pos, Error, ruleUnmatched, "this needs %.60s to be both present and absent", term)
		}
	}
}

// maxNesting is how deep a :HAS is followed. Patches refuse a deeper one.
const maxNesting = 64

// condition checks the inside of a :HAS on a node with these fields, which may be nil.
func (c *checker) condition(pos cfg.Pos, text string, fields *scope, depth int) {
	pieces, all := patch.SplitTests(text), map[string]bool{}
	for _, piece := range pieces {
		all[piece] = true
	}
	for _, piece := range pieces {
		test, inside, after, nested := cutHas(piece)
		if !soundTest.MatchString(test) || after != "" {
			c.odd(pos, "%.60q in the :HAS is not a test such as @NODE[name] or #key[value]", piece)
			continue
		}
		if test[0] == '@' && all["!"+piece[1:]] || test[0] == '#' && all["~"+piece[1:]] {
			c.add(pos, Error, ruleUnmatched, "the :HAS asks for %.60s and for its absence", piece[1:])
		}
		l, inner := readLabel(test[1:]), (*scope)(nil)
		if fields != nil {
			c.spelling(pos, fields, l.name, "name", nil)
		}
		if l.name == "MODULE" && fields == c.scopes["PART"] {
			if c.spelling(pos, c.modules, l.filter, "module", nil); c.modules.has(l.filter) {
				inner = c.scopes[l.filter]
			}
		}
		if nested && depth < maxNesting {
			c.condition(pos, inside, inner, depth+1)
		}
	}
}

// odd is the vaguest rule, so it gives way to any other.
func (c *checker) odd(pos cfg.Pos, format string, args ...any) {
	if !c.has(pos) {
		c.add(pos, Warning, ruleOddName, format, args...)
	}
}
