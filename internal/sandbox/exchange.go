package sandbox

import (
	"fmt"
	"math"
)

// brief writes what the module is told before each call.
func (m *Module) brief(memory []byte) {
	record, p := (*[recordSize]byte)(memory[m.address:]), m.Part
	putNumber(record[:], atTemperature, p.Temperature)
	putNumber(record[:], atSkin, p.Skin)
	putNumber(record[:], atMaxTemp, p.Def.MaxTemp)
	record[atActive] = bit(p.Active)
}

// collect reads what a call has left, and applies its forces if the call was one that may push.
func (m *Module) collect(memory []byte, pushing bool) error {
	fields := memory[m.address:]
	for i := range m.mirrors {
		if err := m.mirrors[i].pull(fields, memory); err != nil {
			return err
		}
	}
	record := (*[recordSize]byte)(fields)
	if m.engine == nil && [atFullThrust]byte(record[:]) == [atFullThrust]byte{} {
		return nil
	}
	for at := atForce; at <= atFullThrust; at += 8 {
		if f := getNumber(record[:], at); !(math.Abs(f) <= strongest) || f < 0 && at >= atThrust {
			what := [...]string{"force", "force", "force", "torque", "torque", "torque", "heat", "thrust", "full thrust"}[at/8]
			return fmt.Errorf("it gave a %s of %v", what, f)
		}
	}
	if m.Part.Assembly != nil && m.runner.guest.stage == flying {
		m.Part.AddHeat(getNumber(record[:], atHeat))
	}
	if pushing {
		f := m.Part.Flight()
		f.Force, f.Torque = f.Force.Add(getVec(record[:], atForce)), f.Torque.Add(getVec(record[:], atTorque))
	}
	if m.engine != nil {
		m.engine.collect(record, pushing)
	}
	clear(record[:atFullThrust])
	return nil
}

// push copies a field into the guest, or all of them if field is negative.
func (m *Module) push(field int) {
	r := m.runner
	for i := 0; i < len(m.mirrors) && r.guest != nil; i++ {
		switch v := &m.mirrors[i]; {
		case field >= 0 && v.field != field:
		case v.text != nil:
			r.invoke(m, looking, hookText, uint64(v.field), []byte((*v.text)[:min(len(*v.text), maxText)]))
		default:
			v.push(r.guest.memory[m.address:])
		}
	}
}
