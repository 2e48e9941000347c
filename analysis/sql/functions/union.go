package functions

import (
	"runnel/analysis/sql/types"
)

// Union has the functions of all the engines, for a project whose engine isn't known. It refuses no call.
func Union(system *types.System, members []*Table) *Table {
	union := &Table{Types: system, members: members, Derive: (*Table).findInMembers}
	for _, member := range members {
		union.Qualifiers = append(union.Qualifiers, member.Qualifiers...)
	}
	return union
}

// IsUnion reports whether the table stands for any engine, listed or not.
func (t *Table) IsUnion() bool { return t.members != nil }

func (t *Table) findInMembers(name string) *Function {
	union := &Function{table: t}
	for _, member := range t.members {
		if f := member.Find(name); f != nil {
			union.members, union.Overloads = append(union.members, f), append(union.Overloads, f.Overloads...)
		}
	}
	if union.members == nil {
		return nil
	}
	union.Name, union.description = union.members[0].Name, union.members[0].description
	union.complete().FirstChoice = union.members[0].FirstChoice
	for _, member := range union.members {
		// What is an aggregate on one engine needs no OVER there.
		if union.Kind == Window && member.Kind != Window {
			union.Kind = max(member.Kind, Scalar)
		}
	}
	return union
}

func (t *Table) indexMembers() {
	t.index = map[string]int32{}
	for _, member := range t.members {
		for name := range member.Names {
			t.add(name)
		}
	}
}

// resolveInMembers gives the type of the first engine that takes the call, unless the others give another sort of value.
func (f *Function) resolveInMembers(call Call) Resolution {
	chosen, isChosen := Resolution{From: -1}, false
	for _, member := range f.members {
		if member.table.Unusual && len(f.members) > 1 {
			continue
		}
		own := member.Resolve(call)
		switch {
		case own.Fault != NoFault:
		case !isChosen:
			chosen, isChosen = own, true
		case own.Type.Known() && own.Type.Family() != chosen.Type.Family():
			return Resolution{From: -1}
		}
	}
	return chosen
}
