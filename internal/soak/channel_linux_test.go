package soak

import (
	"fmt"
	"net/netip"
)

func screen(s *session) error {
	r, err := s.relay(s.screen, s.viewpoint)
	if err != nil {
		return err
	}
	return channel(s, r, 0, "viewpoint and DIS on ", "viewpoint.listen="+anyPort, "viewpoint.send="+r.back.LocalAddr().String())
}

func generator(s *session) error {
	r, err := s.relay(s.generator, s.cigi)
	if err != nil {
		return err
	}
	return channel(s, r, 1, "CIGI:    udp ", "viewpoint.listen=off", "cigi.listen="+anyPort, "cigi.send="+r.back.LocalAddr().String())
}

// channel is `gantry channel`. A trip is a view that the host sets reaching it, and its answer to a question.
func channel(s *session, r *relay, id int, label string, settings ...string) error {
	var picture string
	args := append([]string{"channel", "--id", fmt.Sprint(id), "--http", anyPort}, sets(settings...)...)
	return s.through(r, args, func(p *program) error {
		word, err := p.word(label)
		if err != nil {
			return err
		}
		at, err := netip.ParseAddrPort(word)
		if err != nil {
			return err
		}
		r.far.Store(&at)
		picture, err = p.word("Picture: ")
		return err
	}, func() {
		var shown struct{ View struct{ Yaw float64 } }
		if s.call(s.url("api/v1/visual/ground?via="+s.name), `{"points": [{"latitude": -0.0486, "longitude": -74.72}]}`, nil) &&
			s.call(picture+"api/v1/channel", "", &shown) {
			s.saw(shown.View.Yaw)
		}
		s.call(s.url(fmt.Sprintf("api/v1/visual/channels/%d/view", id)), fmt.Sprintf(`{"yaw": %g}`, s.level()), nil)
	})
}
