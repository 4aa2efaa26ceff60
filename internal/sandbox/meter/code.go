package meter

// The instructions that matter here.
const (
	opUnreachable = 0x00
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opEnd         = 0x0b
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opI32Const    = 0x41
	opI64Const    = 0x42
	opF32Const    = 0x43
	opF64Const    = 0x44
	opI64LessS    = 0x53
	opI64Sub      = 0x7d
	opI64ShiftU   = 0x88
	opI64FromU32  = 0xad
	opMisc        = 0xfc
	blockEmpty    = 0x40
)

const (
	// A call or a turn of a loop costs one step, and one more for so many bytes of its function. No
	// instruction can run twice without a charge between, so steps bound the time.
	bytesPerStep = 256
	// Copying and filling cost a step for every 1<<copyShift bytes.
	copyShift = 5
	maxLocals = 10000
)

// function appends a function's body with its charges.
func (m *rewriter) function(out []byte, r *reader) []byte {
	from, locals := r.rest, uint64(0)
	r.each(func() {
		locals += uint64(r.uint())
		r.valueType()
	})
	if locals > maxLocals {
		r.failf("a function has over %d local variables", maxLocals)
	}
	cost := uint32(1 + (len(r.rest)+int(locals))/bytesPerStep)
	flush := func(rest []byte) {
		out, from = append(out, from[:len(from)-len(rest)]...), rest
	}
	flush(r.rest)
	out = m.charge(out, cost)
	for small := false; len(r.rest) > 0; {
		before := r.rest
		op := r.byte()
		bulk := m.skipOperands(op, r)
		switch {
		case op == opLoop:
			flush(r.rest)
			out = m.charge(out, cost)
		case bulk && !small:
			flush(before)
			out = m.chargeLength(out)
		}
		// Compilers move small structs this way. A constant of two bytes or one is under 8,192, or else
		// negative, which is out of bounds.
		small = op == opI32Const && len(before)-len(r.rest) <= 3
	}
	flush(nil)
	return out
}

// skipOperands passes over what follows an opcode, and reports whether it copies or fills memory.
func (m *rewriter) skipOperands(op byte, r *reader) (bulk bool) {
	switch {
	case op == opBlock, op == opLoop, op == opIf:
		switch {
		case len(r.rest) > 0 && r.rest[0] == blockEmpty:
			r.byte()
		case len(r.rest) > 0 && r.rest[0]&0xc0 == 0x40:
			r.valueType()
		case r.uint() >= m.types:
			r.fail(errCutShort)
		}
	case op == opGlobalGet, op == opGlobalSet:
		if r.uint() >= m.globals { // or it could reach the counter
			r.failf("it uses a global that it does not have")
		}
	case op == 0x0c, op == 0x0d, op == 0x10, op >= 0x20 && op <= 0x22, op == 0x3f, op == 0x40: // br, call, locals, memory.size, .grow
		r.uint()
	case op == 0x0e: // br_table
		r.each(func() { r.uint() })
		r.uint()
	case op == 0x11: // call_indirect
		r.uint()
		r.uint()
	case op == 0x1c: // select with types
		r.each(r.valueType)
	case op >= 0x28 && op <= 0x3e: // loads and stores
		if r.uint() > 3 {
			r.fail(errCutShort)
		}
		r.uint()
	case op == opI32Const, op == opI64Const:
		r.skipSigned()
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	case op == opMisc:
		return skipMisc(r)
	default:
		r.failf("it uses the instruction %#02x; build it without SIMD, threads, exceptions, tail calls and references", op)
	}
	return false
}

func skipMisc(r *reader) (bulk bool) {
	switch sub := r.uint(); {
	case sub <= 7: // saturating conversions
		return false
	case sub == 10: // memory.copy
		r.uint()
		r.uint()
	case sub == 11: // memory.fill
		r.uint()
	default: // these would keep state outside the memory and the globals
		r.failf("it uses the instruction 0xfc %d; tables and data segments may not be changed or copied from", sub)
	}
	return true
}

// charge appends: fuel -= cost, and the check.
func (m *rewriter) charge(out []byte, cost uint32) []byte {
	out = append(m.get(out, fuelGlobal), opI64Const)
	for ; cost >= 0x40; cost >>= 7 { // as a signed number
		out = append(out, byte(cost)|0x80)
	}
	return m.pay(append(out, byte(cost)))
}

// chargeLength appends a charge for the length on top of the stack, which stays there.
func (m *rewriter) chargeLength(out []byte) []byte {
	out = appendUint(append(out, opGlobalSet), m.globals+lengthGlobal)
	out = append(m.get(m.get(out, fuelGlobal), lengthGlobal), opI64FromU32, opI64Const, copyShift, opI64ShiftU)
	return m.get(m.pay(out), lengthGlobal)
}

// pay takes the fuel and a cost off the stack, stores what is left, and traps if that is negative.
func (m *rewriter) pay(out []byte) []byte {
	out = appendUint(append(out, opI64Sub, opGlobalSet), m.globals+fuelGlobal)
	return append(m.get(out, fuelGlobal), opI64Const, 0, opI64LessS, opIf, blockEmpty, opUnreachable, opEnd)
}

func (m *rewriter) get(out []byte, added uint32) []byte {
	return appendUint(append(out, opGlobalGet), m.globals+added)
}
