package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"
)

// hearsBroadcasts is whether a socket on an interface's address hears that subnet's broadcasts.
const hearsBroadcasts = true

// bindShared leaves a multicast group to package net, which binds every address, as Windows demands.
func bindShared(at netip.AddrPort) (*net.UDPConn, error) {
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		var refused error
		err := raw.Control(func(fd uintptr) {
			refused = syscall.SetsockoptInt(syscall.Handle(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1)
		})
		return errors.Join(err, refused)
	}}
	network := "udp"
	if at.Addr().Is4() {
		network = "udp4"
	}
	conn, err := config.ListenPacket(context.Background(), network, at.String())
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}
