// Package functions holds what is known of an engine's functions, and finds the overload that a call means.
// Each dialect's folder has its own Table, as text:
//
//	[aggregate]                                        the kind of what follows: scalar, aggregate, window or table
//	avg mean(x integer|double) double | The mean.      names, parameters, result and, maybe, a description
//	  (x interval) interval                            another overload
//	+round(x decimal) decimal(p,0)                     adds to the generated overloads, where other lines replace them
//	st_*                                               a family whose members are not listed, and never unknown
//
// A parameter is `type`, `name type`, `name=type` if it may be passed by name, or `name=>type` if it must be.
// After it, ? says that it is optional, and ... that there may be any number, or none. pattern.go lists the types.
package functions

import (
	"slices"
	"strings"

	"runnel/analysis/sql/types"
)

// Function is all that one dialect has under one name.
type Function struct {
	// Name is as the engine lists it, and Title in capitals.
	Name, Title string
	// Kind is the first of Window, Aggregate, Scalar and TableValued that any overload has.
	Kind      Kind
	Overloads []Overload
	// FirstChoice is, for a function such as coalesce or if, the position from which its arguments are the values to
	// choose among. It is -1 for any other. Resolve leaves their common type to its caller, which finds it as for CASE.
	FirstChoice int
	// Demands are those of the table that name it.
	Demands []Demand

	table *Table
	// description is set where the dialect or the project has its own.
	description string
	// members are the engines' functions that one of a Union stands for.
	members []*Function
	// takesWords says that some parameter is a bare word or a date part, and steady that every call has the same type.
	takesWords, steady bool
}

// Kind is where a function may be called.
type Kind uint8

// The kinds of function. A Window needs OVER, and an Aggregate may have it.
const (
	TableValued Kind = iota
	Scalar
	Aggregate
	Window
)

var kindNames = [...]string{TableValued: "table", Scalar: "scalar", Aggregate: "aggregate", Window: "window"}

func (k Kind) String() string { return kindNames[k] }

// Overload is one way to call a function.
type Overload struct {
	Kind Kind
	// Params has those that go by position first.
	Params []Param
	// Columns are those of a table function, when they are always the same.
	Columns []types.Field

	result pattern
	// positional counts the Params that go by position.
	positional int
	// checksNames says that the names by which arguments may be passed are known.
	checksNames bool
}

// Param is a parameter of an overload.
type Param struct {
	// Name may be empty.
	Name               string
	Optional, Repeated bool
	// ByName says that it may be passed by its name, and OnlyByName that it must be.
	ByName, OnlyByName bool

	choices []pattern
	// exact has the kinds that it takes as they are.
	exact kindSet
}

// OrderedBy names the parameter that takes the key of WITHIN GROUP (ORDER BY ...).
const OrderedBy = "ordered_by"

// ParamAt is the parameter that takes the argument at a position, or nil.
func (o *Overload) ParamAt(position int) *Param {
	switch {
	case position < o.positional:
		return &o.Params[position]
	case o.positional > 0 && o.Params[o.positional-1].Repeated:
		return &o.Params[o.positional-1]
	}
	return nil
}

// Unlimited is the most arguments of an overload that repeats a parameter.
const Unlimited = 1 << 30

// Counts are the least and the most arguments that the overload takes by position.
func (o *Overload) Counts() (least, most int) {
	for i := range o.Params[:o.positional] {
		switch param := &o.Params[i]; {
		case param.Repeated:
			most = Unlimited
		case !param.Optional:
			least++
		}
	}
	return least, max(most, o.positional)
}

// Takes reports whether the overload takes that many arguments by position.
func (o *Overload) Takes(count int) bool {
	least, most := o.Counts()
	return least <= count && count <= most
}

func (p *Param) has(f form) bool {
	return slices.ContainsFunc(p.choices, func(choice pattern) bool { return choice.form == f })
}

// Aggregates reports whether a call with that many arguments folds rows. In some engines max(a, b) does not.
func (f *Function) Aggregates(count int) bool {
	isScalar := func(o Overload) bool { return o.Kind == Scalar && o.Takes(count) }
	isAggregate := func(o Overload) bool { return o.Kind == Aggregate && o.Takes(count) }
	if f.Kind != Aggregate {
		return false
	}
	return !slices.ContainsFunc(f.Overloads, isScalar) || slices.ContainsFunc(f.Overloads, isAggregate)
}

// Wording says which arguments that are no ordinary values a position takes.
type Wording struct {
	// Part is a bare date part, as the day of dateadd(day, 1, x), and Unit is one given as text.
	Part, Unit bool
	// Word is any other bare word, such as a type's name.
	Word bool
	// Value says that some overload takes an ordinary value there.
	Value bool
}

// WordingAt looks at one position of the overloads that take count arguments, or of all if none does.
func (f *Function) WordingAt(position, count int) Wording {
	if !f.takesWords {
		return Wording{Value: true}
	}
	var w Wording
	someTake := slices.ContainsFunc(f.Overloads, func(o Overload) bool { return o.Takes(count) })
	for i := range f.Overloads {
		o := &f.Overloads[i]
		param := o.ParamAt(position)
		if param == nil || someTake && !o.Takes(count) {
			continue
		}
		for _, choice := range param.choices {
			switch choice.form {
			case datePart:
				w.Part = true
			case dateUnit:
				w.Unit = true
			case word:
				w.Word = true
			case constant:
			default:
				w.Value = true
			}
		}
	}
	return w
}

// IsChoice reports whether the function gives one of its arguments, as coalesce does.
func (f *Function) IsChoice() bool { return f.FirstChoice >= 0 }

// firstChoice is where the parameters start that all have the result's variable, if they are the last and are several.
func (o *Overload) firstChoice() int {
	isChoice := func(p Param) bool {
		return len(p.choices) == 1 && p.choices[0].form == variable && p.choices[0].index == o.result.index
	}
	first := slices.IndexFunc(o.Params, isChoice)
	if o.result.form != variable || first < 0 || o.Kind != Scalar {
		return -1
	}
	isSeveral := len(o.Params)-first > 1 || o.Params[first].Repeated
	if !isSeveral || slices.ContainsFunc(o.Params[first:], func(p Param) bool { return !isChoice(p) }) {
		return -1
	}
	return first
}

// TakesLambda reports whether one of the arguments may be a function.
func (f *Function) TakesLambda() bool {
	return f.hasParam(func(p Param) bool { return p.has(lambda) })
}

// TakesOrder reports whether the key of WITHIN GROUP is an argument, as it is for percentile_cont and not for listagg.
func (f *Function) TakesOrder() bool {
	return f.hasParam(func(p Param) bool { return p.Name == OrderedBy })
}

// NeedsOrder reports whether no call is complete without WITHIN GROUP.
func (f *Function) NeedsOrder() bool {
	return !slices.ContainsFunc(f.Overloads, func(o Overload) bool { return o.named(OrderedBy) == nil })
}

// Refined is the type of a call's result, after the dialect's last word on it.
func (f *Function) Refined(call Call, result types.Type) types.Type {
	if f.table.Refine == nil || !result.Known() {
		return result
	}
	return f.table.Refine(f, call.Args, result)
}

func (f *Function) hasParam(test func(Param) bool) bool {
	return slices.ContainsFunc(f.Overloads, func(o Overload) bool { return slices.ContainsFunc(o.Params, test) })
}

// Columns are those of a table function, or nil if they aren't known. Engines name a lone column after its function.
func (f *Function) Columns() []types.Field {
	var columns []types.Field
	for _, o := range f.Overloads {
		own := o.Columns
		if own == nil && o.result.form != anything && o.result.form != variable {
			own = []types.Field{{Name: strings.ToLower(f.Name)}}
		}
		sameNames := slices.EqualFunc(columns, own, func(a, b types.Field) bool { return a.Name == b.Name })
		switch {
		case o.Kind != TableValued:
		case own == nil, columns != nil && !sameNames:
			return nil
		case columns == nil:
			columns = own
		}
	}
	return columns
}

// complete works out what follows from the overloads.
func (f *Function) complete() *Function {
	f.Title, f.FirstChoice, f.steady = strings.ToUpper(f.Name), f.Overloads[0].firstChoice(), true
	for i := range f.Overloads {
		o := &f.Overloads[i]
		f.Kind = max(f.Kind, o.Kind)
		if o.firstChoice() != f.FirstChoice {
			f.FirstChoice = -1
		}
		f.steady = f.steady && o.result.form == fixed && o.result.typ == f.Overloads[0].result.typ
	}
	f.takesWords = f.hasParam(func(p Param) bool { return p.has(datePart) || p.has(dateUnit) || p.has(word) })
	return f
}
