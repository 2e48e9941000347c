package jobspec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"runnel/analysis/diag"
	"runnel/analysis/duration"
	y "runnel/analysis/yamldoc"
)

// MaxRuns is the most lifecycles that the ranges of one command may ask for.
const MaxRuns = 100_000

// parameterTypes give, for each spelling, the type that it stands for.
var parameterTypes = map[string]string{
	"string": "string", "path": "path", "boolean": "boolean", "date": "date", "timestamp": "timestamp",
	"integer": "integer", "int": "integer", "long": "integer", "float": "float", "double": "float",
}

// Parameter is a value that a job takes from the command line.
type Parameter struct {
	Name, Type string
	// Default is nil when there is none.
	Default     *y.Node
	granularity string
}

func readParameter(entry *y.Node) Parameter {
	p := Parameter{
		Name: entry.Get("name").String(), granularity: entry.Get("granularity").String(),
		Type: cmp.Or(parameterTypes[strings.ToLower(entry.Get("type").String())], "string"),
	}
	if entry.Get("default").Is(y.Scalar) {
		p.Default = entry.Get("default")
	}
	return p
}

// Argument is the value of a parameter.
type Argument struct {
	// Value is a string, bool, int64, float64 or time.Time.
	Value any
	Type  string
}

const timestampLayout = "2006-01-02 15:04:05.999999"

func (a Argument) String() string {
	switch value := a.Value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case time.Time:
		if a.Type == "date" {
			return value.Format(time.DateOnly)
		}
		return value.Format(timestampLayout)
	}
	return fmt.Sprint(a.Value)
}

func (p Parameter) parse(written string) (argument Argument, err error) {
	argument = Argument{written, p.Type}
	trimmed, example := strings.TrimSpace(written), ""
	switch p.Type {
	case "boolean":
		example = "true or false"
		argument.Value, err = strconv.ParseBool(trimmed)
	case "integer":
		example = "a whole number"
		argument.Value, err = strconv.ParseInt(trimmed, 10, 64)
	case "float":
		var number float64
		if number, err = strconv.ParseFloat(trimmed, 64); math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		example, argument.Value = "a number", number
	case "date":
		example = "a date such as 2026-03-01"
		argument.Value, err = time.Parse(time.DateOnly, trimmed)
	case "timestamp":
		example = "a timestamp such as 2026-03-01T09:30:00"
		argument.Value, err = parseTimestamp(trimmed)
	}
	if err != nil {
		return argument, fmt.Errorf("parameter '%s' must be %s, not '%s'", p.Name, example, written)
	}
	return argument, nil
}

func parseTimestamp(written string) (at time.Time, err error) {
	for _, layout := range []string{timestampLayout + "Z07:00", timestampLayout, "2006-01-02 15:04", time.DateOnly} {
		if at, err = time.Parse(layout, strings.Replace(written, "T", " ", 1)); err == nil {
			break
		}
	}
	return at.UTC(), err
}

// Arguments are the values of one lifecycle, by name.
type Arguments map[string]Argument

// Bind reads name=value, and name:start=, name:end= and name:step= for ranges, whose end is left out.
// It gives the arguments of each lifecycle to run, in order.
func (j *Job) Bind(written []string) ([]Arguments, error) {
	given := map[string]string{}
	for _, argument := range written {
		key, value, isPair := strings.Cut(argument, "=")
		name, bound, isRange := strings.Cut(key, ":")
		switch _, repeated := given[key]; {
		case !isPair || isRange && !slices.Contains([]string{"start", "end", "step"}, bound):
			return nil, fmt.Errorf("'%s' must be written name=value, name:start=, name:end= or name:step=", argument)
		case repeated:
			return nil, fmt.Errorf("'%s' is given twice", key)
		case !slices.Contains(j.parameterNames(), name):
			return nil, errors.New(diag.Diagnostic{Message: fmt.Sprintf("job '%s' has no parameter '%s'", j.Node.Name, name)}.
				Suggest(name, j.Node.Location.Span, slices.Values(j.parameterNames())).Message)
		}
		given[key] = value
	}
	runs := []Arguments{{}}
	for _, parameter := range j.Parameters {
		var next []Arguments
		for _, run := range runs {
			values, err := j.valuesOf(parameter, given, run)
			if err == nil && len(runs)*len(values) > MaxRuns {
				err = errTooManyRuns
			}
			if err != nil {
				return nil, err
			}
			if values == nil {
				next = append(next, run)
			}
			for _, value := range values {
				next = append(next, maps.Clone(run))
				next[len(next)-1][parameter.Name] = value
			}
		}
		runs = next
	}
	return runs, nil
}

var errTooManyRuns = fmt.Errorf("%s: the ranges ask for more than %d runs", diag.LimitExceeded, MaxRuns)

func (j *Job) parameterNames() (names []string) {
	for _, parameter := range j.Parameters {
		names = append(names, parameter.Name)
	}
	return names
}

func (j *Job) valuesOf(p Parameter, given map[string]string, earlier Arguments) ([]Argument, error) {
	written, isGiven := given[p.Name]
	start, hasStart := given[p.Name+":start"]
	end, hasEnd := given[p.Name+":end"]
	if step := given[p.Name+":step"]; hasStart || hasEnd || step != "" {
		if isGiven || start == "" || end == "" {
			return nil, fmt.Errorf("a range is given as %s:start= and %[1]s:end=, with no %[1]s=", p.Name)
		}
		return p.between(start, end, cmp.Or(step, p.granularity, "1"))
	}
	if !isGiven {
		var err error
		variables := j.Variables(earlier)
		switch _, set := j.environment[p.Name]; {
		case set:
			written, err = variables.Text("${" + p.Name + "}")
		case p.Default != nil:
			written, err = variables.Text(p.Default.Text)
		case j.lenient:
			return nil, nil
		default:
			err = fmt.Errorf("job '%s' needs a value for its parameter: add %s=VALUE", j.Node.Name, p.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	value, err := p.parse(written)
	return []Argument{value}, err
}

func (p Parameter) between(start, end, step string) ([]Argument, error) {
	first, startErr := p.parse(start)
	last, endErr := p.parse(end)
	if err := cmp.Or(startErr, endErr); err != nil {
		return nil, err
	}
	nth, err := p.stepper(first.Value, step)
	if err != nil {
		return nil, err
	}
	if !precedes(first.Value, last.Value) {
		return nil, fmt.Errorf("the range of '%s' is empty: its end is left out, so it must come after its start", p.Name)
	}
	var values []Argument
	for value := first.Value; precedes(value, last.Value); value = nth(len(values)) {
		if len(values) > 0 && !precedes(values[len(values)-1].Value, value) {
			return nil, fmt.Errorf("the step of '%s' must lead forward, and '%s' does not", p.Name, step)
		}
		if values = append(values, Argument{value, p.Type}); len(values) > MaxRuns {
			return nil, errTooManyRuns
		}
	}
	return values, nil
}

func precedes(a, b any) bool {
	switch a := a.(type) {
	case int64:
		return a < b.(int64)
	case float64:
		return a < b.(float64)
	}
	return a.(time.Time).Before(b.(time.Time))
}

// stepper gives the values of a range from their index, so that neither rounding nor short months add up.
func (p Parameter) stepper(first any, step string) (func(n int) any, error) {
	switch first := first.(type) {
	case int64:
		size, err := p.parse(step)
		return func(n int) any { return first + int64(n)*size.Value.(int64) }, err
	case float64:
		size, err := p.parse(step)
		return func(n int) any {
			return decimal.NewFromFloat(size.Value.(float64)).Mul(decimal.NewFromInt(int64(n))).Add(decimal.NewFromFloat(first)).InexactFloat64()
		}, err
	case time.Time:
		if _, err := strconv.Atoi(step); err == nil {
			step = fmt.Sprintf(map[string]string{"date": "P%sD", "timestamp": "PT%sS"}[p.Type], step)
		}
		size, err := duration.ParseAny(step)
		if err != nil {
			return nil, fmt.Errorf("the step of '%s' must be a duration such as P1D or PT6H, not '%s'", p.Name, step)
		}
		if p.Type == "date" && size.Fixed%duration.Day != 0 {
			return nil, fmt.Errorf("the step of '%s' must be whole days, not '%s'", p.Name, step)
		}
		return func(n int) any { return size.Add(first, n) }, nil
	}
	return nil, fmt.Errorf("parameter '%s' is a %s, which has no ranges", p.Name, p.Type)
}
