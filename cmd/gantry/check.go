package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/lint"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/settings"
)

const keyCheckDisable = "check.disable"

var checkKeys = []settings.Key{{Name: keyCheckDisable, List: true, Help: "rules that `gantry check` does not report"}}

func checkCommand(in *inputs) *cobra.Command {
	var asJSON, asSARIF, listRules, strict bool
	var disable []string
	c := &cobra.Command{
		Use:   "check PATH…",
		Short: "Find what the game would silently misread in part files and patches",
		Example: `  gantry check GameData/MyMod
  gantry check GameData/MyMod --gamedata "Kerbal Space Program/GameData"`,
		RunE: func(c *cobra.Command, paths []string) error {
			switch {
			case asSARIF && (asJSON || listRules):
				return errors.New("--sarif cannot go with --json or --rules")
			case listRules:
				return printRules(asJSON)
			case len(paths) == 0:
				return fmt.Errorf("usage: %s", c.UseLine())
			}
			options, err := checkOptions(in, disable)
			if err != nil {
				return err
			}
			for i := range paths {
				paths[i] = strings.TrimSuffix(paths[i], `"`) // as for --gamedata
			}
			r, err := lint.Check(paths, options)
			switch {
			case err != nil:
			case asJSON:
				err = report.JSON(os.Stdout, r)
			case asSARIF:
				err = report.JSON(os.Stdout, r.SARIF(".", c.Root().Version))
			default:
				err = printProblems(r.Problems)
			}
			if err != nil {
				return err
			}
			errs, warnings := r.Count(lint.Error), r.Count(lint.Warning)
			tell("%s: %s, %s", counted(r.Files, "file"), counted(errs, "error"), counted(warnings, "warning"))
			if errs > 0 || strict && warnings > 0 {
				return errFailed
			}
			return nil
		},
	}
	c.Flags().BoolVar(&asJSON, "json", false, "print {files, problems: [{file, line, severity, rule, message}]}")
	c.Flags().BoolVar(&asSARIF, "sarif", false, "print a SARIF 2.1.0 log")
	c.Flags().BoolVar(&listRules, "rules", false, "list the rules, and check nothing")
	c.Flags().BoolVar(&strict, "strict", false, "exit with 1 on warnings too")
	c.Flags().StringArrayVar(&disable, "disable", nil, "switch off the rules `A,B` (may repeat)")
	return c
}

func checkOptions(in *inputs, disable []string) (o lint.Options, err error) {
	if o.Context, o.Options, err = in.folders(); err != nil {
		return o, err
	}
	if o.Disabled, err = lint.ParseRules(strings.Join(disable, ",")); err != nil {
		return o, fmt.Errorf("--disable: %w", err)
	}
	for _, e := range in.settings.Entries(keyCheckDisable) {
		rules, err := lint.ParseRules(e.Value)
		if err != nil {
			return o, fmt.Errorf("%s: %s: %w", e.Where, keyCheckDisable, err)
		}
		o.Disabled = append(o.Disabled, rules...)
	}
	return o, nil
}

func printProblems(problems []lint.Problem) error {
	out := bufio.NewWriter(os.Stdout)
	for _, p := range problems {
		fmt.Fprintln(out, report.Plain(fmt.Sprintf("%s:%d: %s: %s [%s]", p.File, p.Line, p.Severity, p.Message, p.Rule)))
	}
	return out.Flush()
}

func printRules(asJSON bool) error {
	if asJSON {
		return report.JSON(os.Stdout, lint.Rules)
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, r := range lint.Rules {
		fmt.Fprintf(out, "%s\t%s\t%s\n", r.Name, r.Severity, r.Summary)
	}
	return out.Flush()
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
