package main

import (
	"github.com/gantry-sim/gantry/internal/link/dis"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
)

func openDIS(w *wiring) error {
	link, err := dis.Open(w.settings)
	if link == nil {
		return err
	}
	w.director.Watch(link)
	w.director.Supply(link)
	w.routes[dis.Route] = link.Entities()
	w.add(link, "DIS", "udp %s (%s)", link.Addr(), link.Identity())
	w.risks = append(w.risks, "DIS has no password: whoever reaches its address sees the vessels and can add entities to the picture.")
	return nil
}

// forwardDIS passes the exercise, if there is one, to the channels that listen at to. Call resend
// when one of them starts.
func (w *wiring) forwardDIS(send func(datagram []byte), to []udp.Address) (resend func()) {
	for _, l := range w.links {
		if link, ok := l.(*dis.Link); ok {
			link.Forward(send, to)
			return link.Resend
		}
	}
	return func() {}
}

// openDISChannel returns nil, nil unless the channel is to hear an exercise for itself.
func openDISChannel(set *settings.Settings) (*dis.Link, error) { return dis.OpenChannel(set) }
