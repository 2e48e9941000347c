// Package query writes the SQL that answers a request for measures and metrics by dimensions.
//
// Each cube's measures are aggregated apart, over that cube's own rows, and the results are then put side by side.
// Other cubes are joined only to lend dimensions, so no join can lose a row, and one that repeats rows is undone by
// the primary key.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/diag"
)

// Request names what to compute. A member is cube.member, or a bare name that only one cube has.
type Request struct {
	// Metrics are metrics and measures.
	Metrics []string
	// By are dimensions. A time dimension may end in a grain, as loans.lent_at.month.
	By       []string
	Filters  []Filter
	Segments []string
	// Order defaults to the dimensions.
	Order []Order
	// Limit is 0 for all rows.
	Limit, Offset uint
}

// ErrNoMetrics is the error for a request that names nothing to compute.
var ErrNoMetrics = errors.New("name at least one metric or measure, with --metrics")

// Filter tests a dimension before rows are aggregated, or a measure or a metric afterwards.
type Filter struct {
	Member string
	// Operator is one of cube.Operators.
	Operator string
	Values   []string
}

// Order sorts by one of the request's metrics or dimensions.
type Order struct {
	Member     string
	Descending bool
}

// Query is the answer to a Request.
type Query struct {
	SQL string
	// Columns are the dimensions and then the metrics, as the request spells them.
	Columns []string
}

var (
	filterPattern = regexp.MustCompile(`(?s)^\s*([\pL\pN_.]+)\s*([=!<>]+|(?i:is\s+not\s+null|is\s+null|not\s+in)\b|\pL+\b)\s*(.*?)\s*$`)
	otherSpelling = map[string]string{
		"=": "equals", "==": "equals", "!=": "notEquals", "<>": "notEquals", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte",
		"in": "inList", "not in": "notInList", "is null": "notSet", "is not null": "set",
	}
)

// ParseFilter reads a member, an operator and its values, as in "loans.branch in east,harbour".
func ParseFilter(written string) (Filter, error) {
	parts := filterPattern.FindStringSubmatch(written)
	if parts == nil {
		return Filter{}, fmt.Errorf("write a filter as MEMBER OPERATOR VALUE, such as \"loans.branch = east\", not %q", written)
	}
	operator, known := cube.Operator(parts[2])
	if other, found := otherSpelling[strings.ToLower(strings.Join(strings.Fields(parts[2]), " "))]; found {
		operator, known = other, true
	}
	if !known {
		return Filter{}, fmt.Errorf("unknown operator '%s'; use =, !=, <, <=, >, >= or one of %s", parts[2], strings.Join(cube.Operators, ", "))
	}
	filter, values := Filter{Member: parts[1], Operator: operator}, parts[3]
	switch {
	case values == "":
	case operator == "inList" || operator == "notInList" || operator == "between":
		var err error
		if filter.Values, err = valueList(values); err != nil {
			return Filter{}, fmt.Errorf("the values of %q are no comma-separated list: %w", written, err)
		}
	default:
		filter.Values = []string{unquoted(values)}
	}
	return filter, nil
}

// listItem matches the first value of a list, in quotes of either kind or bare, and the comma after it.
var listItem = regexp.MustCompile(`^\s*('(?:[^']|'')*'|"(?:[^"]|"")*"|[^,"]*?)\s*(,|$)`)

func valueList(written string) (values []string, err error) {
	if strings.HasPrefix(written, "(") && strings.HasSuffix(written, ")") {
		written = written[1 : len(written)-1]
	}
	for more := written != ""; more; {
		item := listItem.FindStringSubmatch(written)
		if item == nil {
			return nil, errors.New("a double quote is out of place")
		}
		values, written, more = append(values, unquoted(item[1])), written[len(item[0]):], item[2] == ","
	}
	return values, nil
}

func unquoted(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] || value[0] != '\'' && value[0] != '"' {
		return value
	}
	return strings.ReplaceAll(value[1:len(value)-1], value[:1]+value[:1], value[:1])
}

// ParseOrder reads a member that asc or desc may follow, after a space or a colon, or that a minus may precede.
func ParseOrder(written string) (Order, error) {
	name, descending := strings.CutPrefix(strings.TrimSpace(written), "-")
	switch words := strings.Fields(strings.ReplaceAll(name, ":", " ")); {
	case len(words) == 1, len(words) == 2 && strings.EqualFold(words[1], "asc"):
		return Order{words[0], descending}, nil
	case len(words) == 2 && strings.EqualFold(words[1], "desc"):
		return Order{words[0], true}, nil
	}
	return Order{}, fmt.Errorf("write an order as MEMBER, MEMBER:asc or MEMBER:desc, not %q", written)
}

// choices ends a message about an unknown name.
func choices(name string, candidates []string) string {
	const most = 20
	if closest, found := diag.Closest(name, slices.Values(candidates)); found {
		return ". Did you mean '" + closest + "'?"
	}
	if len(candidates) == 0 || len(candidates) > most {
		return ""
	}
	return "; choose from " + strings.Join(slices.Sorted(slices.Values(candidates)), ", ")
}

// Parse adds filters and orders as users write them, and checks that there is something to compute.
func (r *Request) Parse(filters, orders []string) error {
	if len(r.Metrics) == 0 {
		return ErrNoMetrics
	}
	for _, written := range filters {
		filter, err := ParseFilter(written)
		if err != nil {
			return err
		}
		r.Filters = append(r.Filters, filter)
	}
	for _, written := range orders {
		order, err := ParseOrder(written)
		if err != nil {
			return err
		}
		r.Order = append(r.Order, order)
	}
	return nil
}
