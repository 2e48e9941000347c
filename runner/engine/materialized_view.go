package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
)

// A Driver implements these where its engine has materialized views, and where those can have indexes.
type (
	viewMaterializer interface {
		ReplaceMaterializedView(ctx context.Context, s *Session, view project.Relation, query string, layout Layout, keep bool) error
	}
	// indexLister selects each index's SQL name, its method, whether it is unique, and its columns with commas between them.
	indexLister interface {
		IndexesSQL(relation project.Relation) string
	}
)

// ReplaceMaterializedView makes a relation a materialized view with the present rows of a query, whatever it was.
// A refresh would run the query as it was first written. With keep, the view gets all that the old one had.
func (s *Session) ReplaceMaterializedView(ctx context.Context, view project.Relation, query string, layout Layout, keep bool) error {
	driver, materializes := s.driver.(viewMaterializer)
	if !materializes {
		return Refusal(s.Dialect.Title + " has no materialized views")
	}
	return s.Transaction(ctx, func() error { return driver.ReplaceMaterializedView(ctx, s, s.Stored(view), query, layout, keep) })
}

// IndexChange is what would give a relation just the wanted indexes.
type IndexChange struct {
	// Surplus are SQL names.
	Surplus []string
	Missing []Index
}

// IsEmpty reports whether the relation has them already.
func (c IndexChange) IsEmpty() bool { return len(c.Surplus)+len(c.Missing) == 0 }

// CompareIndexes finds no change on an engine whose materialized views have no indexes.
func (s *Session) CompareIndexes(ctx context.Context, relation project.Relation, wanted []Index) (change IndexChange, err error) {
	driver, lists := s.driver.(indexLister)
	if !lists {
		return change, nil
	}
	_, rows, err := s.Fetch(ctx, driver.IndexesSQL(s.Stored(relation)), -1)
	change.Missing = slices.Clone(wanted)
	for _, row := range rows {
		text := func(i int) string { return Format(row[i], types.Text) }
		held := Index{Method: text(1), Unique: row[2] == true, Columns: []string{text(3)}}
		if at := slices.IndexFunc(change.Missing, func(index Index) bool { return index.key() == held.key() }); at >= 0 {
			change.Missing = slices.Delete(change.Missing, at, at+1)
		} else {
			change.Surplus = append(change.Surplus, text(0))
		}
	}
	return change, err
}

// key is the same for two spellings of an index.
func (i Index) key() string {
	plain := strings.NewReplacer(`"`, "", " ", "").Replace(strings.Join(i.Columns, ","))
	return strings.ToLower(fmt.Sprintf("%t %s %s", i.Unique, strings.TrimPrefix(strings.ToLower(i.Method), "btree"), plain))
}

// ChangeIndexes makes a change.
func (s *Session) ChangeIndexes(ctx context.Context, relation project.Relation, change IndexChange) error {
	for _, name := range change.Surplus {
		if err := s.ExecAll(ctx, "drop index "+name); err != nil {
			return err
		}
	}
	return s.CreateIndexes(ctx, relation, change.Missing)
}
