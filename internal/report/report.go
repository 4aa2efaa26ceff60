// Package report words crafts, parts and flights for people and for scripts.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// JSON writes one indented value.
func JSON(out io.Writer, v any) error {
	e := json.NewEncoder(out)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(v)
}

// Plain makes a user's text safe on one line of a terminal or log.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s)
}

// figure writes a number with its thousands grouped.
func figure(x float64, decimals int) string {
	if math.IsInf(x, 0) {
		return "none"
	}
	if math.Abs(x) < math.Pow10(-decimals)/2 {
		x = 0 // not -0.000
	}
	return message.NewPrinter(language.English).Sprintf("%.*f", decimals, x)
}

// table lines up rows. Errors in writing show when it is flushed.
type table struct{ *tabwriter.Writer }

func newTable(out io.Writer, flags uint) table {
	return table{tabwriter.NewWriter(out, 0, 0, 2, ' ', flags)}
}

func (t table) row(cells ...string) {
	for i := range cells {
		cells[i] = Plain(cells[i])
	}
	_, _ = fmt.Fprintln(t, strings.Join(cells, "\t"))
}
