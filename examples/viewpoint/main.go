// Viewpoint is a small host for Gantry's visual channels. It circles a tank, ranges it with a laser
// and lets it fire. It uses only the standard library and the flat frame; see docs/viewpoint.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/signal"
	"time"
)

// The scene, in metres. By default a channel's first site is 50 km east and north of its corner.
const (
	tankID      uint32 = 1
	east, north        = 50000.0, 50400.0
	radius, up         = 40.0, 12.0 // of the eye's circle round the tank
	frameRate          = 50
)

func main() {
	send := flag.String("send", "127.0.0.1:5069", "the `address` of a channel, or a broadcast address for several")
	listen := flag.String("listen", "127.0.0.1:5070", "the `address` for replies")
	seconds := flag.Float64("for", 0, "stop after so many `seconds`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := open(ctx, *send, *listen, *seconds)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func open(ctx context.Context, send, listen string, seconds float64) error {
	to, err := net.ResolveUDPAddr("udp4", send)
	if err != nil {
		return err
	}
	conn, err := net.ListenPacket("udp4", listen)
	if err != nil {
		return err
	}
	defer conn.Close()
	if seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
		defer cancel()
	}
	return (&host{conn: conn, to: to, out: os.Stdout}).run(ctx)
}

type host struct {
	conn   net.PacketConn
	to     net.Addr
	out    io.Writer
	ground float64 // m above sea level at the tank, once a channel has said
	laser  string
}

func (h *host) run(ctx context.Context) error {
	began := time.Now()
	for n := 0; ctx.Err() == nil; n++ {
		if _, err := h.conn.WriteTo(h.frame(n), h.to); err != nil {
			return err
		}
		if err := h.listen(began.Add(time.Duration(n+1) * time.Second / frameRate)); err != nil {
			return err
		}
	}
	_, err := h.conn.WriteTo(message(restart, allChannels, padding), h.to)
	return err
}

// frame is one cycle's datagram.
func (h *host) frame(n int) (b []byte) {
	add := func(kind byte, values ...any) { b = append(b, message(kind, values...)...) }
	t := float64(n+1) / frameRate
	bearing := t / 5 // of the eye from the tank
	if n%(frameRate/2) == 0 {
		// These do no harm when repeated, and so a channel that starts late catches up.
		add(startClient, allChannels, uint16(3))
		add(timeOfDay, natural, natural, natural, natural, float32(40000), [3]float32{4.2, 0.5, 0}, 0.0)
		add(createModel, tankID, [8]byte{1, 1, 0, 0, 1}, uint8(2), uint8(4), padding, []uint32{0, 4096}, []byte("Tank"))
		add(overlayCommand, op(2), op(7, [3]float32{0, 0, 0.05}), op(8, [3]float32{-0.2, -0.6, 0.06}, []byte(h.laser)))
		add(terrainRequest, uint32(1), uint32(n), allChannels, padding, [3]float64{east, north, 0})
	}
	const hull, turretAzimuth = 0x3F, 1 << 9
	add(updateModel, uint32(1), [3]float64{east, north, h.ground}, tankID, uint32(hull|turretAzimuth), [6]float32{3: 1}, float32(math.Sin(t/2)))
	if n%(4*frameRate) == 2*frameRate {
		add(showEffect, [3]float64{east + 25, north + 15, h.ground}, uint32(0), float32(0))
	}
	eye := [3]float64{east + radius*math.Sin(bearing), north + radius*math.Cos(bearing), h.ground + 1 + up}
	add(clientUpdate, t, eye, [3]float32{float32(math.Mod(bearing+math.Pi, 2*math.Pi)), float32(-math.Atan2(up, radius)), 0}, uint32(0))
	if n%(frameRate/2) == frameRate/4 { // by when the ground's height has come
		add(losRequest, uint32(1), uint32(n), allChannels, padding, [2]float32{0, 0})
	}
	return b
}

// listen reads replies until the next frame is due.
func (h *host) listen(until time.Time) error {
	if err := h.conn.SetReadDeadline(until); err != nil {
		return err
	}
	buffer := make([]byte, 1472)
	for {
		n, _, err := h.conn.ReadFrom(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
		for datagram := buffer[:n]; len(datagram) >= 12; {
			h.read(datagram)
			length := int(datagram[8]) | int(datagram[9])<<8
			datagram = datagram[min(max(length, 12), len(datagram)):]
		}
	}
}

func (h *host) read(message []byte) {
	var height heightAnswer
	var hit rangeAnswer
	if _, ok := firstAnswer(message, terrainReply, &height); ok {
		h.ground = height.Height
	} else if channel, ok := firstAnswer(message, laserRange, &hit); ok && hit.Hit != 0 {
		h.laser = fmt.Sprintf("RANGE %.0f m", hit.Distance)
		fmt.Fprintf(h.out, "channel %d: model %d at %.1f m, %.1f m above the ground\n", channel, hit.Model, hit.Distance, hit.At[2]-h.ground)
	}
}
