package functions

import (
	"slices"
	"strings"

	"runnel/analysis/sql/types"
)

// Call is what resolving needs to know of a call.
type Call struct {
	Args []Argument
	// InFrom says that it stands for a table.
	InFrom bool
}

// Argument is one argument of a call.
type Argument struct {
	types.Operand
	// Name is set for one that is passed by name.
	Name string
	// IsWord says that it is a bare word, whose text is in Written, and IsLambda that it is a function.
	IsWord, IsLambda bool
}

// Fault is why no overload takes a call. A later one comes nearer to fitting.
type Fault uint8

// The faults.
const (
	NoFault Fault = iota
	WrongCount
	// WrongName is an argument by a name that no parameter has.
	WrongName
	WrongType
	// NoCommonType is two arguments that must have one type, and can't.
	NoCommonType
)

// Resolution is what a call gives, or why it is refused.
type Resolution struct {
	Type types.Type
	// Follows says that the type depends on those of the arguments.
	Follows bool
	// From is the one argument whose value or elements the result hands on, or -1.
	From int
	// StringAs, if it is known, is the type that the string at StringAt is read as.
	StringAt int
	StringAs types.Type

	Fault Fault
	// Culprit is the argument at fault, and Other the one that it has no common type with.
	Culprit, Other int
}

// Resolve finds the overload that the engine would pick. Where several might be, the type is known if they agree.
func (f *Function) Resolve(call Call) Resolution {
	if f.members != nil {
		return f.resolveInMembers(call)
	}
	wantsTable := call.InFrom || f.Kind == TableValued
	hasTable := wantsTable && slices.ContainsFunc(f.Overloads, func(o Overload) bool { return o.Kind == TableValued })
	a := attempt{table: f.table, args: call.Args, leavesChoice: f.IsChoice()}
	// Most calls fit an overload as they are, which is found without asking what converts to what.
	a.exactOnly = true
	best := f.choose(&a, hasTable)
	if !best.found || best.unsure && !f.steady {
		a.exactOnly = false
		best = f.choose(&a, hasTable)
	}
	resolution := best.resolution()
	resolution.Follows = !f.steady
	if kind := resolution.Type.Kind(); f.table.ForgetsSizes && (kind == types.Text || kind == types.Decimal) {
		resolution.Type = types.Of(kind)
	}
	return resolution
}

func (f *Function) choose(a *attempt, amongTables bool) (best choice) {
	for i := range f.Overloads {
		if o := &f.Overloads[i]; amongTables == (o.Kind == TableValued) {
			a.try(o)
			best.consider(a, o)
		}
	}
	return best
}

// choice is the best of the overloads that were tried.
type choice struct {
	found bool
	cost  int
	// unsure says that another overload may be the engine's choice.
	unsure bool
	// best is what the cheapest overloads agree on, and all what all that take the call do.
	best, all Resolution
	// refusal is the fault of the overload that came nearest.
	refusal Resolution
}

func (c *choice) consider(a *attempt, o *Overload) {
	if a.fault != NoFault {
		if a.fault > c.refusal.Fault || a.fault == c.refusal.Fault && a.culprit > c.refusal.Culprit {
			c.refusal = Resolution{From: -1, Fault: a.fault, Culprit: a.culprit, Other: a.other}
		}
		return
	}
	own := Resolution{Type: o.result.typeIn(a), From: o.result.sourceIn(a), StringAt: a.stringAt, StringAs: a.stringAs}
	if !c.found {
		*c = choice{found: true, cost: a.cost, unsure: a.unsure, best: own, all: own}
		return
	}
	c.all = agreed(c.all, own)
	switch {
	case a.cost < c.cost:
		c.cost, c.unsure, c.best = a.cost, a.unsure, own
	case a.cost == c.cost:
		c.unsure, c.best = c.unsure || a.unsure, agreed(c.best, own)
	}
}

func (c *choice) resolution() Resolution {
	switch {
	case !c.found:
		return c.refusal
	case c.unsure:
		return c.all
	}
	return c.best
}

// agreed is what holds whichever of two overloads is meant.
func agreed(x, y Resolution) Resolution {
	switch kind := x.Type.Kind(); {
	case x == y:
		return x
	case x.Type == y.Type:
		return Resolution{Type: x.Type, From: -1}
	case kind == y.Type.Kind() && kind != types.Other:
		return Resolution{Type: types.Of(kind), From: -1}
	}
	return Resolution{From: -1}
}

// attempt is the trying of one overload.
type attempt struct {
	table *Table
	args  []Argument
	// exactOnly refuses whatever would need converting.
	exactOnly bool
	// leavesChoice binds no variables.
	leavesChoice bool

	cost int
	// unsure says that the overload may not take the arguments, or may not be the best for them.
	unsure         bool
	fault          Fault
	culprit, other int
	// convertedArgs has a bit for each argument that is converted.
	convertedArgs uint64
	stringAt      int
	stringAs      types.Type
	variables     [mostVariables]binding
	bound         int
}

// mostVariables is more than any overload has.
const mostVariables = 6

// binding is what a variable stands for so far.
type binding struct {
	letter int
	types.Operand
	// first is the argument that gave it its type, and values counts those that aren't NULL.
	first, values int
}

func (a *attempt) try(o *Overload) {
	a.cost, a.unsure, a.fault, a.culprit, a.convertedArgs, a.bound = 0, false, NoFault, 0, 0, 0
	a.stringAt, a.stringAs = 0, types.Type{}
	position, named := 0, 0
	for i := range a.args {
		if a.args[i].Name == "" {
			position++
		} else if param := o.named(a.args[i].Name); param == nil && o.checksNames {
			a.fault, a.culprit = WrongName, i
			return
		} else if param == nil || !param.Optional {
			named++
		}
	}
	if least, most := o.Counts(); position+named < least || position > most {
		a.fault = WrongCount
		return
	}
	position = 0
	for i := 0; i < len(a.args) && a.fault == NoFault; i++ {
		a.culprit = i
		if a.args[i].Name == "" {
			a.pass(i, o.ParamAt(position))
			position++
		} else if param := o.named(a.args[i].Name); param != nil {
			a.pass(i, param)
		} else {
			a.unsure = true
		}
	}
}

func (o *Overload) named(name string) *Param {
	for i := range o.Params {
		if param := &o.Params[i]; param.ByName && strings.EqualFold(param.Name, name) {
			return param
		}
	}
	return nil
}

// pass gives an argument to a parameter, as the cheapest of its types.
func (a *attempt) pass(position int, param *Param) {
	arg := &a.args[position]
	if param.exact.has(arg.Type.Kind()) {
		return
	}
	best, how := 0, refused
	for i := range param.choices {
		if own := a.fit(arg, &param.choices[i]); own.cost < how.cost {
			best, how = i, own
		}
	}
	if how == refused {
		a.fault = WrongType
		return
	}
	a.cost, a.unsure = a.cost+how.cost, a.unsure || how.unsure
	if how.cost >= conversionCost {
		a.convertedArgs |= 1 << position
	}
	if only := &param.choices[0]; arg.Literal == types.StringLiteral && len(param.choices) == 1 && only.form == fixed {
		a.stringAt, a.stringAs = position, only.typ
	}
	a.bind(position, arg.Operand, &param.choices[best])
}

// bind gives the variables in a pattern the types that a value has in their places.
func (a *attempt) bind(position int, value types.Operand, p *pattern) {
	switch p.form {
	case arrayOf:
		a.bind(position, partOf(value, value.Type.Element()), &p.parts[0])
	case mapOf:
		a.bind(position, partOf(value, value.Type.Key()), &p.parts[0])
		a.bind(position, partOf(value, value.Type.Element()), &p.parts[1])
	case variable:
		if !a.leavesChoice {
			a.unify(a.variable(p.index), position, value)
		}
	}
}

func partOf(whole types.Operand, part types.Type) types.Operand {
	if whole.Literal == types.Null {
		return whole
	}
	return types.Operand{Type: part}
}

func (a *attempt) variable(letter int) *binding {
	for i := range a.bound {
		if a.variables[i].letter == letter {
			return &a.variables[i]
		}
	}
	a.variables[a.bound] = binding{letter: letter}
	a.bound++
	return &a.variables[a.bound-1]
}

func (a *attempt) unify(v *binding, position int, value types.Operand) {
	if value.Literal == types.Null {
		return
	}
	v.values++
	bothStrings := v.Literal == types.StringLiteral && value.Literal == types.StringLiteral
	if v.values == 1 {
		v.Operand, v.first = value, position
		return
	}
	common := a.table.Types.Common(v.Operand, value)
	if common.Verdict == types.No && !common.OnRows {
		a.fault, a.other = NoCommonType, v.first
		return
	}
	if common.Type != v.Type {
		v.first = position
	}
	if v.Type = common.Type; !bothStrings {
		v.Literal = types.NotLiteral
	}
}

// Expected lists the types that the overloads would take in the place of one argument, given those before it.
func (f *Function) Expected(call Call, position int) []string {
	var expected []string
	a := attempt{table: f.table, args: call.Args}
	for i := range f.Overloads {
		o := &f.Overloads[i]
		if a.try(o); a.fault != WrongType || a.culprit != position {
			continue
		}
		param := o.named(call.Args[position].Name)
		if param == nil {
			param = o.ParamAt(position)
		}
		if param != nil {
			expected = append(expected, param.spellings(f.table.Types)...)
		}
	}
	return summarized(expected, f.table.Types)
}
