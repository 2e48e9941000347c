package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// shape is the columns that a table should have. A column's type is "" when it is not known.
type shape struct {
	columns []engine.Column
	// query, if set, has exactly these columns.
	query string
	// guessed types were inferred offline: good enough to create a column, but not to call a table's wrong.
	guessed bool
	// open says that the table may have more columns, and wider types.
	open bool
}

func (s shape) isWhole() bool {
	return s.query != "" || s.columns != nil && !slices.ContainsFunc(s.columns, func(c engine.Column) bool { return c.Type == "" })
}

// shapeOf asks the engine for a query's columns. Types that are declared win.
func (b *table) shapeOf(query string, declared []engine.Column) (shape, error) {
	columns, err := b.db.Describe(b.ctx, query)
	found := shape{columns: columns, query: query}
	for i, column := range columns {
		// Drivers leave out the precision of times.
		if kind := b.db.KindOf(column.Type); (kind == types.Time || kind == types.Timestamp || kind == types.TimestampTZ) && !b.db.ReadsFiles {
			columns[i].Type = b.db.TypeName(kind)
		}
		if given, _ := write.Find(declared, column.Name); given.Type != "" {
			columns[i].Type, found.query = given.Type, ""
		}
	}
	if found.guessed = b.db.Untyped; b.db.Untyped && found.query == "" {
		for i := range columns {
			columns[i].Type = cmp.Or(columns[i].Type, " ") // A column there may be declared with no type, but "" would mean unknown.
		}
	}
	return found, err
}

// declaredColumns are those that the target, a contract or a source's YAML gives the table, and whether they are all.
func (b *table) declaredColumns() (columns []engine.Column, closed bool) {
	if b.Node == nil {
		columns = b.declared(b.written.Get("columns"))
		return columns, columns != nil
	}
	if closed = b.Node.Config().ContractEnforced(); closed || b.Node.Kind == project.Source {
		for _, column := range b.Node.Properties.Columns {
			columns = append(columns, b.column(column.Name, column.Quote, column.Type))
		}
	}
	return columns, closed
}

// wanted works out the table's shape before anything is built, when what its query reads may be missing.
func (b *table) wanted() shape {
	declared, closed := b.declaredColumns()
	rows, query, err := b.Model, "", error(nil)
	switch mapping := b.Fields.Get("mapping"); {
	case closed && (shape{columns: declared}).isWhole(), b.Model == nil && mapping == nil:
		return shape{columns: declared, open: !closed}
	case b.Model == nil:
		set, _ := b.Dataset(mapping)
		rows = set.Node
		if query, err = b.query(set); err == nil && query != "" {
			query, err = b.partitioned(query)
		}
	case b.Model.Kind == project.Model:
		query, err = b.warehouse.SQL(b.ctx, b.db, b.Model, nil, nil)
	}
	if err == nil && query != "" {
		if found, err := b.shapeOf(query, declared); err == nil {
			return found
		}
	}
	if rows == nil || !rows.Signature.Closed || b.Model == nil && b.partition != nil {
		return shape{open: true}
	}
	inferred := shape{guessed: true}
	for _, column := range rows.Signature.Columns {
		given, _ := write.Find(declared, column.Name)
		if given.Type == "" && column.Type.Complete() {
			given.Type = column.Type.Spell(b.db.Dialect.Types)
		}
		inferred.columns = append(inferred.columns, engine.Column{Name: b.db.Dialect.Stored(column.Name, column.Exact), Type: given.Type})
	}
	return inferred
}

func (b *table) createEmpty(wanted shape) error {
	if err := b.db.CreateSchema(b.ctx, b.Table); err != nil {
		return err
	}
	return b.writer(nil).Replace(b.ctx, func(staged project.Relation) (int64, error) {
		if wanted.query == "" {
			return 0, b.db.CreateTable(b.ctx, staged, wanted.columns)
		}
		return b.db.CreateTableAs(b.ctx, staged, "select * from "+b.from(wanted.query)+" limit 0")
	})
}

// migration is the way from a table's columns to the wanted ones.
type migration struct {
	columns []engine.Column
	changes []string
	risks   []risk
}

// risk is a column whose values may not survive a migration, and what happens to it.
type risk struct{ column, change string }

func (b *table) migrationTo(wanted shape, existing []engine.Column) (m migration) {
	relaxed := wanted.open || b.isSource() || b.Kind == "merge" || b.word("migrationPolicy", "strict") == "relaxed"
	for _, old := range existing {
		column, kept := b.db.FindColumn(wanted.columns, old.Name)
		from, to := b.db.TypeOf(old.Type), b.db.TypeOf(column.Type)
		change := fmt.Sprintf("column %s changes from %s to %s", old.Name, old.Type, column.Type)
		switch {
		case !kept && !relaxed:
			change = fmt.Sprintf("column %s is dropped", old.Name)
		case !kept, wanted.guessed, !differ(from, to), relaxed && types.Holds(from, to):
			m.columns = append(m.columns, old)
			continue
		default:
			m.columns = append(m.columns, engine.Column{Name: old.Name, Type: column.Type})
		}
		if m.changes = append(m.changes, change); !kept || !types.Holds(to, from) {
			m.risks = append(m.risks, risk{old.Name, change})
		}
	}
	for _, column := range wanted.columns {
		if _, has := b.db.FindColumn(existing, column.Name); !has && (column.Type != "" || b.db.Untyped) {
			m.columns, m.changes = append(m.columns, column), append(m.changes, fmt.Sprintf("column %s is added", column.Name))
		}
	}
	return m
}

func differ(a, b types.Type) bool {
	aDigits, aScale := a.Digits()
	bDigits, bScale := b.Digits()
	bothSized := a.Kind() == types.Decimal && b.Kind() == types.Decimal && aDigits > 0 && bDigits > 0
	return types.Differ(a, b) || bothSized && (aDigits != bDigits || aScale != bScale)
}

// isMadeByBuild reports whether CREATE leaves the relation alone: a view, a snapshot, an import, or a built node that a merge writes to.
func (b *table) isMadeByBuild() bool {
	isOtherNode := b.Model != nil && b.Model.Kind != project.Model && b.Model.Kind != project.Seed
	mergesIntoNode := b.Kind == "merge" && b.Node != nil && spec.IsBuilt(b.Node)
	return b.isView() || isOtherNode || mergesIntoNode
}

func (b *table) create() (action, error) {
	if b.isMadeByBuild() {
		return never("%s is made by BUILD", b)
	}
	existing, err := b.columns()
	if err != nil {
		return action{}, err
	}
	wanted, strategy := b.wanted(), b.word("migrationStrategy", "alter")
	if _, closed := b.declaredColumns(); b.Kind == "merge" && existing != nil && !closed {
		wanted.columns = nil // The rows to merge may have columns that only steer the clauses.
	}
	m := b.migrationTo(wanted, existing)
	switch {
	case existing == nil && !wanted.isWhole() && b.Model == nil && b.Fields.Get("mapping") == nil:
		return action{}, fmt.Errorf("%s can't be created, because its columns and their types are not declared", b)
	case existing == nil && !wanted.isWhole():
		return never("the types of %s are known only in BUILD, which creates it", b)
	case existing == nil:
		return action{check: b.missing, run: func() error { return b.createEmpty(wanted) }}, nil
	case m.changes == nil:
		return alreadyDone("%s has the right columns", b)
	case strategy == "never":
		return never("%s differs, but is never migrated: %s", b, strings.Join(m.changes, ", "))
	}
	check := func() (verdict, error) { return dirty("%s", strings.Join(m.changes, ", ")), nil }
	return action{check: check, run: func() error { return b.migrate(m, strategy) }}, b.permit(m, strategy)
}

// permit refuses a migration that the target has not asked for.
func (b *table) permit(m migration, strategy string) error {
	if strategy == "fail" {
		return fmt.Errorf("%s differs, and its migrationStrategy is fail: %s", b, strings.Join(m.changes, ", "))
	}
	if b.isSource() && strategy != "alter" {
		return fmt.Errorf("%s is a source, which is never replaced: %s", b, strings.Join(m.changes, ", "))
	}
	if strategy == "replace" || strategy == "alter_replace" {
		return nil
	}
	for _, risk := range m.risks {
		if has, err := b.has(b.db.Dialect.QuoteIdent(risk.column) + " is not null"); err != nil || has {
			return cmp.Or(err, fmt.Errorf("migrating %s would lose data, because %s; to allow that, give the target `migrationStrategy: alter_replace`", b, risk.change))
		}
	}
	return nil
}

// migrate keeps the rows, unless it is told to replace, or may do so and they don't fit.
func (b *table) migrate(m migration, strategy string) error {
	if strategy != "replace" {
		err := b.writer(nil).Reshape(b.ctx, m.columns)
		if err == nil || strategy != "alter_replace" || b.ctx.Err() != nil {
			return err
		}
		b.warn(fmt.Sprintf("%s was emptied, because its rows don't fit: %v", b, err))
	}
	return b.createEmpty(shape{columns: m.columns})
}
