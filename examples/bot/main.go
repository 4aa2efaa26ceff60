// This bot flies from target to target.
package main

import (
	"context"
	"log"

	"github.com/gantry-sim/gantry/bot"
)

func main() {
	if err := bot.Fly(context.Background(), bot.Env(), pilot); err != nil {
		log.Fatal(err)
	}
}

func pilot(_ *bot.Bot, ship *bot.Ship) {
	var want bot.Vec // the movement to have: none, until the beam finds the target
	beam := ship.ScanDirection + 30
	if target, seen := ship.Target(); seen {
		beam = target.Position.Sub(ship.Position).Angle()
		want = bot.Polar(beam, 1.5)
	}
	push := want.Sub(ship.Movement)
	ship.Scan(beam)
	ship.Face(push.Angle())
	ship.SetEngine(push.Dot(bot.Polar(ship.Direction, 1)) / 10) // only as much as points the right way
}
