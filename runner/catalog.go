package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/natefinch/atomic"

	"runnel/analysis/project"
	"runnel/analysis/reader/catalog"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// CatalogEntry is what the warehouse said about one source. Columns is 0 when its table does not exist.
type CatalogEntry struct {
	Name    string `json:"name"`
	Columns int    `json:"columns"`
}

// SaveCatalog asks the warehouse for the columns of the selected sources, and writes them to the project's catalog file.
// It keeps the file's entries for other sources, and for those that this target lacks. It can only read the warehouse.
func SaveCatalog(ctx context.Context, s *snapshot.Snapshot, options Options) ([]CatalogEntry, error) {
	r, err := newRun(ctx, s, options, "catalog")
	if err != nil {
		return nil, err
	}
	if err := r.Connect(ctx, options.Open, true); errors.Is(err, engine.ErrNoDriver) {
		return nil, fmt.Errorf("%w; run `dbt docs generate`, whose catalog.json Runnel reads too", err)
	} else if err != nil {
		return nil, err
	}
	defer r.Close()
	saved, err := readCatalog(s)
	if err != nil {
		return nil, err
	}
	entries := []CatalogEntry{}
	for _, node := range r.options.Nodes {
		if node.Kind != project.Source {
			continue
		}
		columns, err := r.sourceColumns(ctx, node)
		if err != nil {
			return nil, fmt.Errorf("reading the columns of %s: %w", node.DisplayName(), err)
		}
		if entries = append(entries, CatalogEntry{node.DisplayName(), len(columns)}); len(columns) > 0 {
			saved[node.UniqueID()] = columns
		}
	}
	return entries, atomic.WriteFile(filepath.Join(s.Root, catalog.FileName), bytes.NewReader(catalog.Marshal(saved)))
}

// readCatalog gives the saved entries of the sources that are still declared.
func readCatalog(s *snapshot.Snapshot) (catalog.Columns, error) {
	kept := catalog.Columns{}
	content, err := s.Files.Read(catalog.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	} else if err != nil {
		return nil, err
	}
	saved, problems := catalog.Parse(content)
	if saved == nil {
		return nil, fmt.Errorf("%s can't be read, so mend or delete it first: %s", catalog.FileName, problems[0].Message)
	}
	for node := range s.All() {
		if columns := saved[node.UniqueID()]; columns != nil {
			kept[node.UniqueID()] = columns
		}
	}
	return kept, nil
}

func (r *Run) sourceColumns(ctx context.Context, source *snapshot.Node) (declared []project.Column, err error) {
	err = r.WithSession(ctx, func(session *engine.Session) error {
		columns, err := session.Columns(ctx, source.Relation())
		if expression := source.Source.Expression; expression != "" {
			columns, err = session.Describe(ctx, "select * from "+expression+" runnel_input")
		}
		for _, column := range columns {
			declared = append(declared, project.Column{Name: column.Name, Type: column.Type})
		}
		return err
	})
	return declared, err
}
