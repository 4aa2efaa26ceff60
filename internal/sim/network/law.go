package network

import "math"

const (
	// leastResistance stands in for none, so that every branch has a conductance.
	leastResistance = 1e-9
	// leastDrop is the drop below which a square law counts as linear: at rest it has no slope.
	leastDrop = 1e-9
	// rounding is the share of a potential that may be noise, and must not work a one-way branch.
	rounding = 1e-14
	// seepage is the share of its conductance that a branch keeps at a bound other than 0.
	seepage = 1e-18
	// A square law is met to within these shares of its drop and of the potential at its inlet.
	// The next step starts from there, so a steady flow comes right to rounding.
	dropTolerance, potentialTolerance = 1e-4, 1e-7
)

// hold says whether a flow follows its law or sits at a bound.
type hold uint8

const (
	free hold = iota
	atLeast
	atMost
	shut
)

// law is a branch during one step: linear·q + square·q·|q| = drive + the change across it.
type law struct {
	from, to, edge int32
	held           hold
	bounded        bool

	drive, linear, square float64
	least, most           float64

	// A pass sees the straight line q = start + slope × change, which is true at q = about.
	about, start, slope float64
	flow                float64
}

// drop is the drive that a flow needs.
func (l *law) drop(q float64) float64 { return (l.linear + l.square*math.Abs(q)) * q }

// flowAt is the inverse of drop.
func (l *law) flowAt(drive float64) float64 {
	return 2 * drive / (leastResistance + l.linear + math.Sqrt(l.linear*l.linear+4*l.square*math.Abs(drive)))
}

// bound reads the branch's bounds, and guesses that a flow pressed against one stays there.
func (l *law) bound(b *Branch) {
	if l.least, l.most = math.Inf(-1), math.Inf(1); b.Limited {
		l.least, l.most = b.Least, b.Most
	}
	if b.OneWay {
		l.least = 0
	}
	switch {
	case b.Shut || l.least == l.most:
		l.held = shut
	case b.Flow <= l.least && l.drive < l.drop(l.least):
		l.held = atLeast
	case b.Flow >= l.most && l.drive > l.drop(l.most):
		l.held = atMost
	}
}

// straighten draws the line for the next pass.
func (l *law) straighten() {
	resistance := l.linear + 2*l.square*math.Abs(l.about)
	if resistance*resistance < l.square*leastDrop {
		resistance = math.Sqrt(l.square * leastDrop)
	}
	if resistance < leastResistance {
		resistance = leastResistance
	}
	slope := 1 / resistance
	switch l.held {
	case free:
		l.start, l.slope = l.about+slope*(l.drive-l.drop(l.about)), slope
		return
	case atLeast:
		l.start = l.least
	case atMost:
		l.start = l.most
	case shut:
		l.start = 0
	}
	// A flow forced into a dead end must raise its potential, so that the bound is let go.
	if l.slope = 0; l.start != 0 {
		l.slope = slope * seepage
	}
}

// fits reports whether the last pass's flow is near enough to what the square law gives.
func (l *law) fits(drive, potential float64) bool {
	drop := l.drop(l.flow)
	return !(math.Abs(drop-drive) > dropTolerance*l.square*l.flow*l.flow+potentialTolerance*math.Abs(potential)+leastDrop)
}

// refine is a step of Newton's method. From a flow near 0 that overshoots by far, so a great rise
// is tempered by the flow that the drive alone would give.
func (l *law) refine(drive float64) {
	q := l.flow
	if math.Abs(q) > 4*math.Abs(l.about) && q*drive > 0 {
		q = math.Copysign(math.Sqrt(q*l.flowAt(drive)), q)
	}
	l.about = q
	l.straighten()
}

// side says where the last pass shows that the flow belongs.
func (l *law) side(drive, driveNoise, flowNoise float64) hold {
	switch {
	case l.held == atLeast && drive > l.drop(l.least)+driveNoise, l.held == atMost && drive < l.drop(l.most)-driveNoise:
		return free
	case l.held == free && l.flow < l.least-flowNoise:
		return atLeast
	case l.held == free && l.flow > l.most+flowNoise:
		return atMost
	}
	return l.held
}

func (l *law) clamped() float64 {
	switch {
	case l.flow < l.least || l.held == atLeast:
		return l.least
	case l.flow > l.most || l.held == atMost:
		return l.most
	}
	return l.flow
}
