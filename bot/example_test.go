package bot_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gantry-sim/gantry/bot"
)

// This turret stays where it starts, and shoots at where an enemy will be.
func ExampleFly() {
	err := bot.Fly(context.Background(), bot.Env(), func(b *bot.Bot, ship *bot.Ship) {
		if enemy, seen := ship.Enemy(); seen {
			way := enemy.Position.Sub(ship.Position)
			ticks := way.Len() / 6
			ship.Face(way.Add(enemy.Movement.Sub(ship.Movement).Scale(ticks)).Angle())
			if b.Tick%12 == 0 {
				ship.Shoot(int(ticks)+1, 0)
			}
		}
	})
	if err != nil {
		log.Fatal(err)
	}
}

// A fleet needs its own loop.
func ExampleConnect() {
	b, err := bot.Connect(context.Background(), bot.Env())
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	err = b.Join("", "")
	for i := 0; i < 3 && err == nil; i++ {
		_, err = b.Register(fmt.Sprint("ship ", i))
	}
	for ; err == nil; err = b.Next() {
		for _, ship := range b.Ships {
			ship.Continue()
			ship.SetEngine(0.01)
		}
	}
	log.Print(err)
}

func ExampleTurn() {
	way := bot.Vec{X: 10, Y: 10}.Sub(bot.Vec{X: 10})
	fmt.Println(way.Angle(), bot.Turn(350, way.Angle()))
	// Output: 90 100
}
