package proxy

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

var errChat = fmt.Errorf("a line of chat must have 1 to %d characters, and no control characters", wire.MaxChat)

func (s *Proxy) say(p *player, request *wire.Packet) *wire.Exception {
	r := wire.Read(request.Payload)
	text := r.Text()
	if r.End() != nil || text == "" || utf8.RuneCountInString(text) > wire.MaxChat || strings.ContainsFunc(text, unicode.IsControl) {
		return badArgument("message", errChat)
	}
	if !p.listed() {
		return invalid("an observer cannot chat, since no one would know who spoke")
	}
	hearers, no := s.hearers(p, request)
	if no != nil {
		return no
	}
	if p.refill(); p.lines < 1 {
		return invalid("too much chat; wait a second")
	}
	p.lines--
	line := &wire.Packet{Command: request.Command - wire.SayPlayer + wire.ChatPlayer, Base: p.id, Payload: request.Payload}
	for _, to := range hearers {
		s.tell(to, line)
	}
	return s.answer(p, request, 0, nil)
}

func (s *Proxy) hearers(p *player, request *wire.Packet) (hearers []*player, no *wire.Exception) {
	if request.Command == wire.SayPlayer {
		to := s.players[request.Base]
		if to == nil || to.ended || !to.listed() {
			return nil, badArgument("player", fmt.Errorf("player %d is not online", request.Base))
		}
		return []*player{to}, nil
	}
	u, no := s.reach(p, request)
	toTeam := request.Command == wire.SayTeam
	switch {
	case no != nil:
		return nil, no
	case (p.at != u || !p.placed) && p.privileges(u)&wire.MayManage == 0:
		return nil, refuse(wire.NotJoined)
	case toTeam && (int(request.Sub) >= len(u.teams) || u.teams[request.Sub] == nil):
		return nil, badArgument("team", fmt.Errorf("there is no team %d", request.Sub))
	}
	for _, to := range u.visitors {
		if to.placed && to.team == request.Sub || !toTeam && to.present() {
			hearers = append(hearers, to)
		}
	}
	return hearers, nil
}
