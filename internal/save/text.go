package save

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/cfg"
)

// ConfigNode has no escapes, so a value that it would alter is written as a quoted Go string, with
// the characters that are ConfigNode's syntax in hex.
var syntax = strings.NewReplacer("{", `\x7b`, "}", `\x7d`, "//", `\x2f\x2f`)

func quote(text string) string {
	plain := utf8.ValidString(text) && text == strings.TrimSpace(text) && !strings.HasPrefix(text, `"`) &&
		!strings.Contains(text, "//") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == '{' || r == '}' || r == '\uFEFF' || unicode.IsControl(r) })
	if plain {
		return text
	}
	return syntax.Replace(strconv.Quote(text))
}

// unquote leaves alone what someone has typed that only begins with a quote.
func unquote(text string) string {
	if strings.HasPrefix(text, `"`) {
		if inner, err := strconv.Unquote(text); err == nil {
			return inner
		}
	}
	return text
}

// eachText changes every value under n.
func eachText(n *cfg.Node, change func(string) string) {
	for i := range n.Values {
		n.Values[i].Text = change(n.Values[i].Text)
	}
	for _, c := range n.Nodes {
		eachText(c, change)
	}
}
