package soak

import (
	"fmt"
	"math"
)

// peer is `gantry join`, which wins its seat back by its token. A trip is its local brake moving at
// the host, and a knob that the host turns moving in its world.
func peer(s *session) error {
	socket, err := s.listenUDP()
	if err != nil {
		return err
	}
	r, err := s.relay(socket, s.peers)
	if err != nil {
		return err
	}
	r.learns = true
	args := append([]string{"join", r.back.LocalAddr().String(), s.world, "--drive", "shunter", "--token", s.token, "--http", anyPort},
		sets("gauge.listen=off", "krpc.listen=off")...)
	var cockpit string
	var self *program
	return s.through(r, args, func(p *program) (err error) {
		self = p
		cockpit, err = p.word("Cockpit: ")
		return err
	}, func() {
		token, seated := self.lastWord("--token ")
		if !seated {
			return
		}
		s.token = token
		var host, own map[string]float64
		if s.call(s.url("api/v1/vessels/shunter/signals?names=cab.localBrake"), "", &host) &&
			s.call(cockpit+"api/v1/vessels/freight/signals?names=cab.radioVolume", "", &own) && math.Abs(own["cab.radioVolume"]-s.level()) < 0.05 {
			s.saw(host["cab.localBrake"])
		}
		s.call(cockpit+"api/v1/vessels/shunter/controls", fmt.Sprintf(`{"cab.localBrake": %g}`, s.level()), nil)
		s.call(s.url("api/v1/vessels/freight/controls"), fmt.Sprintf(`{"cab.radioVolume": %g}`, s.level()), nil)
	})
}
