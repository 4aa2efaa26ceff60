package viewpoint

import (
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// firstPen is the pen with which every OverlayCommand starts.
var firstPen = ig.Mark{Color: 0x00FF00, Alpha: 255, Width: 0.005}

var shapes = [...]ig.Shape{wire.OpLine: ig.Line, wire.OpPolygon: ig.Polygon, wire.OpCircle: ig.Circle, wire.OpText: ig.Text}

// appendOverlay adds the program that replaces a channel's overlay. o may be nil.
func appendOverlay(b []byte, channel uint16, o *ig.Overlay) []byte {
	b = (&wire.Op{Code: wire.OpSelect, Channel: channel}).Append(b)
	b = (&wire.Op{Code: wire.OpClear}).Append(b)
	if o == nil {
		return b
	}
	pen := firstPen
	for _, m := range o.Marks[:min(len(o.Marks), ig.MaxMarks)] {
		code := slices.Index(shapes[:], m.Shape)
		if code <= 0 || len(m.Points) == 0 {
			continue
		}
		if m.Color != pen.Color || m.Alpha != pen.Alpha {
			b = (&wire.Op{Code: wire.OpColor, Color: uint32(m.Color), Alpha: m.Alpha}).Append(b)
		}
		if m.Width != pen.Width {
			b = (&wire.Op{Code: wire.OpWidth, Size: m.Width}).Append(b)
		}
		pen = m
		b = (&wire.Op{
			Code: wire.Opcode(code), Size: m.Size,
			Points: m.Points[:min(len(m.Points), wire.MaxPoints)], Text: []byte(m.Text[:min(len(m.Text), wire.MaxText)]),
		}).Append(b)
	}
	return b
}

// draw runs an overlay program. A bad instruction is counted and passed over.
func (c *Channel) draw(sequence uint32, stream []byte) {
	s := &c.scene
	if !newer(sequence, s.drawn) {
		return
	}
	var marks []ig.Mark
	if s.overlay != nil {
		marks = slices.Clip(s.overlay.Marks) // the screen may still hold it
	}
	var op wire.Op
	pen, selected, changed := firstPen, true, false
	for len(stream) > 0 {
		var err error
		if stream, err = op.Next(stream); err != nil {
			c.Fault(cause(err), fmt.Sprintf("overlay opcode %d: %v", op.Code, err))
			continue
		}
		switch {
		case op.Code == wire.OpSelect:
			selected = c.addressed(op.Channel)
		case op.Code == wire.OpColor:
			pen.Color, pen.Alpha = ig.Color(op.Color&0xFFFFFF), op.Alpha
		case op.Code == wire.OpWidth:
			pen.Width = op.Size
		case !selected:
		case op.Code == wire.OpClear:
			marks, changed = nil, true
		case len(marks) == ig.MaxMarks:
			c.Fault("full", "an overlay has more than 1024 marks; it may lack a Clear")
		default:
			m := pen
			m.Shape, m.Points, m.Size, m.Text = shapes[op.Code], slices.Clone(op.Points), op.Size, igbytes.Text(op.Text)
			marks, changed = append(marks, m), true
		}
	}
	if changed {
		if s.drawn, s.overlay = sequence, nil; len(marks) > 0 {
			s.overlay = &ig.Overlay{Marks: marks}
		}
	}
}
