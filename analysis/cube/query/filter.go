package query

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel/analysis/cube"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
)

// metricFilter writes one of a metric's own filters. A name with no cube is a dimension, a segment or a column of
// the measure's cube.
func (g *groupWriter) metricFilter(filter cube.MetricFilter) string {
	if filter.Operator != "" {
		written := dotted(filter.Subject.Lone())
		if first, _, _ := strings.Cut(written, "."); g.view(first) == nil || first == written {
			written = g.cube.Name + "." + written
		}
		if dimension := g.field(written, cube.Dimension); dimension != nil {
			return g.filter(dimension, Filter{Member: written, Operator: filter.Operator, Values: filter.Values})
		}
		return failed
	}
	return g.rewrite(filter.Subject, false, func(name cube.Name) (text.RenderedSpan, string) {
		view, parts := g.cube, name.Parts
		if first := parts[0].Name; len(parts) > 1 && (first == "CUBE" || g.view(first) != nil) {
			view, parts = cmp.Or(g.view(first), g.cube), parts[1:]
		}
		span := name.Parts[0].Span.Cover(parts[0].Span)
		if member, found := view.Member(parts[0].Name); found && member.Part.Role != cube.Measure && (name.Braced != 1 || len(name.Parts) == 1) {
			return span, g.value(&field{cube: view, Owned: member})
		}
		return span, g.expose(view, parts[0].Span.In(filter.Subject.SQL))
	})
}

func (g *groupWriter) filter(dimension *field, filter Filter) string {
	subject := g.value(dimension)
	if inferred := g.typeOf(dimension); dimension.Part.Type == cube.String && inferred.Known() && inferred.Family() != types.Textual {
		subject = "cast(" + subject + " as " + types.Of(types.Text).Spell(g.dialect.Types) + ")"
	}
	return g.test(filter, subject, dimension.Part.Type, dimension.grain)
}

var comparisons = map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}

// test writes a filter on a subject whose dimension type is kind. Values become literals of that type, or an error.
func (p *planner) test(filter Filter, subject, kind, grain string) string {
	if needed := cube.ValuesNeeded(filter.Operator, len(filter.Values)); needed != "" {
		return p.failf("the operator '%s' takes %s, but the filter on '%s' has %d", filter.Operator, needed, filter.Member, len(filter.Values))
	}
	compare := func(operator, value string) string {
		left, right := p.operands(filter.Member, subject, kind, grain, value)
		return left + " " + operator + " " + right
	}
	switch filter.Operator {
	case "set":
		return subject + " is not null"
	case "notSet":
		return subject + " is null"
	case "between":
		return compare(">=", filter.Values[0]) + " and " + compare("<=", filter.Values[1])
	case "equals", "inList":
		return p.membership(filter, subject, kind, grain)
	case "notEquals", "notInList":
		return "not " + p.membership(filter, subject, kind, grain)
	case "contains", "startsWith", "endsWith":
		if kind != cube.String {
			return p.failf("the operator '%s' is for strings, but '%s' is a %s", filter.Operator, filter.Member, kind)
		}
		return p.textTest(filter.Operator, subject, filter.Values[0])
	}
	if comparisons[filter.Operator] == "" {
		return p.failf("unknown operator '%s'%s", filter.Operator, choices(filter.Operator, cube.Operators))
	}
	return compare(comparisons[filter.Operator], filter.Values[0])
}

// membership has one list for each form of the subject: times of different precision are compared at different grains.
func (p *planner) membership(filter Filter, subject, kind, grain string) string {
	var forms []string
	lists := map[string][]string{}
	for _, value := range filter.Values {
		form, literal := p.operands(filter.Member, subject, kind, grain, value)
		if lists[form] = append(lists[form], literal); !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	for i, form := range forms {
		forms[i] = form + " in (" + strings.Join(lists[form], ", ") + ")"
	}
	return "(" + strings.Join(forms, " or ") + ")"
}

// textTest avoids LIKE, whose wildcards would need escapes and which ignores case on some engines only.
func (p *planner) textTest(operator, subject, value string) string {
	literal, length := p.dialect.QuoteString(value), utf8.RuneCountInString(value)
	switch {
	case value == "":
		return subject + " is not null"
	case operator == "contains":
		return fmt.Sprintf("replace(%s, %s, '') <> %[1]s", subject, literal)
	case operator == "startsWith":
		return fmt.Sprintf("substr(%s, 1, %d) = %s", subject, length, literal)
	}
	return fmt.Sprintf("substr(%s, length(%[1]s) - %d) = %s", subject, length-1, literal)
}

var numberPattern = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// operands gives the two sides of a comparison of a subject with a value.
func (p *planner) operands(member, subject, kind, grain, value string) (left, right string) {
	switch kind {
	case cube.Number:
		if !numberPattern.MatchString(value) {
			return subject, p.failf("'%s' is a number, but %q is none", member, value)
		}
		return subject, value
	case cube.Boolean:
		truth, err := strconv.ParseBool(value)
		if err != nil {
			return subject, p.failf("'%s' is true or false, but %q is neither", member, value)
		}
		return subject, strconv.FormatBool(truth)
	case cube.Time:
		start, period, valid := parsePeriod(value, grain)
		if !valid {
			return subject, p.failf("'%s' is a time, but %q is none; write it as 2024, 2024-03, 2024-03-31 or 2024-03-31 14:30:00", member, value)
		}
		return p.truncate(subject, period), p.timeLiteral(start, period)
	}
	if strings.ContainsRune(value, 0) {
		return subject, p.failf("the value for '%s' holds a NUL character", member)
	}
	return subject, p.dialect.QuoteString(value)
}
