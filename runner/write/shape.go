package write

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

func refuse(format string, args ...any) error { return engine.Refusal(fmt.Sprintf(format, args...)) }

// shape is what a change does to the destination's columns.
type shape struct {
	engine.Alteration
	// had are the destination's columns now, incoming those of the new rows, and written those of them that go into it.
	had, incoming, written []engine.Column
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
	had, incoming, err := t.columnsBeside(ctx, delta)
	if err != nil {
		return s, err
	}
	s.had, s.incoming = had, incoming
	mode, lenient := change.OnSchemaChange, change.Cursor != nil
	byName := t.MergesByName && change.Strategy == settings.Merge && len(change.Keep) == 0
	var differences []string
	note := func(format string, args ...any) { differences = append(differences, fmt.Sprintf(format, args...)) }
	refused := false
	for _, old := range had {
		now, stays := Find(incoming, old.Name)
		bothText := t.TypeOf(old.Type).Kind() == types.Text && t.TypeOf(now.Type).Kind() == types.Text
		// As in dbt, a text column grows when it must, and never shrinks.
		textFits := bothText && types.Holds(t.TypeOf(old.Type), t.TypeOf(now.Type))
		retyped := stays && !t.Untyped && !strings.EqualFold(old.Type, now.Type) && !textFits
		switch {
		case !stays && mode == settings.SyncAllColumns:
			s.Drop = append(s.Drop, old)
		case !stays:
			note("column %s is gone", old.Name)
			refused = refused || mode == settings.IgnoreColumns && !lenient && !byName
		case retyped && (mode == settings.SyncAllColumns || bothText):
			s.Retype = append(s.Retype, engine.Column{Name: old.Name, Type: now.Type})
		case retyped:
			note("column %s went from %s to %s", old.Name, old.Type, now.Type)
			refused = refused || mode == settings.AppendNewColumns && lenient && !types.KeepsOrRefuses(t.TypeOf(old.Type), t.TypeOf(now.Type))
		}
	}
	for _, column := range incoming {
		if _, known := Find(had, column.Name); !known && (mode == settings.IgnoreColumns || mode == settings.FailOnColumns) {
			note("column %s is new", column.Name)
			continue
		} else if !known {
			s.Add = append(s.Add, column)
		}
		s.written = append(s.written, column)
	}
	switch summary := strings.Join(differences, ", "); {
	case refused || mode == settings.FailOnColumns && summary != "":
		return s, refuse("%s, which on_schema_change %s does not allow; use sync_all_columns, or --full-refresh", summary, mode)
	case mode == settings.IgnoreColumns && lenient && summary != "":
		t.Warnings = append(t.Warnings, summary+"; only the shared columns were written")
	}
	return s, nil
}
