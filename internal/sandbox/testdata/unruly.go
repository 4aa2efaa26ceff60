// The tests lay this file over examples/plugins/modules, so that one build serves them all.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/plugin"
)

func init() {
	plugin.Register("Unruly", func() plugin.Module { return new(Unruly) })
	plugin.Register("Forgetful", func() plugin.Module { return new(Forgetful) })
	plugin.Register("Idle", func() plugin.Module { return new(Idle) })
	plugin.Register("Stuck", func() plugin.Module { return new(Stuck) })
	plugin.RegisterVersion("Clerk", 2, func() plugin.Module { return &Clerk{Count: 3} })
}

// Unruly does whatever Act says, in every tick.
type Unruly struct {
	plugin.Base
	Act   string  `cfg:"act" field:",persist,control"`
	Value float64 `field:"value,persist"`
}

var hoard [][]byte

func deeper(n int) int { return deeper(n+1) + 1 }

func (u *Unruly) OnAwake() {
	u.AddEvent(plugin.EventSpec{Name: "Echo"}, func() { u.SendEvent("Echo") })
}

func (u *Unruly) OnLoad(*plugin.Node) error {
	if u.Act == "early" {
		u.RequestResource("LiquidFuel", 1)
	}
	return nil
}

func (u *Unruly) OnSave(*plugin.Node) {
	if u.Act == "unsaveable" {
		panic("no")
	}
}

func (u *Unruly) Update(float64) {
	switch u.Act {
	case "panic":
		_ = hoard[len(hoard)]
	case "loop":
		for {
		}
	case "recurse":
		deeper(0)
	case "grow":
		hoard = append(hoard, make([]byte, 4<<20))
	case "force":
		u.AddForce(plugin.Vec{X: math.NaN()}, plugin.Vec{})
	case "heat":
		u.AddHeat(math.Inf(1))
	case "field":
		u.Value = math.NaN()
	case "request":
		u.RequestResource("LiquidFuel", math.NaN())
	case "text":
		u.Act = strings.Repeat("x", 5000)
	case "echo":
		u.SendEvent("Echo")
	case "sleep":
		time.Sleep(time.Second)
	case "print":
		u.Act = ""
		fmt.Println("now", time.Now().UnixMilli())
	case "dice":
		u.Value += u.Random()
	case "vanish":
		u.DestroyPart()
	}
}

// Forgetful breaks the rules: it keeps state that it does not save, makes garbage, and in the end
// works ever harder until it is stopped.
type Forgetful struct {
	plugin.Base
	Ticks int `field:"ticks"`
}

var everyone int

func (f *Forgetful) OnStart(plugin.StartState) { f.Log("started"); everyone++ }
func (f *Forgetful) OnSave(n *plugin.Node)     { everyone++; hoard = append(hoard, make([]byte, 999)) }

func (f *Forgetful) FixedUpdate(float64) {
	f.Ticks++
	everyone++
	hoard = [][]byte{make([]byte, 100_000)}
	gain := plugin.Setting("gain", 1.0)
	f.AddForce(plugin.Vec{Y: gain * (float64(everyone%7) + rand.Float64())}, f.Flight().Center)
	if f.Ticks == 10 {
		_ = plugin.AppendFile("visits.txt", []byte("x"))
	}
	for range max(0, f.Ticks-100) * 4_000_000 {
		everyone++
	}
}

// Idle has a hook and two fields, and no work of its own.
type Idle struct {
	plugin.Base
	A float64 `field:"a,persist"`
	B bool    `field:"b,persist"`
}

func (*Idle) FixedUpdate(float64) {}

// Stuck is an engine that only delta-v breaks.
type Stuck struct{ Rocket }

func (s *Stuck) Burn(dt float64) {
	if s.Rocket.Burn(dt); s.Flight().Estimating {
		panic("not now")
	}
}

// Clerk has a field of every type, and runs orders on its folder.
type Clerk struct {
	plugin.Base
	Order  string     `field:"order,control"`
	Answer string     `field:"answer"`
	Count  int        `cfg:"count" field:",persist,control" range:"0,9" gui:"Count"`
	Angle  float64    `cfg:"angle,deg" field:",persist,control" unit:"deg"`
	Aim    plugin.Vec `cfg:"aim" field:",persist"`
	Turn   [4]float64 `cfg:"turn" field:",persist"`
	From   int        `field:"from"`
}

func (c *Clerk) OnLoad(n *plugin.Node) error { c.From = n.Version(); return nil }

func (c *Clerk) OnChange(field string) {
	verb, name, _ := strings.Cut(c.Order, " ")
	var answer any
	switch {
	case field != "order":
		answer = fmt.Sprint(c.Count, c.Angle, c.Aim, c.Turn)
		c.Count, c.Aim.Z = c.Count*2, 7
		c.ShowField("count", false)
	case verb == "read":
		data, err := plugin.ReadFile(name)
		answer = fmt.Sprintf("%s %v", data, err)
	case verb == "write":
		answer = plugin.WriteFile(name, []byte("mine"))
	case verb == "fill":
		answer = plugin.AppendFile(name, make([]byte, 3<<20))
	case verb == "remove":
		answer = plugin.RemoveFile(name)
	case verb == "list":
		answer = plugin.Files()
	case verb == "get":
		answer = fmt.Sprint(plugin.Setting("on", false), plugin.Setting("n", -1), plugin.Setting("x", 0.5), plugin.Setting("v", plugin.Vec{}), plugin.Setting("s", "none"))
	case verb == "set":
		answer = fmt.Sprint(plugin.SetSetting("on", true), plugin.SetSetting("n", 7), plugin.SetSetting("x", 0.1),
			plugin.SetSetting("v", plugin.Vec{X: 1, Y: 2, Z: 3}), plugin.SetSetting("s", " <a & b>"))
	}
	c.Answer = fmt.Sprint(answer)
}
