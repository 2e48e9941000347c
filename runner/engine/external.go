package engine

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/settings"
)

// externalizer is the part of a Driver whose engine can keep a model in files.
type externalizer interface {
	WriteExternal(ctx context.Context, s *Session, model, rows project.Relation, files settings.External) (query string, err error)
	FindExternal(ctx context.Context, s *Session, model project.Relation, files settings.External) (query string, err error)
}

// WriteExternal writes a table's rows to the files of a model, and gives the query that reads them back.
// The templates in files must have been rendered.
func (s *Session) WriteExternal(ctx context.Context, model, rows project.Relation, files settings.External) (query string, err error) {
	driver, writes := s.driver.(externalizer)
	if !writes {
		return "", Refusal(s.Dialect.Title + " has no external models")
	}
	return driver.WriteExternal(ctx, s, model, rows, files)
}

// FindExternal gives the query that reads what an earlier run wrote, or "" if there is nothing.
func (s *Session) FindExternal(ctx context.Context, model project.Relation, files settings.External) (query string, err error) {
	if driver, writes := s.driver.(externalizer); writes {
		return driver.FindExternal(ctx, s, model, files)
	}
	return "", nil
}
