package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/suggest"
)

// effect is a line of ClientMap.ini, as the page is told of it.
type effect struct {
	Style string  `json:"style"`
	Size  float64 `json:"size"`  // m across
	Time  float64 `json:"time"`  // s
	Color uint32  `json:"color"` // of its smoke or dust, or of a flash
}

// styles are what web/channel/effects/styles.js can draw, with their defaults.
var styles = map[string]effect{
	"explosion": {Size: 16, Time: 7, Color: 0x35312E},
	"smoke":     {Size: 5, Time: 20, Color: 0x77777A},
	"flash":     {Size: 4, Time: 0.25, Color: 0xFFD9A0},
	"dust":      {Size: 10, Time: 5, Color: 0xA8946F},
	"fire":      {Size: 4, Time: 20, Color: 0x2A2826},
	"none":      {},
}

// readClientMap keeps the place of a line that it cannot read, so that those after it keep their indices.
func readClientMap(file string, data []byte) (effects []effect, problems []error) {
	problems = eachLine(file, data, func(_ int, words []string) error {
		e, err := readEffect(words)
		if err != nil {
			e = effect{Style: "none"}
		}
		effects = append(effects, e)
		return err
	})
	return effects, problems
}

func readEffect(words []string) (effect, error) {
	if len(words) == 0 {
		return effect{}, errors.New("expected a style")
	}
	style, known := strings.ToLower(words[0]), slices.Sorted(maps.Keys(styles))
	e, ok := styles[style]
	if e.Style = style; !ok {
		return e, fmt.Errorf("%.40q is not a style of effect%s; there are %s", words[0], suggest.Hint(style, known), strings.Join(known, ", "))
	}
	return e, readOptions(words[1:], map[string]option{
		"size": number(&e.Size, 0.01, 1e4), "time": number(&e.Time, 0.01, 600),
		"color": func(value string) error {
			digits := strings.TrimPrefix(strings.ToLower(value), "0x")
			color, err := strconv.ParseUint(digits, 16, 24)
			if e.Color = uint32(color); err != nil || len(digits) < 6 {
				return fmt.Errorf("%.40q is not six hexadecimal digits, such as FF8000", value)
			}
			return nil
		},
	})
}
