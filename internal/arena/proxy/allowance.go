package proxy

import "time"

// A player's requests are paid for from an allowance, which both the clock and each heartbeat fill.
// In lock-step a heartbeat fills it to the top, so the clock never slows a match.
const (
	mostCredit      = 4096
	creditPerSecond = 500
	creditPerTick   = 16 // and creditPerShip for each ship that the universe allows it
	creditPerShip   = 8
	bytesPerCost    = 256 // of a payload

	mostLines      = 32 // of chat, which is refused past its allowance and not slowed
	linesPerSecond = 2
	linesPerTick   = 0.1
)

type allowance struct {
	credit, lines float64
	filled        time.Time
	credited      chan struct{} // wakes a reader that waits for credit
}

func newAllowance() allowance {
	return allowance{credit: mostCredit, lines: mostLines, filled: time.Now(), credited: make(chan struct{}, 1)}
}

func (a *allowance) add(credit, lines float64) {
	a.credit, a.lines = min(a.credit+credit, mostCredit), min(a.lines+lines, mostLines)
}

func (a *allowance) refill() {
	now := time.Now()
	seconds := now.Sub(a.filled).Seconds()
	a.filled = now
	a.add(seconds*creditPerSecond, seconds*linesPerSecond)
}

func (a *allowance) tick(ships uint8, lockStep bool) {
	if a.credit < 0 {
		signal(a.credited)
	}
	if a.add(creditPerTick+creditPerShip*float64(ships), linesPerTick); lockStep {
		a.credit = mostCredit
	}
}

// spend lets go of the lock until the player can afford a request. An admin pays nothing.
func (s *Proxy) spend(p *player, cost float64) {
	if p.admin() {
		return
	}
	p.refill()
	if p.credit -= cost; p.credit < 0 {
		s.Fault("flood", p.label)
	}
	for ; p.credit < 0 && !p.ended; p.refill() {
		const leastWait = 20 * time.Millisecond // so that a flood does not cost a wake-up a packet
		wait := time.NewTimer(leastWait + time.Duration(-p.credit/creditPerSecond*float64(time.Second)))
		s.unlock()
		select {
		case <-wait.C:
		case <-p.credited:
		}
		wait.Stop()
		s.mu.Lock()
	}
}
