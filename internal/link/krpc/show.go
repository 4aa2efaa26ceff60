package krpc

import (
	"fmt"
	"strings"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// showCall gives a call as the trace shows it.
func showCall(p *service.Procedure, arguments []wire.Argument) string {
	var shown []string
	for _, a := range arguments {
		if int64(a.Position) < int64(len(p.Parameters)) {
			q := p.Parameters[a.Position]
			shown = append(shown, q.Name+"="+showResult(q.Type, wire.Result{Value: a.Value, Null: a.Null}))
		}
	}
	return fmt.Sprintf("%v(%s)", p, strings.Join(shown, ", "))
}

func showResult(t wire.Type, r wire.Result) string {
	var call wire.Call
	switch {
	case r.Error != nil:
		return "error: " + r.Error.Description
	case t.Code == wire.TypeNone:
		return "done"
	case r.Null:
		return "null"
	case t.Code == wire.TypeCall && call.Unmarshal(r.Value) == nil:
		return fmt.Sprintf("%.80s.%.80s", call.Service, call.Procedure)
	}
	if value, err := wire.Decode(t, r.Value); err == nil && len(r.Value) <= 256 {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("%d bytes", len(r.Value))
}
