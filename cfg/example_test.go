package cfg_test

import (
	"fmt"
	"log"

	"github.com/gantry-sim/gantry/cfg"
)

func ExampleParse() {
	root, warnings, err := cfg.Parse("tank.cfg", []byte("PART\n{\n name = tank // small\n mass 2\n}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(root.Child("PART").Get("name"))
	fmt.Println(warnings[0])
	// Output:
	// tank
	// tank.cfg:4: "mass 2" is ignored: it has no "=", and no "{" follows it
}

func ExampleUnmarshal() {
	root, _, err := cfg.Parse("engine.cfg", []byte(`
		maxThrust = 215
		atmosphereCurve
		{
			key = 0 320
			key = 1 250
		}`))
	if err != nil {
		log.Fatal(err)
	}
	engine := struct {
		Thrust float64        `cfg:"maxThrust,kN,required" range:"0,"`
		Limit  float64        `cfg:"thrustPercentage,percent"`
		Isp    cfg.FloatCurve `cfg:"atmosphereCurve"`
	}{Limit: 1}
	if err := cfg.Unmarshal(root, &engine); err != nil {
		log.Fatal(err)
	}
	fmt.Println(engine.Thrust, engine.Limit, engine.Isp.Evaluate(0.5))

	root.Set("maxThrust", "lots")
	fmt.Println(cfg.Unmarshal(root, &engine))
	// Output:
	// 215000 1 285
	// engine.cfg:2: maxThrust: expected a number, found "lots"
}

func ExampleMarshal() {
	part := struct {
		Mass   float64     `cfg:"mass,t"`
		Offset cfg.Vector3 `cfg:"CoMOffset"`
	}{1250, cfg.Vector3{Y: -0.5}}
	var root cfg.Node
	if err := cfg.Marshal(root.AddNode("PART"), part); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", root.Append(nil))
	// Output:
	// PART
	// {
	// 	mass = 1.25
	// 	CoMOffset = 0,-0.5,0
	// }
}
