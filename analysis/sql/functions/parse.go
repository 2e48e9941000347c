package functions

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/types"
)

// parse makes the function of a name's entries, given the last.
func (t *Table) parse(last int32) *Function {
	f := &Function{table: t}
	replaced := false
	for i := last; i >= 0; i = t.entries[i].previous {
		e := &t.entries[i]
		f.Name, replaced = e.name, replaced || e.replaces
		if e.generated && replaced {
			continue
		}
		var overloads []Overload
		for line := range strings.Lines(e.overloads) {
			signature, description, _ := strings.Cut(strings.TrimSpace(line), " | ")
			f.description = cmp.Or(f.description, description)
			overloads = append(overloads, parseOverload(signature, e.kind, t.Types))
		}
		f.Overloads = append(overloads, f.Overloads...)
	}
	f.Demands = t.demandsOf(f.Name)
	return f.complete()
}

func parseOverload(signature string, kind Kind, system *types.System) Overload {
	params, result, _ := strings.Cut(signature[1:], ") ")
	o := Overload{Kind: kind}
	for written := range strings.SplitSeq(params, ", ") {
		if written == "" {
			continue
		}
		param := parseParam(written, system)
		o.Params, o.checksNames = append(o.Params, param), o.checksNames || param.ByName && param.Name != OrderedBy
		if !param.OnlyByName {
			o.positional++
		}
	}
	columns, isTable := strings.CutPrefix(result, "table(")
	if !isTable {
		o.result = parsePattern(result, system)
		return o
	}
	for column := range strings.SplitSeq(strings.TrimSuffix(columns, ")"), ", ") {
		name, written, _ := strings.Cut(column, " ")
		o.result = parsePattern(written, system)
		o.Columns = append(o.Columns, types.Field{Name: name, Type: o.result.typeIn(&attempt{})})
	}
	if len(o.Columns) > 1 {
		o.result = pattern{}
	}
	return o
}

func parseParam(written string, system *types.System) Param {
	var p Param
	written, p.Repeated = strings.CutSuffix(written, "...")
	written, p.Optional = strings.CutSuffix(written, "?")
	if end := strings.IndexAny(written, " ="); end >= 0 {
		p.Name, p.ByName, p.OnlyByName = written[:end], written[end] == '=', written[end+1] == '>'
		p.Optional = p.Optional || p.OnlyByName
		written = strings.TrimLeft(written[end:], " =>")
	}
	for text := range strings.SplitSeq(written, "|") {
		choice := parsePattern(text, system)
		p.choices, p.exact = append(p.choices, choice), p.exact|choice.kinds
	}
	return p
}

// Variant is a function that is made from another, with a name, a description and overloads in the format of a table.
func (f *Function) Variant(name, description string, overloads ...string) *Function {
	made := &Function{Name: name, table: f.table, description: description}
	for _, signature := range overloads {
		made.Overloads = append(made.Overloads, parseOverload(signature, f.Kind, f.table.Types))
	}
	return made.complete()
}

// WithCondition is an aggregate that takes a condition after the arguments of another.
func (f *Function) WithCondition(name, description string) *Function {
	made := &Function{Name: name, table: f.table, description: description}
	condition := parseParam("condition any", f.table.Types)
	for _, o := range f.Overloads {
		least, most := o.Counts()
		if most == Unlimited {
			made.Overloads = append(made.Overloads, o)
			continue
		}
		for count := least; count <= most; count++ {
			longer := o
			longer.Params, longer.positional = append(slices.Clone(o.Params[:count]), condition), count+1
			for i := range longer.Params {
				longer.Params[i].Optional = false
			}
			made.Overloads = append(made.Overloads, longer)
		}
	}
	return made.complete()
}
