package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim"
)

func craftCommand(in *inputs) *cobra.Command {
	var asJSON bool
	var bodyName string
	c := &cobra.Command{
		Use:   "craft FILE|NAME",
		Short: "Show a craft's mass and cost, and each stage's thrust, burn time and delta-v",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := in.load(); err != nil {
				return err
			}
			blueprint, err := in.catalog.Craft(args[0])
			if err != nil {
				in.report()
				return err
			}
			in.report(blueprint)
			system, err := in.catalog.System(in.catalog.SystemOf(bodyName, ""))
			if err != nil {
				return err
			}
			at, err := system.Body(cmp.Or(bodyName, system.Home.Name))
			if err != nil {
				return err
			}
			craft, err := report.NewCraft(blueprint, at)
			if err != nil {
				return err
			}
			if asJSON {
				return report.JSON(os.Stdout, craft)
			}
			return craft.Write(os.Stdout)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON, in SI units and for vacuum")
	c.Flags().StringVar(&bodyName, "body", "", "give TWR and sea-level figures for the planet or moon `NAME` (default Kerbin)")
	return c
}

func partsCommand(in *inputs) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "parts [NAME]",
		Short: "List the catalogue of parts, or show one",
		Args:  arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := in.load(); err != nil {
				return err
			}
			defer in.report() // compiling a part may add a warning
			names, parts := args, []report.Part{}
			if len(args) == 0 {
				names = in.catalog.PartNames()
			}
			for _, name := range names {
				switch def, err := in.catalog.Part(name); {
				case err == nil:
					parts = append(parts, report.NewPart(def))
					if fault := in.catalog.OutfitFault(name); fault != nil {
						in.catalog.Warnings = append(in.catalog.Warnings, cfg.Warning{Rule: "bad-switch", Msg: fault.Error()})
					}
				case len(args) > 0:
					return err
				default:
					tell("warning: %v; the part %q is left out", err, name)
				}
			}
			switch {
			case asJSON:
				return report.JSON(os.Stdout, parts)
			case len(args) > 0:
				return parts[0].Write(os.Stdout)
			}
			return report.WriteParts(os.Stdout, parts)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON, with masses in kg")
	return c
}

func signalsCommand(in *inputs) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "signals [SCENARIO|CRAFT|SAVE]",
		Short: "List the signals that can be read and set; with a scenario or craft, its parts' too",
		Args:  arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			_, world, err := new(start).open(in, append(args, "pad")[0])
			if err != nil {
				return err
			}
			var list []report.Signal
			for _, s := range world.Catalog(world.Find(sim.Active)) {
				if len(args) > 0 || !s.OfPart() {
					list = append(list, report.NewSignal(&s.Info))
				}
			}
			if asJSON {
				return report.JSON(os.Stdout, list)
			}
			return report.WriteSignals(os.Stdout, list)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return c
}
