package bind

import (
	"cmp"
	"slices"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// implicitName is the name that an expression has without an alias, when that is one of its own words.
func (b *binder) implicitName(e syntax.Expr) syntax.Ident {
	switch e := e.(type) {
	case *syntax.Name:
		return e.Parts[len(e.Parts)-1]
	case *syntax.Field:
		if b.names.FieldNamesItem {
			return e.Name
		}
	case *syntax.Cast:
		if b.names.CastKeepsName {
			return b.implicitName(e.Expr)
		}
	}
	return syntax.Ident{}
}

// engineName is the name that the engine makes up for the next item of a select list.
// If the engine isn't known, the name that any engine would give is tolerated.
func (b *binder) engineName(item *syntax.Item, output *relation) name {
	unnamed := dialect.Unnamed{
		Expr: item.Expr, SQL: b.SQL, Written: dialect.SingleSpaced(b.text(item.Span)),
		Position: len(output.slots), Earlier: output.unnamed,
	}
	output.unnamed++
	for _, member := range b.Dialect.Members {
		if text, exact := member.Names.NameItem(unnamed); !exact && len(output.tolerated) < longestScan {
			output.tolerated = append(output.tolerated, newName(text, false))
		}
	}
	text, exact := b.names.NameItem(unnamed)
	return newName(cmp.Or(text, "?column?"), exact)
}

// namedInJoin gives ClickHouse's name, t.a, to a joined table's column whose name the first table has too.
// Versions differ in when they qualify a name, so the other spelling is tolerated.
func (b *binder) namedInJoin(output *relation, c *column, from *source, f *frame) *column {
	if !b.names.DottedColumns || from == nil || from.name.text == "" || len(f.sources) < 2 {
		return c
	}
	repeated := slices.ContainsFunc(f.sources, func(src *source) bool {
		return src != from && !src.isJoin && b.listed(src.relation, c.name) != nil
	})
	if !repeated {
		return c
	}
	qualified := newName(from.name.text+"."+c.text, true)
	if first := f.sources[0]; !b.names.PathsInNames || first == from || b.listed(first.relation, c.name) == nil {
		output.tolerated = append(output.tolerated, qualified)
		return c
	}
	output.tolerated = append(output.tolerated, c.name)
	renamed := b.columns.New(*c)
	renamed.name = qualified
	return renamed
}
