package lint

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain"
	"runnel/analysis/text"
)

func init() { register(rule{Rows: checkFanOuts}) }

// checkFanOuts reports the first aggregate that each join misleads. The others have the same cause.
func checkFanOuts(rows *grain.Result) {
	type cause struct {
		node, table string
		join        int
	}
	var reported []cause
	for _, found := range rows.FanOuts {
		if of := (cause{found.Node, found.Table, found.Join}); !slices.Contains(reported, of) {
			reported = append(reported, of)
			rows.Report(describeFanOut(rows, found))
		}
	}
}

func describeFanOut(rows *grain.Result, found grain.FanOut) bind.Problem {
	call, join := found.Call, "the join"
	note := bind.Note{Message: fmt.Sprintf("'%s' has one row per %s, and this join does not match on that", found.By, found.Key)}
	if found.Node == "" {
		note.Span = rows.Joins[found.Join].Span()
	} else {
		join, note.Join = "a join in '"+found.In+"'", &diag.JoinOf{Node: found.Node, Number: found.Join}
	}
	problem := bind.Problem{
		Code: diag.FanOut, Severity: diag.Warning, Span: call.Span, Related: []bind.Note{note},
		Message: fmt.Sprintf("This %s takes a row of '%s' several times: %s repeats it for each of its rows in '%s', which has one row per %s",
			strings.ToLower(call.Func.Name), found.Table, join, found.By, found.Key),
		Help: fmt.Sprintf("Aggregate '%s' before the join, or match on its whole key.", found.By),
	}
	if found.CountsKey && call.Over == nil {
		argument := call.Args[0].Extent()
		problem.Fix = bind.Fix{Title: "Count each row once, with DISTINCT", Span: argument, NewText: "distinct " + argument.In(rows.SQL)}
	}
	return problem
}

// placeJoins finds where the joins of other nodes are now.
func placeJoins(s *snapshot.Snapshot, notes []diag.Note) (placed []diag.Note) {
	for _, note := range notes {
		if join := note.Join; join != nil {
			note.Location, note.Join = text.Location{}, nil
			if node := s.Node(project.ID(join.Node)); node != nil && join.Number < len(node.Joins) {
				note.Location = node.Joins[join.Number]
			}
		}
		if note.File != "" {
			placed = append(placed, note)
		}
	}
	return placed
}
