package plot

import (
	"image/color"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes of text, in points.
const (
	titleSize   = 15
	headingSize = 10.5
	smallSize   = 9
)

// Where a piece of text is held, as a share of its width.
const (
	byLeft   = 0
	byMiddle = 0.5
	byRight  = 1
)

// pen measures and writes single lines of text.
type pen struct{ typeface *opentype.Font }

func newPen() (*pen, error) {
	typeface, err := opentype.Parse(liberationsansregular.TTF)
	return &pen{typeface}, err
}

func (p *pen) face(size vg.Length) *font.Face {
	return &font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Face: p.typeface}
}

func (p *pen) width(text string, size vg.Length) vg.Length { return p.face(size).Width(text) }

// fit makes users' text one printable line no wider than room, cutting out its middle if need be:
// long signal names differ at their ends.
func (p *pen) fit(text string, size, room vg.Length) string {
	runes := []rune(text)
	for i, r := range runes {
		if !unicode.IsPrint(r) {
			runes[i] = ' '
		}
	}
	const longest = 300 // characters; more than fit across a page
	text = string(runes)
	for keep := min(len(runes), longest) / 2; keep > 0 && (len(text) > 4*longest || p.width(text, size) > room); keep-- {
		text = string(runes[:keep]) + "..." + string(runes[len(runes)-keep:])
	}
	return text
}

// write draws text with its baseline at y.
func (p *pen) write(c draw.Canvas, text string, size vg.Length, ink color.Color, x, y, hold vg.Length) {
	if text != "" {
		c.SetColor(ink)
		c.FillString(*p.face(size), vg.Point{X: x - hold*p.width(text, size), Y: y}, text)
	}
}
