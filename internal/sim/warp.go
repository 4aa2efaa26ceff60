package sim

// WarpRates are the warps that a panel or a script steps through, as in the game.
var WarpRates = [...]float64{1, 5, 10, 50, 100, 1000, 10000, 100000}

// warpLead is the least real time for which a warp to a time keeps one rate, in s.
const warpLead = 0.25

// warpTo runs fast until a time, then at the warp that was set before. A time that is not ahead ends such a warp.
func (w *World) warpTo(t float64) {
	if w.WarpEnd == 0 {
		w.WarpAfter = w.Warp
	}
	w.WarpEnd = max(1, w.TickAt(t))
	if t <= w.Time() {
		w.WarpEnd = -1
	}
	w.easeWarp()
}

// easeWarp slows a warp to a time as that comes near.
func (w *World) easeWarp() {
	if w.WarpEnd == 0 {
		return
	}
	if w.Warp = max(1, w.WarpAfter); w.Tick >= w.WarpEnd {
		w.WarpEnd, w.WarpAfter = 0, 0
		return
	}
	left := float64(w.WarpEnd-w.Tick) / w.Rate
	for _, rate := range WarpRates {
		if left > rate*warpLead {
			w.Warp = max(w.Warp, rate)
		}
	}
}
