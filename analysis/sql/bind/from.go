package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

// from adds the tables of a FROM clause to a frame. Conditions are bound last, as they may use the select's aliases.
func (b *binder) from(f *frame, joins []syntax.Join) {
	type condition struct {
		on      syntax.Expr
		inSight int
	}
	conditions := make([]condition, 0, 8)
	f.joining = true
	group := 0
	for i := range joins {
		join := &joins[i]
		if join.Kind == syntax.JoinComma && i > 0 {
			f.commas = true
			if b.names.CommaBindsLoosely {
				group = len(f.sources)
			}
		}
		right := b.joinTable(f, join)
		if join.On != nil {
			conditions = append(conditions, condition{join.On, len(f.sources)})
		}
		b.applyJoin(f, join, group, right)
	}
	f.joining = false
	for i := range f.aliases {
		f.aliases[i].column = nil
	}
	for _, c := range conditions {
		s := b.clauseScope(f, dialect.InOn, c.inSight)
		b.recordScope(c.on.Extent(), s)
		b.condition("on", c.on, s, Joined)
	}
}

func (b *binder) joinTable(f *frame, join *syntax.Join) *source {
	s := b.clauseScope(f, dialect.InFrom, len(f.sources))
	var right *source
	if function, isFunction := join.Table.(*syntax.TableFunc); isFunction && join.Kind == syntax.JoinArray {
		right = b.arrayJoin(function, s)
	} else {
		right = b.table(join.Table, s)
	}
	f.sources = append(f.sources, b.noteSource(join.Table, right))
	return right
}

func (b *binder) applyJoin(f *frame, join *syntax.Join, group int, right *source) {
	switch {
	case len(join.Using) > 0 || join.Natural:
		b.joinUsing(f, join, group, right)
	case join.Kind == syntax.JoinArray && !right.notInStar:
		b.absorb(f, 0, b.mergedRow(b.leftRow(f, 0), b.newRelation(0), right.relation, true))
	}
	switch join.Kind {
	case syntax.JoinSemi, syntax.JoinAnti:
		right.filterOnly = !b.names.SemiJoinsShowBothSides
	case syntax.JoinRightSemi, syntax.JoinRightAnti:
		for _, left := range f.sources[group : len(f.sources)-1] {
			left.notInStar = !b.names.SemiJoinsShowBothSides
		}
	}
}

func (b *binder) table(table syntax.Table, s *scope) *source {
	switch table := table.(type) {
	case *syntax.TableName:
		return b.tableName(table, s)
	case *syntax.Derived:
		if !table.Lateral && !b.names.ImplicitLateral {
			s = s.outer
		}
		row := b.withoutRepeats(b.settleColumns(b.query(table.Query, s, nil)))
		return b.aliased(source{relation: row, title: "the subquery"}, table.Alias)
	case *syntax.TableFunc:
		b.recordScope(table.Span, s)
		return b.tableFunction(table, s)
	case *syntax.Nested:
		return b.nested(table, s)
	case *syntax.Pivot:
		return b.pivot(table, s)
	case *syntax.Match:
		return b.match(table, s)
	case *syntax.Hole:
		s.frame.hiddenSources = b.holeIn(table)
		return b.sources.New(source{relation: b.newRelation(0), anyName: true})
	}
	return b.sources.New(source{relation: b.openRelation(syntaxStop), anyName: true})
}

// aliased gives a table its alias, if it has one.
func (b *binder) aliased(table source, alias syntax.Alias) *source {
	src := b.sources.New(table)
	src.relation = b.renamed(src.relation, alias.Columns)
	if alias.Name.Name == "" {
		return src
	}
	if src.name.text == "" {
		src.title = "'" + alias.Name.Name + "'"
	}
	src.otherName = name{}
	if b.names.TableNameSurvivesAlias {
		src.otherName = src.name
	}
	src.name, src.anyName, src.aliased = nameOf(alias.Name), alias.Name.Hole, true
	b.recordAlias(alias.Name, src)
	return src
}

// upstream is a table of the warehouse, with its columns made once however often the query reads it.
type upstream struct {
	*relation
	table  *Table
	title  string
	symbol *Symbol
}

func (b *binder) tableName(t *syntax.TableName, s *scope) *source {
	last := t.Parts[len(t.Parts)-1]
	src := source{name: nameOf(last), anyName: last.Hole}
	var hidden *syntax.Query
	if len(t.Parts) == 1 && !t.File {
		var c *cte
		if c, hidden = b.findCTE(s, src.name); c != nil {
			src.relation, src.cte = b.readCTE(c), c
			b.recordCTEUse(last.Span, c, &src)
			return b.aliased(src, t.Alias)
		}
	}
	var table *Table
	if b.Catalog != nil {
		table = b.Catalog(b.text(t.NameSpan))
	}
	switch {
	case table != nil:
		src.otherName, src.anyName = newName(table.Identifier, false), src.anyName || table.AnyName
	case slices.ContainsFunc(t.Parts, func(id syntax.Ident) bool { return id.Hole }):
		src.relation = b.openRelation(b.holeIn(t))
		return b.aliased(src, t.Alias)
	case b.isArrayPath(t, s):
		return b.arrayPath(t, s)
	case hidden != nil:
		src.relation = b.openRelation(b.holeIn(hidden))
		return b.aliased(src, t.Alias)
	case t.File:
		src.anyName = true
	}
	if table == nil {
		table = b.hardCodedTable(t)
	}
	up := b.upstream(table)
	src.relation, src.title, src.table = up.relation, up.title, table
	b.recordTable(t, up, &src)
	return b.aliased(src, t.Alias)
}

func (b *binder) upstream(table *Table) *upstream {
	key := tableKey{node: table.Node}
	if !isHardCoded(table.Node) {
		key.name = table.Name
	}
	if up := b.tables[key]; up != nil {
		return up
	}
	up := &upstream{relation: b.relationOf(table), table: table, title: "'" + table.Name + "'"}
	if b.tables == nil {
		b.tables = map[tableKey]*upstream{}
	}
	b.tables[key] = up
	return up
}

func (b *binder) relationOf(table *Table) *relation {
	r := b.newRelation(min(len(table.Columns), MaxColumns))
	r.advisory = table.Advisory
	for _, listed := range table.Columns {
		c := b.columns.New(column{
			name: newName(listed.Name, listed.Exact), value: listedValue(table, listed),
			unsure: !table.Closed || table.Advisory, table: table, listed: true,
		})
		if table.Node != "" {
			c.flow = b.flowOf(b.leaves.New(leaf{node: table.Node, column: listed.Name}))
		}
		b.add(r, slot{column: c})
	}
	for _, tolerated := range table.Tolerated {
		r.tolerated = append(r.tolerated, newName(tolerated, false))
	}
	if !table.Closed {
		because := table.OpenBecause
		if !strings.HasPrefix(because, inheritedOpenness) {
			because = strings.TrimSuffix(inheritedOpenness+table.Name+"' aren't all known: "+because, ": ")
		}
		r.rests = []rest{{because: because, table: table}}
	}
	return r
}

// inheritedOpenness starts a reason that already names the first open node, and so is handed on as it is.
const inheritedOpenness = "the columns of '"

// nested binds a join in brackets. Without an alias its tables keep their names outside.
func (b *binder) nested(t *syntax.Nested, s *scope) *source {
	inner := b.frames.New(frame{node: s.frame.node, scope: s, hiddenSources: s.frame.hiddenSources})
	b.from(inner, t.From)
	row := b.rowOf(b.clauseScope(inner, dialect.InWhere, 0))
	if t.Alias.Name.Name != "" {
		return b.aliased(source{relation: row}, t.Alias)
	}
	f := s.frame
	f.merges = f.merges || inner.merges
	f.hiddenSources = cmp.Or(f.hiddenSources, inner.hiddenSources)
	for _, src := range inner.sources {
		src.absorbedBy = len(f.sources) + len(inner.sources)
	}
	f.sources = append(f.sources, inner.sources...)
	return b.sources.New(source{relation: row})
}
