package cube

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

// Analyze finds the members of a cube, a semantic model or a metric, their lineage, and what is wrong with them.
func Analyze(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	variant := compile.Inspect(ctx, s, node)[0]
	result := variant.Result
	analysis := &snapshot.Analysis{Signature: result.Signature, Lineage: result.Lineage, Parsed: true, Unresolved: result.Unresolved}
	found := variant.Diagnostics()
	if _, isCube := node.Spec.(*Cube); isCube {
		view := ViewOf(s, node)
		found = append(inContext(view, found), checkTypes(s.Project.Dialect, view, result)...)
		analysis.SecondPassMacros = variant.Output.MacroNames
		if len(view.Members) == 0 && view.Whole {
			analysis.Signature, analysis.Lineage.Columns = &bind.Signature{Closed: true}, nil
		}
	}
	analysis.AnalysisDiagnostics = found
	for _, column := range node.Properties.Columns[:min(len(node.Properties.Columns), len(analysis.Signature.Columns))] {
		analysis.Places = append(analysis.Places, column.Location.Span)
	}
	return analysis
}

// inContext names the cube and the member in each finding, and drops those in the SQL of another cube's rows,
// which that cube reports.
func inContext(view *View, found []diag.Diagnostic) []diag.Diagnostic {
	var kept []diag.Diagnostic
	for _, d := range found {
		d.Message = strings.Replace(d.Message, " in '#rows'", "", 1)
		if owned, inMember := view.memberAt(d); inMember {
			if d.Code == diag.UnknownColumn {
				d.Message = "In " + view.label(owned.Part) + ": " + strings.ToLower(d.Message[:1]) + d.Message[1:]
			}
			kept = append(kept, view.relocated(owned, d))
		} else if view.declares(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

func (v *View) memberAt(d diag.Diagnostic) (Owned[*Member], bool) {
	for _, owned := range v.Members {
		for _, written := range append(slices.Clip(owned.Part.Filters), owned.Part.SQL) {
			if at := written.Location(); at.File == d.File && at.Span.Contains(d.Span) {
				return owned, true
			}
		}
	}
	return Owned[*Member]{}, false
}

// declares reports whether a finding is in the cube's own rows or joins, or in a macro that they call.
func (v *View) declares(d diag.Diagnostic) bool {
	within := func(join *Join) bool { return join.SQL.File == d.File && join.SQL.Location().Span.Contains(d.Span) }
	return d.Code == diag.LimitExceeded || v.Template.File == d.File && v.Template.Location().Span.Contains(d.Span) ||
		slices.ContainsFunc(v.Spec.(*Cube).Joins, within)
}

// relocated moves a finding in an inherited member to the `extends` that brings it.
func (v *View) relocated(owned Owned[*Member], d diag.Diagnostic) diag.Diagnostic {
	if owned.Owner.ID != v.ID {
		d.Related = append(d.Related, diag.Note{Location: d.Location, Message: "inherited from here"})
		d.Location, d.Fixes = v.Spec.(*Cube).Extends.Location, nil
	}
	return d
}

func (v *View) label(member *Member) string {
	kind := "cube"
	if v.Kind == project.SemanticModel {
		kind = "semantic model"
	}
	return string(member.Role) + " '" + member.Name.Text + "' of " + kind + " '" + v.Name + "'"
}

func checkTypes(d *dialect.Dialect, view *View, result *bind.Result) []diag.Diagnostic {
	inputs := map[string]types.Type{}
	for _, cte := range result.Detail.CTEs {
		if columns := cte.Symbol.Relation; cte.TopLevel && columns != nil && len(columns.Columns) == 1 {
			inputs[strings.TrimPrefix(cte.Symbol.Name, "#")] = columns.Columns[0].Type
		}
	}
	var found []diag.Diagnostic
	for _, owned := range view.Members {
		member := owned.Part
		input := inputs[inputName(member)]
		if needed := neededType(d, member, input); needed != "" {
			problem := diag.Errorf(diag.MeasureType, member.SQL.Location(), "The %s is of type %s, which needs %s, but '%s' is %s",
				view.label(member), member.Type, needed, strings.TrimSpace(member.SQL.Text), input.Spell(d.Types)).
				WithHelp("Cast the expression, or change the " + string(member.Role) + "'s type.")
			if result.Signature.Advisory {
				problem.Severity = diag.Warning
			}
			found = append(found, view.relocated(owned, problem))
		}
	}
	return found
}

// neededType says what a member needs, when its input is certain to be something else.
func neededType(d *dialect.Dialect, member *Member, input types.Type) string {
	switch family := input.Family(); {
	case family == types.NoFamily:
	case member.Role == Measure && (member.Type == Sum || member.Type == Avg):
		// Some engines add up booleans and intervals, and average times.
		addsUp := family == types.Numeric || family == types.Boolean || input.Kind() == types.Interval
		if !addsUp && (family != types.Temporal || member.Type == Sum) {
			return "a number"
		}
	case member.Role == Dimension && member.Type == Time:
		if family != types.Temporal && (!d.Writing.TimesAreText || family != types.Textual) || input.Kind() == types.Interval {
			return "a date or a timestamp"
		}
	}
	return ""
}
