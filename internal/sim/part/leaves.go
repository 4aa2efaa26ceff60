package part

// Leaves is the stage in which the part is dropped, or −1 if it stays to the end.
func (p *Part) Leaves() int { return int(p.leaves) }
