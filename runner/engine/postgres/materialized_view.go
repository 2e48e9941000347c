package postgres

import (
	"context"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

func (server) ReplaceMaterializedView(ctx context.Context, s *engine.Session, view project.Relation, query string, _ engine.Layout, keep bool) (err error) {
	staged := s.Aside(view, "view")
	if _, err := s.ExecQuery(ctx, "create materialized view "+s.Name(staged)+" as", query); err != nil {
		return err
	}
	var had engine.Belongings
	if keep {
		if had, err = s.Belongings(ctx, view); err != nil {
			return err
		}
	}
	return swap(ctx, s, engine.MaterializedView, staged, view, func() error { return s.Restore(ctx, view, had) })
}

func (server) IndexesSQL(relation project.Relation) string {
	return `select indexrelid::regclass::text, amname::text, indisunique,
  (select string_agg(pg_get_indexdef(indexrelid, place, true), ',' order by place) from generate_series(1, indnkeyatts) place)
from pg_index join pg_class c on c.oid = indexrelid join pg_am on pg_am.oid = c.relam where indrelid = ` + oid(relation)
}
