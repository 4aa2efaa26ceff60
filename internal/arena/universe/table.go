package universe

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/report"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Table is the scores, ranked. It names no account by its number, which depends on who registered first.
type Table struct {
	Map   string `json:"map"`
	Ticks int64  `json:"ticks"`
	Lines []Line `json:"players"`
}

// Line is one player's. Those with equal points and deaths share a rank.
type Line struct {
	Rank    int    `json:"rank"`
	Name    string `json:"name"`
	Team    string `json:"team"`
	Points  int    `json:"points"`
	Mission uint32 `json:"mission"`
	Kills   uint32 `json:"kills"`
	Deaths  uint32 `json:"deaths"`
	Crashes uint32 `json:"crashes"`
	Left    string `json:"left,omitempty"` // why it did not finish a match
}

// NewTable ranks standings.
func NewTable(m *chart.Map, standings []wire.Standing, ticks int64) *Table {
	t := &Table{Map: m.Name, Ticks: ticks, Lines: make([]Line, len(standings))}
	for i, s := range standings {
		t.Lines[i] = Line{Name: s.Name, Points: game.Points(s.Scores), Mission: s.Mission, Kills: s.Kills, Deaths: s.Deaths, Crashes: s.Crashes}
		if int(s.Team) < len(m.Teams) { // an earlier map may have had more
			t.Lines[i].Team = m.Teams[s.Team].Name
		}
	}
	merit := func(a, b Line) int { return cmp.Or(b.Points-a.Points, cmp.Compare(a.Deaths, b.Deaths)) }
	slices.SortFunc(t.Lines, func(a, b Line) int { return cmp.Or(merit(a, b), byName(a.Name, b.Name)) })
	for i := range t.Lines {
		if t.Lines[i].Rank = i + 1; i > 0 && merit(t.Lines[i-1], t.Lines[i]) == 0 {
			t.Lines[i].Rank = t.Lines[i-1].Rank
		}
	}
	return t
}

// verdict is a player's last message of a match. Bots know it by its first words.
func (t *Table) verdict(name string) string {
	l := t.Lines[slices.IndexFunc(t.Lines, func(l Line) bool { return l.Name == name })]
	return fmt.Sprintf("the match is over: rank %d of %d, points %d", l.Rank, len(t.Lines), l.Points)
}

// Write prints the table for people.
func (t *Table) Write(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s after %d ticks (%g s)\n", t.Map, t.Ticks, float64(t.Ticks)/wire.TickRate)
	columns := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "Rank\tPlayer\tTeam\tPoints\tMission\tKills\tDeaths\tCrashes")
	for _, l := range t.Lines {
		fmt.Fprintf(columns, "%d\t%s\t%s\t%d\t%d\t%d\t%d\t%d\n", l.Rank, report.Plain(l.Name), l.Team, l.Points, l.Mission, l.Kills, l.Deaths, l.Crashes)
	}
	_ = columns.Flush() // a Builder never fails
	for _, l := range t.Lines {
		if l.Left != "" {
			fmt.Fprintf(&b, "%s did not finish: %s\n", l.Name, l.Left)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
