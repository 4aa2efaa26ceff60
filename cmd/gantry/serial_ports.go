package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
)

func serialCommands(in *inputs) []*cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "ports [PORT...]",
		Short: "List the serial ports, and say which are busy",
		Long: `List the serial ports, and say which are busy.

Those that are named here or in the settings are listed too, even if they are missing.`,
		RunE: func(c *cobra.Command, named []string) error {
			s, err := settings.Load(keys, in.config, in.sets)
			if err != nil {
				return err
			}
			for _, value := range slices.Concat(s.List("uart"), s.List("uart2"), s.List("simpit")) {
				if port, _, err := serialport.ParseAddress(value, 0); err == nil && !strings.EqualFold(value, "off") {
					named = append(named, port.Name)
				}
			}
			ports, err := serialport.List(named...)
			switch {
			case err != nil:
				return fmt.Errorf("cannot list the serial ports: %w", err)
			case asJSON:
				return json.NewEncoder(c.OutOrStdout()).Encode(append([]serialport.Info{}, ports...))
			case len(ports) == 0:
				tell("No serial ports were found. Is the device plugged in, with a cable that carries data?")
				return nil
			}
			return printPorts(c.OutOrStdout(), ports)
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return []*cobra.Command{c}
}

func printPorts(out io.Writer, ports []serialport.Info) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Port\tState\tDevice")
	for _, p := range ports {
		if p.Holder != "" {
			p.State += " (" + p.Holder + ")"
		}
		device := cmp.Or(strings.TrimSpace(p.Description+" "+p.StableName), "-")
		fmt.Fprintf(table, "%s\t%s\t%s\n", report.Plain(p.Name), report.Plain(p.State), report.Plain(device))
	}
	return table.Flush()
}
