package types

import (
	"fmt"
	"slices"
	"strings"
)

// The rules of an engine are text. A heading names operations, and each line under it gives their outcome
// for some classes of operand. Later lines win, and what no line covers is unsure.
//
//	exact = integers decimal      a name for several classes
//	[+ -]
//	date, integers -> date        the left operand, the right one, the outcome
//	numbers ~ bytes -> refused    the operands in either order
//	[negate]
//	numbers -> left               one operand
//
// A class is a name in kindNames, `null`, `'text'` for a string literal, `unknown`, a name in kindRuns, or the
// name of an Other. An outcome is a class, `left` or `right` for that operand's kind, `wider` for the later of the two
// kinds, `accepted` where the type isn't known, `refused`, `fails` for refused on the first value, or `unsure`.
// With a question mark, a type is the result's if the engine takes the operands at all.

// The operations that are no SQL operator. Operators go by their symbol or word, in lower case.
const (
	// opArgument passes the left operand to a parameter of the right type, and opCast casts it to that type.
	opArgument = "argument"
	opCast     = "cast"
	// OpChoice brings two values to one type, as CASE does, and OpUnion two columns.
	OpChoice = "choice"
	OpUnion  = "union"
	// OpCondition uses a value as a condition, as WHERE does. OpWhen does so in CASE, and OpLogic beside AND or OR.
	OpCondition = "condition"
	OpWhen      = "when"
	OpLogic     = "logic"
	OpNegate    = "negate"
	// OpInQuery looks for the left operand in a subquery's column.
	OpInQuery    = "in_query"
	OpAtTimeZone = "at_time_zone"
	// OpMember takes a member of a value whose fields aren't known, by a dot. OpPath does so by a colon.
	OpMember = "member"
	OpPath   = "path"
	// OpExtreme finds the greater of two values, where the engine refuses more there than in a choice.
	OpExtreme = "extreme"
	// OpCaseTest matches the operand of CASE with the value after WHEN, where the engine does not do so by =.
	OpCaseTest = "case_test"
	// OpGroup uses a value as a key of GROUP BY, DISTINCT or a set operation, OpOrder as one of ORDER BY, and OpPartition
	// as one of PARTITION BY. OpRange orders a window whose frame is a RANGE with an offset.
	OpGroup     = "group"
	OpOrder     = "order"
	OpPartition = "partition"
	OpRange     = "range"
)

// class is a row or a column of a grid: a Kind, or one of those below.
type class uint8

const (
	nullClass = class(Other) + 1 + iota
	stringClass
	firstNamedClass
	// maxClasses leaves room for the Others that one engine's rules name.
	maxClasses = firstNamedClass + 8
)

var kindNames = [firstNamedClass]string{
	"unknown", "bool", "tinyint", "smallint", "integer", "bigint", "hugeint", "utinyint", "usmallint", "uinteger", "ubigint",
	"uhugeint", "decimal", "real", "double", "text", "bytes", "date", "time", "timetz", "timestamp", "timestamptz", "interval",
	"uuid", "json", "variant", "array", "map", "struct", "other", "null", "'text'",
}

// kindRuns name the kinds from one to another.
var kindRuns = map[string][2]Kind{
	"signed": {TinyInt, HugeInt}, "unsigned": {UTinyInt, UHugeInt}, "integers": {TinyInt, UHugeInt}, "floats": {Real, Double},
	"numbers": {TinyInt, Double}, "times": {Time, TimeTZ}, "timestamps": {Timestamp, TimestampTZ}, "nested": {Array, Struct},
}

type cell struct {
	verdict Verdict
	onRows  bool
	result  class
}

// grid holds one operation's outcomes. With one operand, the right class is 0.
type grid [maxClasses][maxClasses]cell

type rules struct {
	grids map[string]*grid
	// named are the types of the classes from firstNamedClass on.
	named  []Type
	groups map[string][]class
}

func (s *System) rules() *rules {
	s.rulesOnce.Do(func() { s.parsedRules = parseRules(s.Rules) })
	return s.parsedRules
}

// parseRules panics at a mistake, since the text is part of the program.
func parseRules(texts []string) *rules {
	r := &rules{grids: map[string]*grid{}, groups: map[string][]class{}}
	var current []*grid
	for _, text := range texts {
		for line := range strings.Lines(text) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				current = r.gridsOf(strings.Fields(line[1 : len(line)-1]))
			case strings.Contains(line, " = "):
				name, members, _ := strings.Cut(line, " = ")
				r.groups[name] = r.classes(members)
			default:
				r.apply(line, current)
			}
		}
	}
	return r
}

func (r *rules) gridsOf(operations []string) []*grid {
	grids := make([]*grid, len(operations))
	for i, operation := range operations {
		if r.grids[operation] == nil {
			r.grids[operation] = new(grid)
		}
		grids[i] = r.grids[operation]
	}
	return grids
}

func (r *rules) apply(line string, grids []*grid) {
	operands, outcome, _ := strings.Cut(line, " -> ")
	left, right, eitherOrder := strings.Cut(operands, "~")
	if !eitherOrder {
		left, right, _ = strings.Cut(operands, ",")
	}
	rights := r.classes(right)
	if len(rights) == 0 {
		rights = []class{0}
	}
	cellOf := r.outcome(outcome)
	for _, x := range r.classes(left) {
		for _, y := range rights {
			c := cellOf(x, y)
			for _, g := range grids {
				g[x][y] = c
				if eitherOrder {
					g[y][x] = c
				}
			}
		}
	}
}

// outcome reads an outcome, as a function of the classes of the operands.
func (r *rules) outcome(written string) func(left, right class) cell {
	name, isUnsure := strings.CutSuffix(written, "?")
	c := cell{verdict: Yes}
	if isUnsure {
		c.verdict = Unsure
	}
	switch name {
	case "left":
		return func(left, _ class) cell { return cell{verdict: c.verdict, result: left} }
	case "right":
		return func(_, right class) cell { return cell{verdict: c.verdict, result: right} }
	case "wider":
		return func(left, right class) cell { return cell{verdict: c.verdict, result: max(left, right)} }
	case "unsure":
		c.verdict = Unsure
	case "refused", "fails":
		c.verdict, c.onRows = No, name == "fails"
	case "accepted":
	default:
		c.result = r.class(name)
	}
	return func(_, _ class) cell { return c }
}

func (r *rules) classes(names string) []class {
	var classes []class
	for name := range strings.FieldsSeq(names) {
		switch run, isRun := kindRuns[name]; {
		case isRun:
			for kind := run[0]; kind <= run[1]; kind++ {
				classes = append(classes, class(kind))
			}
		case r.groups[name] != nil:
			classes = append(classes, r.groups[name]...)
		default:
			classes = append(classes, r.class(name))
		}
	}
	return classes
}

func (r *rules) class(name string) class {
	if i := slices.Index(kindNames[:], name); i >= 0 {
		return class(i)
	}
	if name == strings.ToLower(name) {
		panic(fmt.Sprintf("types: the rules name no class %q", name))
	}
	if !slices.Contains(r.named, Named(name)) {
		r.named = append(r.named, Named(name))
	}
	return r.classOf(Operand{Type: Named(name)})
}

func (r *rules) classOf(x Operand) class {
	switch x.Literal {
	case Null:
		return nullClass
	case StringLiteral:
		return stringClass
	}
	kind := x.Type.Kind()
	if kind == Other && slices.Contains(r.named, x.Type) {
		return firstNamedClass + class(slices.Index(r.named, x.Type))
	}
	return class(kind)
}

func (r *rules) typeOf(c class) Type {
	switch {
	case c >= firstNamedClass:
		return r.named[c-firstNamedClass]
	case c == stringClass:
		return Of(Text)
	case c == nullClass:
		return Type{}
	}
	return Of(Kind(c))
}

// HasRules reports whether the rules say anything of an operation.
func (s *System) HasRules(operation string) bool { return s.rules().grids[operation] != nil }

// look gives an outcome by the classes of the operands alone, so that its type has no parameters.
func (s *System) look(operation string, x, y Operand) Outcome {
	r := s.rules()
	g := r.grids[operation]
	if g == nil {
		return Outcome{}
	}
	c := g[r.classOf(x)][r.classOf(y)]
	return Outcome{Verdict: c.verdict, Type: r.typeOf(c.result), OnRows: c.onRows}
}
