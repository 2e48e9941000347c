package functions

import "runnel/analysis/sql/types"

// The ways in which an overload may take the first arguments of a call that is being typed.
const (
	fitsNot = iota
	fitsConverted
	fitsAsItIs
)

// Fit is greater the better one of the function's overloads takes some first arguments, and 0 if it refuses them.
func (f *Function) Fit(o *Overload, given []types.Type) int {
	if f.members != nil {
		f = f.members[0]
	}
	a := attempt{table: f.table}
	for position, t := range given {
		param := o.ParamAt(position)
		if param == nil {
			return fitsNot
		}
		a.args = append(a.args, Argument{Operand: types.Operand{Type: t}})
		if a.pass(position, param); a.fault != NoFault {
			return fitsNot
		}
	}
	if a.convertedArgs != 0 {
		return fitsConverted
	}
	return fitsAsItIs
}

// Next gives a test of whether a type suits the argument after some given ones, or nil if every type does.
// A type of another family than the parameter's does not suit it, even in an engine that converts anything.
func (f *Function) Next(given []types.Type) func(types.Type) bool {
	var families [types.Nested + 1]bool
	for i := range f.Overloads {
		o := &f.Overloads[i]
		param := o.ParamAt(len(given))
		if param == nil || f.members == nil && f.Fit(o, given) == fitsNot {
			continue
		}
		for _, choice := range param.choices {
			switch choice.form {
			case anything:
				return nil
			case variable:
				earlier := typeOfVariable(o, choice.index, given)
				if !earlier.Known() {
					return nil
				}
				families[earlier.Family()] = true
			case arrayOf, mapOf:
				families[types.Nested] = true
			case fixed, class, foreign:
				families[choice.typ.Family()] = true
			}
		}
	}
	return func(t types.Type) bool { return families[t.Family()] }
}

// typeOfVariable is the type of the first given argument that stands in a variable's place.
func typeOfVariable(o *Overload, letter int, given []types.Type) types.Type {
	for position, t := range given {
		if param := o.ParamAt(position); param != nil && param.choices[0].form == variable && param.choices[0].index == letter {
			return t
		}
	}
	return types.Type{}
}
