package datafile

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Export writes a query's rows to a file, in order, and returns how many. A failure may leave a part of the file.
func Export(ctx context.Context, s *engine.Session, query string, file File) (exported int64, err error) {
	format, err := file.format()
	if err != nil {
		return 0, err
	}
	if s.Options.ReadOnly {
		return 0, engine.ErrReadOnly
	}
	if s.ReadsFiles {
		return writeNatively(ctx, s, query, file, format)
	}
	rows, err := s.Query(ctx, query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	if format == "csv" {
		return writeCSV(rows, file) // It needs no types, so it need not see all the rows first.
	}
	err = withScratch(ctx, s.Database, func(scratch *engine.Session) error {
		copied, err := receive(ctx, scratch, rows, &s.Traits)
		if err == nil {
			exported, err = Export(ctx, scratch, copied, file)
		}
		return err
	})
	return exported, err
}

// writeNatively has a session that reads files write one.
func writeNatively(ctx context.Context, s *engine.Session, query string, file File, format string) (_ int64, err error) {
	options := "format " + format + ", use_tmp_file false"
	if format == "csv" {
		options += fmt.Sprintf(", header %t", !file.NoHeader)
		marks := [][2]string{{"delim", file.Delimiter}, {"quote", file.Quote}, {"escape", file.Escape}, {"new_line", file.Newline}}
		for _, option := range marks {
			if option[1] != "" {
				options += ", " + option[0] + " " + s.Literal(option[1])
			}
		}
	}
	if format == "csv" && !file.KeepFormulas {
		if query, err = selectWithoutFormulas(ctx, s, query); err != nil {
			return 0, err
		}
	}
	return s.Exec(ctx, fmt.Sprintf("copy %s to %s (%s)", engine.Subquery(s.Dialect, query), s.Literal(file.Path), options))
}

// receive copies another engine's rows into the scratch database as text, and returns a query for them with types.
func receive(ctx context.Context, s *engine.Session, rows *engine.Rows, from *engine.Traits) (string, error) {
	table, texts := project.Relation{Identifier: "received"}, make([]engine.Column, len(rows.Columns))
	for i := range texts {
		texts[i] = engine.Column{Name: fmt.Sprint("c", i), Type: s.TypeName(types.Text)}
	}
	if err := s.CreateTable(ctx, table, texts); err != nil {
		return "", err
	}
	// The least that the database can work in, which grows with the rows' width but not with their number.
	const base, perColumn, rowsInMemory = 48 << 20, 2 << 20, 4 * 122_880
	limit := func(bytes int64) error { return s.ExecAll(ctx, fmt.Sprintf("set memory_limit = '%dB'", base+bytes)) }
	if err := limit(int64(len(texts)) * perColumn); err != nil {
		return "", err
	}
	seen := observe(from, rows.Columns)
	count, err := s.Load(ctx, table, texts, seen.asText(rows.All()))
	if err = cmp.Or(err, limit(int64(len(texts))*perColumn+seen.bytes()/max(count, 1)*rowsInMemory)); err != nil {
		return "", err
	}
	items := make([]string, len(texts))
	for i, column := range rows.Columns {
		items[i] = seen[i].convert(&s.Traits, texts[i].Name) + " as " + s.Dialect.QuoteIdent(column.Name)
	}
	return "select " + strings.Join(items, ", ") + " from " + s.Name(table), nil
}
