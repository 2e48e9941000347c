package datafile

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// Import creates a table with a file's columns and rows, and returns how many. A file that gives no columns is refused,
// since it is most likely a download that failed.
func Import(ctx context.Context, s *engine.Session, file File, table project.Relation) (imported int64, err error) {
	format, err := file.format()
	switch {
	case err != nil:
		return 0, err
	case format == "csv":
		return importCSV(ctx, s, file, table)
	case s.ReadsFiles:
		return readNatively(ctx, s, file, format, table)
	}
	err = withScratch(ctx, s.Database, func(scratch *engine.Session) error {
		if _, err := readNatively(ctx, scratch, file, format, project.Relation{Identifier: "imported"}); err != nil {
			return err
		}
		columns, err := scratch.Describe(ctx, "from imported")
		if err != nil {
			return err
		}
		for i, column := range columns {
			columns[i] = engine.Column{Name: storedName(s, column.Name), Type: s.Translate(scratch.TypeOf(column.Type))}
		}
		if err := s.CreateTable(ctx, table, columns); err != nil {
			return err
		}
		imported, err = s.Load(ctx, table, columns, pages(ctx, scratch, "imported"))
		return err
	})
	return imported, err
}

// storedName lets the engine fold a plain word, so that queries need no quotes for it.
func storedName(s *engine.Session, name string) string {
	return s.Dialect.Stored(name, s.Dialect.Spell(name) != name)
}

func (f File) emptyError() error {
	return engine.Refusal(filepath.Base(f.Path) + " is empty and names no columns, so nothing was loaded")
}

var globEscapes = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// readNatively loads JSON or Parquet in a session that reads files.
func readNatively(ctx context.Context, s *engine.Session, file File, format string, table project.Relation) (int64, error) {
	var paths []string
	for _, path := range file.paths() {
		paths = append(paths, s.Literal(globEscapes.Replace(path)))
	}
	options := fmt.Sprintf("hive_partitioning = false, union_by_name = %t", len(file.More) > 0)
	if format == "json" {
		// Types come from every row, because a sample would round or refuse a later value.
		options += ", sample_size = -1, dateformat = 'iso', timestampformat = 'iso'"
	}
	rows, err := s.CreateTableAs(ctx, table, fmt.Sprintf("select * from read_%s([%s], %s)", format, strings.Join(paths, ", "), options))
	if err == nil && rows == 0 && format == "json" {
		return 0, file.emptyError() // Only rows name the columns of JSON.
	}
	return rows, err
}

// pages streams a fresh DuckDB table a part at a time, because its driver holds a whole result in memory.
func pages(ctx context.Context, s *engine.Session, table string) engine.RowSource {
	const pageRows = 100_000
	return func(yield func([]any, error) bool) {
		for start, read := 0, 0; read == start; start += pageRows {
			rows, err := s.Query(ctx, fmt.Sprintf("from %s limit %d offset %d", table, pageRows, start))
			if err != nil {
				yield(nil, err)
				return
			}
			for row, err := range rows.All() {
				if read++; !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}
