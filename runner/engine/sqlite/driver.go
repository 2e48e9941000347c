package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var quote, quoteName = sqlite.Dialect.QuoteString, sqlite.Dialect.QuoteIdent

var traits = engine.Traits{
	Dialect: sqlite.Dialect, Transactions: true, Savepoints: true, OneWriter: true, Untyped: true,
	Begin: "begin immediate", BinaryLiteral: "x'%s'",
	Types: map[types.Kind]string{
		types.Text: "TEXT", types.Bool: "BOOLEAN", types.BigInt: "INTEGER", types.Double: "REAL", types.Decimal: "NUMERIC",
		types.Date: "DATE", types.Time: "TIME", types.Timestamp: "TIMESTAMP", types.TimestampTZ: "TIMESTAMP", types.Bytes: "BLOB",
	},
	WritingFunctions: []string{"load_extension"},
	Harmless:         regexp.MustCompile(`^pragma case_sensitive_like `),
}

type lite struct {
	engine.Standard
	files *files
}

func (lite) RelationsSQL(r project.Relation) string {
	query := "select name, type from " + quoteName(r.Schema) + `.sqlite_schema where type in ('table', 'view') and name not like 'sqlite\_%' escape '\'`
	if r.Identifier != "" {
		query += " and name = " + quote(r.Identifier) + " collate nocase"
	}
	return query
}

func (lite) ColumnsSQL(r project.Relation) string {
	return fmt.Sprintf("select name, type from pragma_table_xinfo(%s, %s) where hidden <> 1 order by cid", quote(r.Identifier), quote(r.Schema))
}

func (lite) SchemasSQL(string) string { return "select name from pragma_database_list" }

func (l lite) CreateSchema(_ context.Context, s *engine.Session, schema project.Relation) error {
	if s.Options.ReadOnly {
		return engine.ErrReadOnly
	}
	if strings.ContainsAny(schema.Schema, `/\:`) {
		return fmt.Errorf("schema '%s' can't be the name of a SQLite file", schema.Schema)
	}
	if err := os.MkdirAll(l.files.dir, 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(l.files.dir, schema.Schema+".db"), os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	l.files.changes.Add(1)
	return file.Close()
}

func (l lite) DropSchema(ctx context.Context, s *engine.Session, schema project.Relation) error {
	name := strings.ToLower(schema.Schema)
	held, err := s.List(ctx, schema)
	switch {
	case err != nil:
		return err
	case s.Options.ReadOnly:
		return engine.ErrReadOnly
	case len(held) > 0:
		return fmt.Errorf("schema %s is not empty", name)
	case l.files.declared[name] != "":
		return fmt.Errorf("schema %s is in the profile's 'schemas_and_paths', so it always exists", name)
	}
	defer l.files.changes.Add(1)
	return os.Remove(l.files.schemas()[name])
}

// ReplaceView also reads the view, because SQLite checks a view's query only then.
func (l lite) ReplaceView(ctx context.Context, s *engine.Session, view project.Relation, query string, layout engine.Layout) error {
	if err := l.Standard.ReplaceView(ctx, s, view, query, layout); err != nil {
		return err
	}
	_, err := s.Describe(ctx, "select * from "+s.Name(view))
	return err
}

// blamed finds the word in a message, since the driver does not give SQLite's own offset.
var blamed = regexp.MustCompile(`^near "(.+)": syntax error|^(?:no such (?:column|table|function)|ambiguous column name): (\S+)|^unrecognized token: "(.+)"`)

func (lite) Classify(cause error, into *engine.Error) {
	var failure sqlite3.Error
	errors.As(cause, &failure)
	switch {
	case strings.HasPrefix(into.Message, "no such table"), strings.HasPrefix(into.Message, "unknown database"):
		into.Class = engine.ErrNoRelation
	case failure.Code == sqlite3.ErrReadonly, failure.Code == sqlite3.ErrAuth:
		into.Class = engine.ErrReadOnly
	case failure.Code == sqlite3.ErrBusy:
		into.Class, into.Message = engine.ErrBusy, engine.ErrBusy.Error()
	}
	if match := blamed.FindStringSubmatch(into.Message); match != nil {
		if word := strings.Join(match[1:], ""); strings.Count(into.Statement, word) == 1 {
			into.Offset = strings.Index(into.Statement, word)
		}
	}
}

// Value gives times and booleans their Go types, where the column is declared so and the value is one.
func (lite) Value(cell any, _ engine.Column, kind types.Kind) any {
	switch value := cell.(type) {
	case int64:
		if (value == 0 || value == 1) && kind == types.Bool {
			return value == 1
		}
	case string:
		if kind != types.Date && kind != types.Timestamp {
			break
		}
		for _, layout := range sqlite3.SQLiteTimestampFormats {
			if at, err := time.Parse(layout, strings.TrimSuffix(value, "Z")); err == nil && (kind == types.Timestamp || layout == time.DateOnly) {
				return at.UTC()
			}
		}
	}
	return cell
}

func (lite) Load(ctx context.Context, s *engine.Session, table project.Relation, columns []engine.Column, rows engine.RowSource) (loaded int64, err error) {
	insert := fmt.Sprintf("insert into %s (%s) values (?%s)", s.Name(table), s.ColumnList(columns), strings.Repeat(", ?", len(columns)-1))
	kinds, cells := s.KindsOf(columns), make([]driver.NamedValue, len(columns))
	load := func(raw any) error {
		statement, err := raw.(*conn).Prepare(insert)
		if err != nil {
			return err
		}
		defer statement.Close()
		for row, err := range rows {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			for i, cell := range row {
				cells[i] = driver.NamedValue{Ordinal: i + 1, Value: storable(cell, kinds[i])}
			}
			if _, err := statement.(driver.StmtExecContext).ExecContext(context.Background(), cells); err != nil {
				return err
			}
			loaded++
		}
		return nil
	}
	err = s.Transaction(ctx, func() error { return s.Raw(load) })
	return loaded, err
}

func storable(cell any, kind types.Kind) any {
	switch value := cell.(type) {
	case nil, bool, int64, float64, []byte:
		return cell
	case string:
		if kind == types.Bool {
			if truth, err := strconv.ParseBool(value); err == nil {
				return truth
			}
		}
		return cell
	}
	return engine.Format(cell, kind)
}

func (l lite) Lock(context.Context, *engine.Database, project.Relation) (*engine.Lock, error) {
	main := l.files.declared["main"]
	if err := os.MkdirAll(filepath.Dir(main), 0o750); err != nil {
		return nil, err
	}
	file := flock.New(main + "-lock")
	if locked, err := file.TryLock(); err != nil || !locked {
		return nil, err
	}
	return &engine.Lock{Release: file.Close}, nil
}

func (lite) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, _ engine.VacuumOptions) error {
	return s.ExecAll(ctx, "analyze "+s.Name(table), "vacuum "+quoteName(table.Schema))
}
