package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

func (server) CreateTableSQL(name string, layout engine.Layout) string {
	if layout.Unlogged {
		return "create unlogged table " + name
	}
	return "create table " + name
}

// Refill truncates, as dbt does. A DELETE would miss the rows that a policy hides, and cascade to other tables.
func (server) Refill(ctx context.Context, s *engine.Session, table project.Relation, write func() error) error {
	hasViews, err := takeTurn(ctx, s, oid(table))
	if err != nil {
		return err
	}
	if err := s.ExecAll(ctx, "truncate table "+s.Name(table)); err != nil {
		return err
	}
	if err := write(); err != nil || !hasViews {
		return err
	}
	views, err := dependentsOf(ctx, s, oid(table))
	for _, view := range views {
		refresh(ctx, s, view)
	}
	return err
}

// Alter can't drop or retype a column that a view reads. The table then steps aside, and leaves its views with a copy.
// When it is back in its new shape it takes over those that fit, and the copy stays for the rest.
func (v server) Alter(ctx context.Context, s *engine.Session, table project.Relation, change engine.Alteration, write func() error) error {
	alter := func() error { return v.Standard.Alter(ctx, s, table, change, write) }
	if _, err := takeTurn(ctx, s, oid(table)); err != nil {
		return err
	}
	isRead, err := viewsRead(ctx, s, table, slices.Concat(change.Drop, change.Retype))
	if err != nil {
		return err
	}
	if isRead {
		aside := s.Aside(table, "altered")
		if err := stepAside(ctx, s, table, aside); err != nil {
			return err
		}
		return swap(ctx, s, engine.Table, aside, table, alter)
	}
	if err := alter(); err != nil {
		return err
	}
	// A view that was left on old rows may fit again.
	h, err := findHandover(ctx, s, table, false)
	if err != nil {
		return err
	}
	return h.complete(ctx)
}

func viewsRead(ctx context.Context, s *engine.Session, table project.Relation, columns []engine.Column) (bool, error) {
	names := []string{"null"}
	for _, column := range columns {
		names = append(names, quote(column.Name))
	}
	isRead, err := s.Value(ctx, fmt.Sprintf(`select exists (select from pg_attribute
join pg_depend on classid = 'pg_rewrite'::regclass and refobjid = attrelid and refobjsubid = attnum
where attrelid = %s and attname in (%s))`, oid(table), strings.Join(names, ", ")))
	return isRead == true, err
}

// stepAside renames a table, and gives its name and its views to a copy that is guarded as it is.
func stepAside(ctx context.Context, s *engine.Session, table, aside project.Relation) error {
	had, err := s.Belongings(ctx, table)
	if err != nil {
		return err
	}
	had.Items = slices.DeleteFunc(had.Items, func(item engine.Belonging) bool { return !item.GuardsAccess })
	h, err := findHandover(ctx, s, table, true)
	if err != nil {
		return err
	}
	original, err := h.retireCurrent(ctx)
	if err != nil {
		return err
	}
	if _, err := s.CreateTableAs(ctx, table, "table "+original.name()); err != nil {
		return err
	}
	if err := s.Restore(ctx, table, had); err != nil {
		return err
	}
	if err := h.moveViews(ctx); err != nil {
		return err
	}
	for _, old := range slices.Backward(h.retired) {
		if old.id != original.id {
			_ = attempt(ctx, s, old.drop()) // The swap that follows tries again, and warns.
		}
	}
	return s.Rename(ctx, engine.Table, original.Relation, aside)
}
