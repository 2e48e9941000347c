package cube

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Reads is empty: a metric reads only what it names.
func (*Metric) Reads(*snapshot.Snapshot, *snapshot.Node) []project.ID { return nil }

// Compose writes a metric as a query with one column, which reads cubes and other metrics as tables.
func (m *Metric) Compose(_ context.Context, s *snapshot.Snapshot, node *snapshot.Node) *render.Output {
	w := metricWriter{newDraft(s, node)}
	w.write("select ")
	if len(m.Operands) == 0 {
		w.hole("it has no expression")
	}
	if m.losesType() {
		w.write(untyped)
	}
	w.write("(")
	for i, operand := range m.Operands {
		if i > 0 {
			w.write(" / ")
		}
		w.operand(operand)
	}
	w.write(") as ")
	w.declared(m.Name)
	w.write(w.from(), " where true")
	// A filter's subject and a time dimension are values of any type, so each is tested to make a condition of it.
	for _, filter := range m.Filters {
		w.write(" and (")
		w.condition(filter.Subject, filter.Operator != "")
		w.write(") is null")
	}
	if m.TimeDimension != nil {
		w.write(" and (")
		w.condition(m.TimeDimension, true)
		w.write(") is null")
		w.checkTimeDimension(m.TimeDimension)
	}
	return w.output()
}

// losesType reports whether a query computes the value in a type of its own: a quotient, a running total or another period's.
func (m *Metric) losesType() bool {
	if m.Type == Cumulative || len(m.Operands) == 2 {
		return true
	}
	return len(m.Operands) == 1 && (m.Operands[0].Divides || m.Operands[0].isPrior())
}

// isPrior reports whether the expression is only another period's value, which is no mere copy of it.
func (e *Expression) isPrior() bool {
	if name := e.Lone(); name != nil {
		operand, _ := OperandOf(name)
		return operand.Prior
	}
	return false
}

type metricWriter struct{ *draft }

func (w metricWriter) operand(e *Expression) {
	w.expression(e, func(name Name) (text.RenderedSpan, func()) {
		operand, valid := OperandOf(name.Name)
		if cube := ViewNamed(w.snapshot, operand.Cube.Name); valid && cube != nil {
			if measure, problems := cube.expect(e, operand.Name, Measure); measure.Part == nil {
				return name.Span, w.refuse(problems...)
			}
			return name.Span, func() { w.column(e.Output, operand.Name, e.reference(project.Cube, operand.Cube)) }
		}
		reference := e.reference(project.Metric, operand.Name)
		if !valid || operand.Cube.Name != "" || w.snapshot.Resolve(w.node.Resource, &reference) == nil {
			return name.Span, w.refuse()
		}
		return name.Span, func() { w.column(e.Output, operand.Name, reference) }
	})
}

// condition writes SQL over dimensions. A name with no cube belongs to each measure's own, and may be a column of it,
// so only a query can find it wrong.
func (w metricWriter) condition(e *Expression, grained bool) {
	w.expression(e, func(name Name) (text.RenderedSpan, func()) {
		cube := ViewNamed(w.snapshot, name.Parts[0].Name)
		if owner := w.cubeWith(name.Parts[0].Name); len(name.Parts) == 1 && owner != nil {
			return name.Span, w.dimensionOf(owner, e, name.Parts[0])
		}
		if len(name.Parts) == 1 || cube == nil || name.Braced == 1 {
			return name.Span, func() { w.write("null") }
		}
		if grained && len(name.Parts) == 3 {
			w.checkGrain(e, name.Parts[2])
		}
		return name.Span, w.dimensionOf(cube, e, name.Parts[1])
	})
}

// cubeWith finds, among the cubes that the metric names, the first with a dimension or a segment of that name.
func (w metricWriter) cubeWith(member string) *View {
	for _, reference := range w.node.References {
		if cube := ViewNamed(w.snapshot, reference.Name); cube != nil && reference.Kind == project.Cube {
			if found, has := cube.Member(member); has && found.Part.Role != Measure {
				return cube
			}
		}
	}
	return nil
}

func (w metricWriter) checkGrain(e *Expression, grain syntax.Ident) {
	if at := e.locate(grain.Span); !slices.Contains(Grains, strings.ToLower(grain.Name)) {
		w.report(diag.Errorf(diag.BadValue, at, "Unknown grain '%s'", grain.Name).Suggest(grain.Name, at.Span, slices.Values(Grains)))
	}
}

func (w metricWriter) checkTimeDimension(e *Expression) {
	name := e.Lone()
	if len(name.Parts) != 2 {
		w.report(diag.Errorf(diag.BadValue, e.locate(name.Span), "Write the time dimension as cube.dimension"))
	} else if cube := ViewNamed(w.snapshot, name.Parts[0].Name); cube != nil {
		if member, found := cube.Member(name.Parts[1].Name); found && member.Part.Role == Dimension && member.Part.Type != Time {
			w.report(diag.Errorf(diag.MeasureType, e.locate(name.Span), "'%s' is a %s dimension, not a time", name.Parts[1].Name, member.Part.Type))
		}
	}
}
