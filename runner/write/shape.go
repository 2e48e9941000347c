package write

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// The values of on_schema_change.
const (
	Ignore           = "ignore"
	Fail             = "fail"
	AppendNewColumns = "append_new_columns"
	SyncAllColumns   = "sync_all_columns"
)

func refuse(format string, args ...any) error { return engine.Refusal(fmt.Sprintf(format, args...)) }

// shape is what a change does to the destination's columns.
type shape struct {
	// kept are the old columns that stay, as expressions, and added the new ones.
	kept  []string
	added []engine.Column
	// written are the columns of the new rows that go into the table.
	written []engine.Column
	// rewrite says that a column is dropped or retyped, which not every engine can do in place or under a view.
	rewrite bool
}

// Find returns the column that a name means, quoted or not, preferring its exact case.
func Find(columns []engine.Column, name string) (engine.Column, bool) {
	name = strings.Trim(strings.TrimSpace(name), "\"`")
	at := slices.IndexFunc(columns, func(c engine.Column) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(columns, func(c engine.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if at < 0 {
		return engine.Column{}, false
	}
	return columns[at], true
}

func (t *Table) compare(ctx context.Context, delta project.Relation, change Change) (s shape, err error) {
	had, err := t.Columns(ctx, t.Destination)
	if err != nil {
		return s, err
	}
	incoming, err := t.Columns(ctx, delta)
	if err != nil {
		return s, err
	}
	mode, lenient := change.OnSchemaChange, change.Cursor != nil
	var differences []string
	note := func(format string, args ...any) { differences = append(differences, fmt.Sprintf(format, args...)) }
	refused := false
	for _, old := range had {
		now, stays := Find(incoming, old.Name)
		retyped := stays && !t.Untyped && !strings.EqualFold(old.Type, now.Type)
		name := t.Dialect.QuoteIdent(old.Name)
		switch {
		case !stays && mode == SyncAllColumns:
			s.rewrite = true
			continue
		case !stays:
			note("column %s is gone", old.Name)
			refused = refused || mode == Ignore && !lenient
		case retyped && (mode == SyncAllColumns || isWiderText(t.TypeOf(old.Type), t.TypeOf(now.Type))):
			s.rewrite, name = true, t.Cast(name, now.Type)+" as "+name
		case retyped:
			note("column %s went from %s to %s", old.Name, old.Type, now.Type)
			refused = refused || mode == AppendNewColumns && lenient && !types.KeepsOrRefuses(t.TypeOf(old.Type), t.TypeOf(now.Type))
		}
		s.kept = append(s.kept, name)
	}
	for _, column := range incoming {
		if _, known := Find(had, column.Name); !known && (mode == Ignore || mode == Fail) {
			note("column %s is new", column.Name)
			continue
		} else if !known {
			s.added = append(s.added, column)
		}
		s.written = append(s.written, column)
	}
	switch summary := strings.Join(differences, ", "); {
	case refused || mode == Fail && summary != "":
		return s, refuse("%s, which on_schema_change %s does not allow; use sync_all_columns, or --full-refresh", summary, mode)
	case mode == Ignore && lenient && summary != "":
		t.Warnings = append(t.Warnings, summary+"; only the shared columns were written")
	}
	return s, nil
}

// reshaped selects the destination's rows in their new shape.
func (s shape) reshaped(t *Table) string {
	items := slices.Clone(s.kept)
	for _, column := range s.added {
		items = append(items, t.Cast("null", column.Type)+" as "+t.Dialect.QuoteIdent(column.Name))
	}
	return fmt.Sprintf("select %s from %s", strings.Join(items, ", "), t.Name(t.Destination))
}

// isWiderText reports whether a text column with a length must grow to take a new type's values.
func isWiderText(old, now types.Type) bool {
	return old.Kind() == types.Text && now.Kind() == types.Text && !types.Holds(old, now)
}
