package grain

import (
	"slices"

	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

// table is one of a FROM clause, or the keys that a full join merges.
type table struct {
	node syntax.Table
	// source is nil for merged keys.
	source *bind.Source
	known  *facts.Facts
	// join is the position in Result.Joins of the join that adds it.
	join int
	// parts has the table's whole row first, and then those of known.
	parts []*part
	// columns are those that have been made terms.
	columns set
	// padded says that an outer join of this select gives nulls for it.
	padded bool
	// narrowed says that a condition probably leaves fewer rows for a value than the keys tell, such as the latest.
	narrowed bool
}

// part is a row that some columns come from.
type part struct {
	// Part is nil for the whole row of the table.
	*facts.Part
	row term
	// rule is the position of the rule by which the row decides its columns.
	rule    int
	repeats []repeat
}

// mostParts bounds those that a relation hands on, which would otherwise grow with each join upstream.
const mostParts = 12

func (t *table) row() term { return t.parts[0].row }

func (t *table) lists(name string) bool { return t.source != nil && t.source.Lists(name) }

func (t *table) isOpen() bool { return t.source != nil && !t.source.Closed() }

func (t *table) holds(p *part, column string) bool {
	return p.Part == nil || p.Has(column, !p.Rest || t.lists(column))
}

func (t *table) hasRepeats() bool {
	return slices.ContainsFunc(t.parts, func(p *part) bool { return len(p.repeats) > 0 })
}

// name is what messages call the table.
func (t *table) name() string {
	switch node := t.node.(type) {
	case *syntax.TableName:
		if t.source.Table != nil {
			return t.source.Table.Name
		}
		return node.Parts[len(node.Parts)-1].Name
	case *syntax.Derived:
		if node.Alias.Name.Name != "" {
			return node.Alias.Name.Name
		}
	}
	return "the subquery"
}

// Qualifier is the name that stands before the columns of a table or a subquery.
func Qualifier(table syntax.Table) syntax.Ident {
	switch node := table.(type) {
	case *syntax.TableName:
		if node.Alias.Name.Name == "" {
			return node.Parts[len(node.Parts)-1]
		}
		return node.Alias.Name
	case *syntax.Derived:
		return node.Alias.Name
	}
	return syntax.Ident{}
}

// OfSource is what is known of the rows of a table, under the names that the query sees.
func (r *Result) OfSource(source *bind.Source) *facts.Facts {
	switch node := source.Node.(type) {
	case *syntax.TableName:
		switch {
		case len(node.Alias.Columns) > 0:
		case source.CTE != nil:
			return r.OfCTE(source.CTE)
		case source.Table != nil:
			return source.Table.Facts()
		}
	case *syntax.Derived:
		return r.withColumnList(r.OfQuery(node.Query), node.Query, node.Alias.Columns)
	}
	return facts.None
}

// newTable makes terms and rules of what is known of a table.
func (f *frame) newTable(source *bind.Source) *table {
	t := f.tableSlab.New(table{source: source, known: facts.None})
	if source != nil {
		t.node, t.known = source.Node, f.OfSource(source)
	}
	t.parts = f.partLists.Room(1 + len(t.known.Parts))
	f.addPart(t, nil)
	for i := range t.known.Parts {
		f.rules[t.parts[0].rule].to.add(f.addPart(t, &t.known.Parts[i]).row)
	}
	f.addKeys(t, t.known.Keys, t.row())
	for _, p := range t.parts[1:] {
		f.addKeys(t, p.Keys, p.row)
		for i := range p.Repeats {
			f.inherit(t, p, &p.Repeats[i])
		}
	}
	return t
}

func (f *frame) addPart(t *table, known *facts.Part) *part {
	p := f.partSlab.New(part{Part: known, row: f.newTerm(operand{}), rule: len(f.rules)})
	f.rules = append(f.rules, rule{from: setOf(p.row), always: true})
	t.parts = append(t.parts, p)
	return p
}

func (f *frame) addKeys(t *table, keys []facts.Key, row term) {
	for i := range keys {
		key := &keys[i]
		r := rule{from: f.columnsOf(t, key.Columns), to: setOf(row)}
		if key.Because.What != "" {
			r.because = &key.Because
		}
		if key.NullsRepeat {
			r.needs = r.from
		}
		f.rules = append(f.rules, r)
	}
}

func (f *frame) columnsOf(t *table, names facts.Names) (columns set) {
	for _, name := range names {
		columns.add(f.termOf(operand{table: t, column: name}))
	}
	return columns
}

// addColumn lets the rows that hold a new term decide it.
func (f *frame) addColumn(t *table, name string, column term) {
	t.columns.add(column)
	for _, p := range t.parts {
		if t.holds(p, name) {
			f.rules[p.rule].to.add(column)
		}
	}
	if _, isConstant := t.constant(name); isConstant {
		f.decides(set{}, setOf(column))
	}
}

// constant is the literal that a column holds in every row.
func (t *table) constant(column string) (value string, found bool) {
	at := slices.IndexFunc(t.known.Constants, func(c facts.Constant) bool { return facts.Same(c.Column, column) })
	if at < 0 || t.padded {
		return "", false
	}
	return t.known.Constants[at].Value, true
}

// rowsOf is the terms of the rows of some tables.
func rowsOf(tables []*table) (rows set) {
	for _, t := range tables {
		rows.add(t.row())
	}
	return rows
}
