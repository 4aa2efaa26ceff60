// Package sweep flies one scenario many times, with some values changed from run to run, and describes the outcome.
//
// A run is a pure function of the plan, the kit and its number. So rows may be made in any order, on any
// machine with the same build, or twice, and the table still has the same bytes.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/sweep/kit"
	"github.com/gantry-sim/gantry/internal/sweep/vary"
)

// Plan is all that decides a run's row but the scenario. Journals store it.
type Plan struct {
	Seed    int64    `json:"seed"`
	Vary    []string `json:"vary"`
	Length  float64  `json:"for"` // s; negative if none was given
	Until   string   `json:"until"`
	At      []string `json:"at"`
	Expect  []string `json:"expect"`
	Signals []string `json:"signals"`
	Command []string `json:"command"` // the user's script, if it flies the runs
	Timeout float64  `json:"timeout"` // s by the clock that the script may take; 0 for no limit
}

// Limits of a plan.
const (
	maxPlanItems = 10000 // cues, and expectations
	maxTimeout   = 1e9   // s
)

// check is for a plan from a queue, which no flag has vetted.
func (p *Plan) check() error {
	switch {
	case p.Length > flatout.MaxLength:
		return fmt.Errorf("--for takes up to %g seconds", flatout.MaxLength)
	case p.Timeout < 0 || p.Timeout > maxTimeout:
		return fmt.Errorf("--timeout takes 0 to %g seconds", maxTimeout)
	case len(p.At) > maxPlanItems || len(p.Expect) > maxPlanItems:
		return fmt.Errorf("a sweep takes up to %d each of --at and --expect", maxPlanItems)
	}
	return nil
}

// Inputs are all that another machine needs to fly a sweep's runs.
type Inputs struct {
	Plan  Plan
	Kit   []byte
	Files []File // the script's
}

// Column is a varied name or a signal.
type Column struct {
	Name, Unit string
	Kind       signal.Kind
}

// Script flies a run in place of Run.Fly, with more in its environment. failure is the run's, and err ends
// the sweep. It is called from many goroutines.
type Script func(ctx context.Context, run *flatout.Run, env []string) (ending flatout.Ending, failure, err error)

// Sweep is a plan that has been checked and resolved. Many goroutines may fly its runs at once.
type Sweep struct {
	Plan
	Kit       *kit.Kit
	Variables vary.Set
	// Varied has a column for each variable, and Measured one for the time and each signal.
	Varied, Measured []Column
	Script           Script // must be set if the plan has a command

	knobs []*kit.Knob // for each variable; nil if it is not of the world
	moves map[int]int // the cue whose time a variable is
	cues  []flatout.Cue
}

// Open resolves every name in a plan, so that a slip is found before anything flies.
func Open(in *Inputs) (s *Sweep, err error) {
	if err := in.Plan.check(); err != nil {
		return nil, err
	}
	s = &Sweep{Plan: in.Plan, moves: map[int]int{}}
	if s.Variables, err = vary.ParseAll(s.Vary); err != nil {
		return nil, fmt.Errorf("--vary: %w", err)
	}
	if s.Kit, err = kit.Unpack(in.Kit); err != nil {
		return nil, err
	}
	for _, text := range s.At {
		cue, err := flatout.ParseCue(text)
		if err != nil {
			return nil, fmt.Errorf("--at: %w", err)
		}
		s.cues = append(s.cues, cue)
	}
	for i := range s.Variables {
		if err := s.resolve(&s.Variables[i]); err != nil {
			return nil, fmt.Errorf("--vary: %w", err)
		}
	}
	f, err := s.equip(s.Kit.Usual(), s.cues)
	if err != nil {
		return nil, err
	}
	for _, r := range f.readings {
		c := Column{r.Name, r.Unit, r.Kind}
		if slices.ContainsFunc(s.Varied, func(v Column) bool { return v.Name == c.Name }) {
			c.Name += " at end"
		}
		s.Measured = append(s.Measured, c)
	}
	return s, nil
}

// IsCraft reports whether a varied name is that of a vessel's craft, whose values must be packed in the kit.
func IsCraft(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "vessel.") && strings.HasSuffix(name, ".craft")
}

// A variable called env.NAME is for the script's environment.
const envPrefix = "env."

var envName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (s *Sweep) resolve(v *vary.Variable) (err error) {
	column := Column{Name: v.Column(), Kind: signal.Number}
	if v.Words != nil {
		column.Kind = signal.Text
	}
	var knob *kit.Knob
	switch group, rest, _ := strings.Cut(strings.ToLower(v.Name), "."); {
	case group == "at":
		n, err := strconv.Atoi(rest)
		if err != nil || n < 1 || n > len(s.cues) || v.Factor {
			return fmt.Errorf("%s: at.N=SECONDS is the time of the Nth --at, and there are %d", v.Name, len(s.cues))
		}
		column.Unit, s.moves[len(s.knobs)] = "s", n-1
	case strings.HasPrefix(v.Name, envPrefix):
		if s.Command == nil || v.Factor || !envName.MatchString(rest) {
			return fmt.Errorf("%s: env.NAME=VALUES sets NAME, of letters, digits and _, for the script that is named after --", v.Name)
		}
	case group == "part" && slices.ContainsFunc(s.Variables, func(v vary.Variable) bool { return IsCraft(v.Name) }):
		return fmt.Errorf("%s: a sweep varies crafts or their parts, not both", v.Name)
	default:
		if knob, err = s.Kit.Knob(v.Name, v.Factor); err != nil {
			return err
		}
		column.Unit = knob.Unit
	}
	s.Varied, s.knobs = append(s.Varied, column), append(s.knobs, knob)
	return nil
}

// Env is what a run adds to its script's environment.
func (s *Sweep) Env(run int) []string {
	env := []string{fmt.Sprint("GANTRY_RUN=", run), fmt.Sprint("GANTRY_SEED=", s.Seed)}
	for i, value := range s.Values(run) {
		if name, ok := strings.CutPrefix(s.Variables[i].Name, envPrefix); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Values are a run's, one for each variable.
func (s *Sweep) Values(run int) []string { return s.Variables.Values(s.Seed, run) }

// Start builds a run's world and gives its cues.
func (s *Sweep) Start(run int) (*sim.World, []flatout.Cue, error) {
	cues, values := slices.Clone(s.cues), s.Values(run)
	for i, value := range values {
		if cue, ok := s.moves[i]; ok {
			seconds, err := strconv.ParseFloat(value, 64)
			if err != nil || !(seconds >= 0 && seconds <= flatout.MaxLength) {
				return nil, nil, fmt.Errorf("%s takes 0 to %g seconds, not %s", s.Varied[i].Name, flatout.MaxLength, value)
			}
			cues[cue].Time = seconds
		}
	}
	w, err := s.Kit.World(s.knobs, values)
	return w, cues, err
}

// trials is how many runs must all fail to start for a sweep to be refused.
const trials = 32

// Try refuses a sweep of which no run seems able to start, since a value is of the wrong kind or out of range.
func (s *Sweep) Try(runs int) error {
	var first error
	for i := range min(runs, trials) {
		_, _, err := s.Start(1 + i*(runs-1)/max(1, min(runs, trials)-1))
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return fmt.Errorf("--vary: with %s: %w", s.Describe(1), first)
}

// Describe lists a run's values for people.
func (s *Sweep) Describe(run int) string {
	values := s.Values(run)
	for i, c := range s.Varied {
		values[i] = c.Name + "=" + values[i]
	}
	return strings.Join(values, ", ")
}
