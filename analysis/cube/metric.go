package cube

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// The types of metric.
const (
	Simple     = "simple"
	Derived    = "derived"
	Ratio      = "ratio"
	Cumulative = "cumulative"
)

// Metric is the Spec of a metric in Runnel's own YAML.
type Metric struct {
	Name text.Excerpt
	Type string
	// Operands hold the expression or, for a ratio that is written in two parts, the numerator and the denominator.
	Operands []*Expression
	Filters  []MetricFilter
	// Grain and TimeDimension are the defaults for a query that names none. TimeDimension may be nil.
	Grain         string
	TimeDimension *Expression
	entry         text.Span
}

// MetricFilter is a condition in SQL, with no Operator, or a test of the dimension that Subject names.
type MetricFilter struct {
	Subject  *Expression
	Operator string
	Values   []string
}

// Operators are the tests of a filter.
var Operators = []string{
	"equals", "notEquals", "contains", "startsWith", "endsWith", "gt", "gte", "lt", "lte", "between", "inList", "notInList", "set", "notSet",
}

// Operator returns an operator's own spelling, given it in any letter case.
func Operator(written string) (string, bool) {
	at := slices.IndexFunc(Operators, func(operator string) bool { return strings.EqualFold(operator, written) })
	if at < 0 {
		return "", false
	}
	return Operators[at], true
}

// ValuesNeeded says in words how many values an operator takes, or returns "" if it takes that many.
func ValuesNeeded(operator string, given int) string {
	want, words := 1, "one value"
	switch operator {
	case "set", "notSet":
		want, words = 0, "no value"
	case "between":
		want, words = 2, "two values"
	case "equals", "notEquals", "inList", "notInList":
		want, words = max(given, 1), "at least one value"
	}
	if given == want {
		return ""
	}
	return words
}

// Operand is what a name in a metric's expression means.
type Operand struct {
	// Cube is absent for a metric, and then Name is the metric's.
	Cube, Name syntax.Ident
	// Prior says that the value is that of the period before, and Periodic that it follows current. or prior.
	Prior, Periodic bool
}

// OperandOf reads metric, cube.measure, and either of them after current. or prior.
func OperandOf(name *syntax.Name) (operand Operand, valid bool) {
	parts := name.Parts
	if first := strings.ToLower(parts[0].Name); len(parts) > 1 && (first == "current" || first == "prior") {
		operand.Periodic, operand.Prior, parts = true, first == "prior", parts[1:]
	}
	if operand.Name = parts[len(parts)-1]; len(parts) == 2 {
		operand.Cube = parts[0]
	}
	return operand, len(parts) <= 2
}

func (r *reader) metric(entry *yamldoc.Node) {
	name, valid := r.name(entry)
	if !valid {
		return
	}
	spec := &Metric{entry: entry.Span, Name: name, Type: keyword(entry, "type"), Grain: keyword(entry, "time_grain")}
	resource := r.declare(project.Metric, name, entry, spec)
	describe(resource, name, entry)
	r.operands(spec, entry)
	for _, operand := range spec.Operands {
		r.referToOperands(resource, operand)
	}
	for _, item := range entry.Get("filters").Items() {
		if filter, valid := r.metricFilter(item); valid {
			spec.Filters = append(spec.Filters, filter)
			referToCubes(resource, filter.Subject)
		}
	}
	if spec.TimeDimension = r.memberName(entry.Get("time_dimension")); spec.TimeDimension != nil {
		referToCubes(resource, spec.TimeDimension)
	}
}

func (r *reader) expression(written text.Excerpt) *Expression {
	expression := parseExpression(verbatim(written), r.dialect)
	r.problems = append(r.problems, expression.Problems...)
	return expression
}

// memberName reads a value that must be one name. It returns nil for any other.
func (r *reader) memberName(value *yamldoc.Node) *Expression {
	if value.Is(yamldoc.Null) {
		return nil
	}
	expression := parseExpression(verbatim(excerpt(value)), r.dialect)
	if name := expression.Lone(); name == nil || len(name.Parts) > 3 {
		r.errorf(value.Head(), "Write a dimension here, as cube.dimension")
		return nil
	}
	return expression
}

func (r *reader) operands(spec *Metric, entry *yamldoc.Node) {
	whole, numerator, denominator := excerpt(entry.Get("expression")), excerpt(entry.Get("numerator")), excerpt(entry.Get("denominator"))
	switch {
	case whole.Text != "":
		spec.Operands = []*Expression{r.expression(whole)}
		if numerator.Text+denominator.Text != "" {
			r.errorf(whole.Location(), "A metric takes either 'expression', or 'numerator' and 'denominator'")
		}
		if spec.Type == Simple && spec.Operands[0].Tree != nil && spec.Operands[0].Lone() == nil {
			r.problems = append(r.problems, diag.Warningf(diag.BadValue, whole.Location(), "A simple metric is one measure, written cube.measure").
				WithHelp("For arithmetic, use type: derived."))
		}
	case numerator.Text != "" && denominator.Text != "":
		spec.Operands = []*Expression{r.expression(numerator), r.expression(denominator)}
	case spec.Type == Ratio:
		r.errorf(spec.Name.Location(), "The ratio needs 'numerator' and 'denominator', or 'expression'")
	default:
		r.errorf(spec.Name.Location(), "The metric needs 'expression'")
	}
}

func (r *reader) referToOperands(resource *project.Resource, expression *Expression) {
	for _, name := range expression.Names {
		switch operand, valid := OperandOf(name.Name); {
		case !valid:
			r.errorf(expression.locate(name.Span), "Write a metric's name, or a measure as cube.measure")
		case operand.Cube.Name != "":
			resource.References = append(resource.References, expression.reference(project.Cube, operand.Cube))
		default:
			resource.References = append(resource.References, expression.reference(project.Metric, operand.Name))
		}
	}
}

func referToCubes(resource *project.Resource, expression *Expression) {
	for _, name := range expression.Names {
		if len(name.Parts) > 1 && name.Parts[0].Name != "CUBE" {
			resource.References = append(resource.References, expression.reference(project.Cube, name.Parts[0]))
		}
	}
}

func (r *reader) metricFilter(entry *yamldoc.Node) (MetricFilter, bool) {
	if condition := conditionOf(entry); condition.Text != "" {
		return MetricFilter{Subject: r.expression(condition)}, true
	}
	subject := either(entry, "dimension", "member")
	if subject.Is(yamldoc.Null) {
		if entry.Is(yamldoc.Mapping) {
			r.errorf(entry.Head(), "The filter needs 'dimension' or 'sql'")
		}
		return MetricFilter{}, false
	}
	filter, known := MetricFilter{Subject: r.memberName(subject), Operator: "equals"}, true
	if written := entry.Get("operator"); written != nil {
		filter.Operator, known = Operator(written.String())
	}
	for _, value := range either(entry, "value", "values").Items() {
		filter.Values = append(filter.Values, value.String())
	}
	if needed := ValuesNeeded(filter.Operator, len(filter.Values)); known && needed != "" {
		r.errorf(subject.Head(), "The operator '%s' takes %s", filter.Operator, needed)
	}
	return filter, known && filter.Subject != nil
}
