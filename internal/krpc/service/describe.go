package service

import (
	"fmt"
	"html"
	"slices"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

func xml(doc string) string {
	if doc == "" {
		return ""
	}
	return "<doc><summary>" + html.EscapeString(doc) + "</summary></doc>"
}

// Describe returns the answer to GetServices. A procedure's id is its place in its service, from 1.
func (r *Registry) Describe() wire.Services {
	var all wire.Services
	for _, s := range r.Services {
		d := wire.Service{Name: s.Name, Doc: xml(s.Doc)}
		for _, p := range s.Procedures {
			procedure := wire.Procedure{Name: p.Name, Doc: xml(p.Doc), Result: p.Result, Nullable: p.Nullable}
			for _, q := range p.Parameters {
				procedure.Parameters = append(procedure.Parameters, q.Parameter)
			}
			d.Procedures = append(d.Procedures, procedure)
		}
		for _, c := range s.Classes {
			d.Classes = append(d.Classes, wire.Named{Name: c.Class, Doc: xml(c.ClassDoc)})
		}
		for _, e := range s.Enums {
			d.Enums = append(d.Enums, wire.Enum{Name: e.Name, Doc: xml(e.Doc), Values: e.Values})
		}
		if s.Name == "KRPC" {
			d.Exceptions = []wire.Named{
				{Name: invalidOperation, Doc: xml("The call cannot be carried out as things stand.")},
				{Name: argument, Doc: xml("An argument is wrong.")},
				{Name: argumentNull, Doc: xml("An argument is null, and may not be.")},
				{Name: argumentOutOfRange, Doc: xml("An argument is too large or too small.")},
			}
		}
		all = append(all, d)
	}
	return all
}

// Signature gives the procedure on one line, with a question mark after each type that may be null.
func (p *Procedure) Signature() string {
	mark := map[bool]string{true: "?"}
	parameters := make([]string, len(p.Parameters))
	for i, q := range p.Parameters {
		parameters[i] = fmt.Sprintf("%s %v%s", q.Name, q.Type, mark[q.Nullable])
		if q.HasDefault {
			parameters[i] += " = " + q.Written
		}
	}
	return fmt.Sprintf("%v(%s) %v%s", p, strings.Join(parameters, "; "), p.Result, mark[p.Nullable])
}

// Listing returns a sorted line for each procedure and enumeration.
func (r *Registry) Listing() []string {
	var lines []string
	for _, s := range r.Services {
		for _, p := range s.Procedures {
			lines = append(lines, p.Signature())
		}
		for _, e := range s.Enums {
			line := "enum " + s.Name + "." + e.Name
			for _, v := range e.Values {
				line += fmt.Sprintf(" %s=%d", v.Name, v.Value)
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}
