package lint

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
	"github.com/gantry-sim/gantry/internal/suggest"
)

var flowModes = []string{
	"NO_FLOW", "ALL_VESSEL", "ALL_VESSEL_BALANCE", "STAGE_PRIORITY_FLOW", "STAGE_PRIORITY_FLOW_BALANCE",
	"STACK_PRIORITY_SEARCH", "STAGE_STACK_FLOW", "STAGE_STACK_FLOW_BALANCE", "NULL",
}

func (c *checker) value(n *cfg.Node, v cfg.Value, p place) {
	l, pos := readLabel(v.Key), at(n, v)
	if c.key(pos, v.Key, l) || p.texts || l.elsewhere() {
		return
	}
	if !p.inPatch && l.marked && p.fields != nil {
		c.add(pos, errorIf(p.fields.has(l.name)), patch.RuleIgnored, "%.60q is not in a patch, so it is only a key with that name", v.Key)
		return
	}
	if p.fields != nil {
		c.spelling(pos, p.fields, l.name, "field", n)
	}
	if l.removes() || l.computed || p.inPatch && strings.HasPrefix(v.Text, "#") && strings.Contains(v.Text, "$") {
		return
	}
	if strings.HasPrefix(v.Text, "#") {
		c.localised(pos, v.Text, p)
	}
	switch {
	case p.role == "PART" && isAttachNode(l.name):
		c.attachNode(pos, l.name, v.Text)
	case p.role == "PART" && l.name == "attachRules":
		c.attachRules(pos, v.Text)
	case p.fields != nil:
		p.optional = p.optional || l.needs
		c.typed(pos, l.name, v.Text, p)
	}
}

func (c *checker) typed(pos cfg.Pos, key, text string, p place) {
	severity := errorIf(text != "") // an empty one is mostly a placeholder
	switch p.fields.kinds[key] {
	case number:
		if x, ok := parseNumber(text); !ok {
			c.add(pos, severity, ruleNumber, "%s takes a number, not %.40q%s", key, text, numberHint(text))
		} else if x < 0 && slices.Contains([]string{"mass", "amount", "maxAmount", "density", "maxThrust", "ratio"}, key) && !p.inPatch {
			c.add(pos, Warning, ruleValue, "%s is negative", key)
		}
	case vector:
		if xs, bad := parseNumbers(splitNumbers(text)); bad != "" || len(xs) != 3 {
			c.add(pos, errorIf(text != "" && (bad != "" || len(xs) < 3)), ruleNumber, "%s takes three numbers, not %.60q", key, text)
		}
	case boolean:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			c.add(pos, severity, ruleValue, "%s takes True or False, not %.40q", key, text)
		}
	case flowMode:
		if !slices.Contains(flowModes, strings.ToUpper(text)) {
			c.add(pos, severity, ruleValue, "there is no flow mode %.40q%s", text, suggest.Hint(text, flowModes))
		}
	case resource:
		c.resource(pos, text, p)
	case node:
		c.add(pos, Warning, ruleValue, `%s is a node: write "{ }" after it, with no "="`, key)
	case anyText:
	}
}

// parseNumber takes what .NET does, but for the commas that it would skip.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if math.IsInf(x, 0) {
		return x, strings.TrimPrefix(text, "-") == "Infinity"
	}
	return x, err == nil && !math.IsNaN(x) && !strings.ContainsAny(text, "xX_")
}

func numberHint(text string) string {
	switch {
	case strings.Contains(text, "="):
		return "; each value needs a line of its own"
	case strings.ContainsAny(text, "#;/\\"):
		return "; only // starts a comment"
	case strings.Count(text, ",") == 1:
		return "; write a point for decimals, and no comma"
	}
	return ""
}

func splitNumbers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
}

// parseNumbers stops at the first word that is no number, and returns it quoted.
func parseNumbers(words []string) (xs []float64, bad string) {
	for _, word := range words {
		x, ok := parseNumber(strings.TrimSpace(word))
		if !ok {
			return xs, fmt.Sprintf("%.40q", strings.TrimSpace(word))
		}
		xs = append(xs, x)
	}
	return xs, ""
}

func sameValue(a, b string) bool {
	x, isNumber := parseNumber(a)
	y, alsoNumber := parseNumber(b)
	return strings.EqualFold(a, b) || isNumber && alsoNumber && x == y
}

// ordered reports one field that is above another.
func (c *checker) ordered(n *cfg.Node, low, high string) {
	if !n.Has(low) {
		return
	}
	x, lowOK := parseNumber(n.Get(low))
	if y, ok := parseNumber(n.Get(high)); ok && lowOK && x > y {
		c.add(n.At(low), Warning, ruleValue, "%s (%g) is above %s (%g)", low, x, high, y)
	}
}

func (c *checker) resource(pos cfg.Pos, name string, p place) {
	known := c.names("RESOURCE_DEFINITION")
	if known.has(name) || name == "" {
		return
	}
	sure := c.whole && !p.optional
	switch meant := known.nearest(name); {
	case meant != "":
		c.add(pos, errorIf(sure || strings.EqualFold(name, meant)), ruleResource, "unknown resource %q (did you mean %q?)", name, meant)
	case sure:
		c.add(pos, Error, ruleResource, "nothing defines the resource %.60q", name)
	case !p.optional:
		c.addOnce(name, pos, Warning, ruleResource, "nothing here defines the resource %.60q; if another mod does, add it with --gamedata", name)
	}
}

var (
	textTag = regexp.MustCompile(`^#\pL[\pL\pN_.-]*$`)
	colour  = regexp.MustCompile(`^#([[:xdigit:]]{3,4}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$`)
)

func (c *checker) localised(pos cfg.Pos, tag string, p place) {
	if c.texts.has(tag) || !textTag.MatchString(tag) || colour.MatchString(tag) {
		return
	}
	switch owner := tagOwner(tag); {
	case c.textOwner[owner] && !strings.EqualFold(owner, "#autoLOC"), c.textOwner[owner] && c.whole:
		hint := ""
		if meant := c.texts.nearest(tag); meant != "" {
			hint = fmt.Sprintf(" (did you mean %q?)", meant)
		}
		c.add(pos, Warning, ruleText, "%.100s has no en-us text, so players see the tag%s", tag, hint)
	case !strings.EqualFold(owner, "#autoLOC") && !p.optional:
		c.addOnce(owner, pos, Warning, ruleText, "nothing here has en-us text for %.100s; if another folder does, add it with --gamedata", tag)
	}
}
