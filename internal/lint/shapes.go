package lint

import (
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

func isAttachNode(key string) bool {
	return key == "node_attach" || strings.HasPrefix(key, "node_stack_")
}

// attachNode checks x, y, z, dx, dy, dz and what may follow: a size and flags.
func (c *checker) attachNode(pos cfg.Pos, key, text string) {
	words := strings.Split(text, ",")
	xs, bad := parseNumbers(words)
	switch {
	case bad != "":
		c.add(pos, errorIf(len(xs) < 7), ruleAttach, "%.60s takes numbers with commas between, and %s is not one", key, bad)
	case len(xs) < 6:
		c.add(pos, Error, ruleAttach, "%.60s has %d numbers; it takes a position, a direction and perhaps a size: x, y, z, dx, dy, dz, size", key, len(xs))
	case xs[3] == 0 && xs[4] == 0 && xs[5] == 0:
		c.add(pos, Warning, ruleAttach, "%.60s points nowhere: its direction is 0, 0, 0", key)
	case len(xs) > 6 && (xs[6] < 0 || xs[6] != float64(int(xs[6]))):
		c.add(pos, Warning, ruleAttach, "the size of %.60s is %g; sizes are whole numbers from 0", key, xs[6])
	}
}

func (c *checker) attachRules(pos cfg.Pos, text string) {
	flags := strings.Split(text, ",")
	sound := len(flags) >= 5
	for _, flag := range flags {
		flag = strings.TrimSpace(flag)
		sound = sound && (flag == "0" || flag == "1")
	}
	if !sound {
		c.add(pos, errorIf(len(flags) < 5), ruleAttach, "attachRules takes five or more of 0 and 1 with commas between, not %.40q", text)
	}
}

// curve checks a node's keys, if it is a FloatCurve. Other mods' curves may have forms of their own.
func (c *checker) curve(n *cfg.Node, l label, outer place) {
	if len(l.name) < 5 || !strings.EqualFold(l.name[len(l.name)-5:], "curve") {
		return
	}
	var xs []float64
	var keys []cfg.Value
	for _, v := range n.Values {
		if key := readLabel(v.Key); key.name != "key" || key.computed || key.removes() || strings.HasPrefix(v.Text, "#") {
			continue
		}
		numbers, bad := parseNumbers(splitNumbers(strings.ReplaceAll(v.Text, ";", " ")))
		switch sure := outer.fields != nil; {
		case bad != "":
			c.add(at(n, v), errorIf(sure && len(numbers) < 4), ruleCurveKey, "%s in this key of %.60s is no number", bad, l.name)
		case len(numbers) != 2 && len(numbers) != 4:
			c.add(at(n, v), errorIf(sure && len(numbers) < 2), ruleCurveKey, `a key of %.60s is "x y" or "x y in out", not %.60q`, l.name, v.Text)
		case v.Key == "key":
			xs, keys = append(xs, numbers[0]), append(keys, v)
		}
	}
	// The game sorts the keys, and a thrust curve is often written from full to empty.
	falling := len(xs) > 2 && xs[0] > xs[len(xs)-1] && xs[0] > xs[1] || len(xs) == 2 && strings.EqualFold(l.name, "thrustCurve") && xs[0] > xs[1]
	for i := 1; i < len(xs); i++ {
		if xs[i] == xs[i-1] {
			c.add(at(n, keys[i]), Warning, ruleCurveOrder, "%.60s has a key at %g already, so this one is lost", l.name, xs[i])
		} else if xs[i] < xs[i-1] != falling {
			c.add(at(n, keys[i]), Warning, ruleCurveOrder, "the key at %g of %.60s is out of order after %g; the game sorts them", xs[i], l.name, xs[i-1])
			return
		}
	}
}
