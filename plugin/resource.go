package plugin

// Tap is a part's connection to the tanks of one resource.
type Tap struct {
	name        string
	slot, index int32
}

// Tap connects to a resource. Call it in OnLoad, so that a wrong name is an error in the part file.
func (b *Base) Tap(resource string) (Tap, error) {
	for _, t := range b.taps {
		if t.name == resource {
			return t, nil
		}
	}
	t := Tap{resource, b.slot, hostTap(b.slot, resource)}
	if t.index < 0 {
		return t, result(t.index)
	}
	b.taps = append(b.taps, t)
	return t, nil
}

// RequestResource is Tap and then Request. An unknown resource gives 0.
func (b *Base) RequestResource(resource string, demand float64) float64 {
	t, err := b.Tap(resource)
	if err != nil {
		return 0
	}
	return t.Request(demand)
}

// Request draws demand units, or stores them if demand is negative. It returns what was moved, with the same sign.
func (t Tap) Request(demand float64) float64 { return hostFlow(t.slot, t.index, flowRequest, demand) }

// Offer stores a supply. Call it in Update: what finds no room can still be drawn during this tick.
func (t Tap) Offer(supply float64) { hostFlow(t.slot, t.index, flowOffer, supply) }

// Available is the amount in the tanks within reach.
func (t Tap) Available() float64 { return hostFlow(t.slot, t.index, flowAvailable, 0) }

// Capacity is their size.
func (t Tap) Capacity() float64 { return hostFlow(t.slot, t.index, flowCapacity, 0) }

// Density is the mass of a unit, in kg.
func (t Tap) Density() float64 { return hostFlow(t.slot, t.index, flowDensity, 0) }
