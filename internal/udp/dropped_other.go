//go:build !linux

package udp

import "net"

func dropped(*net.UDPConn) uint64 { return 0 }
