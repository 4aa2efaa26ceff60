package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/viewpoint"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// screenOpeners each open one of a channel's links. The page comes last, since it lists the others.
var screenOpeners = []func(*screen) error{(*screen).openViewpoint, (*screen).openDIS, (*screen).openCIGI, (*screen).openPage}

// firstPagePort is channel 0's, and each number has the next.
const firstPagePort = 8400

// receiver is a link of a channel.
type receiver interface {
	io.Closer
	Status() monitor.Status
}

func (s *screen) add(r receiver, run func(context.Context) error, label, format string, args ...any) {
	s.runners, s.closers, s.statuses = append(s.runners, run), append(s.closers, r), append(s.statuses, r.Status)
	s.banner = append(s.banner, fmt.Sprintf("%-9s", label+":")+fmt.Sprintf(format, args...))
}

func (s *screen) openViewpoint() error {
	var link *viewpoint.Channel
	var source netip.AddrPort // not a local, which would go on the heap for every datagram
	link, at, err := viewpoint.OpenChannel(s.settings, s.lan, viewpoint.ChannelOptions{
		Screen: s.picture, Bodies: s.bodies, Notify: func(message string) { tell("%s", message) },
		Other: func(datagram []byte, from netip.AddrPort) bool {
			if !entity.IsDIS(datagram) {
				return false
			}
			source = from
			link.Received(&source, datagram)
			s.forwarded.Feed(datagram, from, time.Now())
			return true
		},
	})
	if link == nil {
		return err
	}
	s.forwarded = entity.New(entity.Options{Monitor: &link.Monitor, Coupled: link.Driven})
	s.picture.AddSource(s.forwarded)
	s.add(link, link.Run, "Host", "viewpoint and DIS on %v, replies to %s", at.Listen, at.Destinations())
	return nil
}

func (s *screen) openDIS() error {
	link, err := openDISChannel(s.settings)
	if link != nil {
		if s.picture.AddSource(link); s.forwarded != nil {
			s.forwarded.Yield(link.Table())
		}
		s.add(link, link.Serve, "DIS", "%v", link.Addr())
	}
	return err
}

func (s *screen) openCIGI() error {
	link, err := openCIGIChannel(s.settings, s.lan, s.picture, s.bodies)
	if link != nil {
		link.Notify = tellText
		s.add(link, link.Run, "CIGI", "udp %v", link.Addr())
	}
	return err
}

func (s *screen) openPage() error {
	addr := s.settings.Get(keyChannelHTTP)
	if strings.EqualFold(addr, "off") {
		if len(s.runners) == 0 {
			return errors.New("with the page and every link off, the channel has nothing to do")
		}
		return nil
	}
	o := channel.ServerOptions{Addr: addr, LAN: s.lan, Links: func() (all []monitor.Status) {
		for _, status := range s.statuses {
			all = append(all, status())
		}
		return all
	}}
	if addr == "" {
		o.Addr = fmt.Sprintf("127.0.0.1:%d", firstPagePort+s.picture.ID())
	}
	page, err := channel.Listen(s.picture, o)
	if err != nil && addr == "" {
		tell("note: %s is in use, perhaps by another channel %d; --id gives each screen its own view", o.Addr, s.picture.ID())
		o.Addr = "127.0.0.1:0"
		page, err = channel.Listen(s.picture, o)
	}
	if err != nil {
		return host.ListenError(keyChannelHTTP, o.Addr, err)
	}
	s.runners = append(s.runners, page.Run)
	s.banner = append([]string{"Picture: " + strings.Join(page.URLs(), "\n         ")}, s.banner...)
	return nil
}
