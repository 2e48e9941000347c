package state

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Stamp reads what tells a relation from any other that has had its name. It is "" where the engine keeps no such thing.
func Stamp(ctx context.Context, s *engine.Session, relation project.Relation) (string, error) {
	if s.StampsSQL == "" {
		return "", nil
	}
	stored, quote := s.Stored(relation), s.Dialect.QuoteString
	stamp, err := s.Value(ctx, fmt.Sprintf("select stamp from (%s) stamps where schema_name = %s and table_name = %s",
		s.StampsSQL, quote(stored.Schema), quote(stored.Identifier)))
	return engine.Format(stamp, types.Text), err
}

// findReplaced compares the stamps in the records with the present ones.
func (st *Store) findReplaced(ctx context.Context, s *engine.Session) error {
	if s.StampsSQL == "" || len(st.records) == 0 {
		return nil
	}
	_, rows, err := s.Fetch(ctx, s.StampsSQL, -1)
	st.replaced = map[string]bool{}
	for _, row := range rows {
		text := func(i int) string { return engine.Format(row[i], types.Text) }
		key := Key(s.Database, project.Relation{Schema: text(0), Identifier: text(1), Quoting: project.Quoting{Schema: true, Identifier: true}})
		if record := st.records[key]; !record.isOf(text(2)) {
			st.replaced[key] = true
		}
	}
	return err
}

// isOf reports whether a record may be that of the relation with a stamp.
func (r Record) isOf(stamp string) bool {
	if r.Stamp == "" || r.Stamp == stamp {
		return true
	}
	// dbt reloads a seed into the same table. For any other, new storage may just be a vacuum's doing.
	recorded, _, _ := strings.Cut(r.Stamp, "/")
	return r.As != project.AsSeed && strings.HasPrefix(stamp, recorded+"/")
}

// WasReplaced reports whether something else, such as dbt, has made the table of a record anew.
func (st *Store) WasReplaced(key string) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.replaced[key]
}
