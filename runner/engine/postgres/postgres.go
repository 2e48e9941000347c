// Package postgres is the PostgreSQL engine, configured like dbt-postgres.
package postgres

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var quote, quoteName = postgres.Dialect.QuoteString, postgres.Dialect.QuoteIdent

// WritingFunctions get past a read-only transaction.
var WritingFunctions = strings.Fields(`set_config lo_export lo_import lo_create lo_creat lo_from_bytea lo_put lo_unlink pg_file_write
	dblink dblink_exec dblink_send_query query_to_xml query_to_xml_and_xmlschema pg_terminate_backend pg_cancel_backend`)

var traits = engine.Traits{
	Dialect: postgres.Dialect, Transactions: true, SwapBlocksReaders: true, Savepoints: true, SomeTypesLackEquality: true,
	Begin: "begin", MaxNameLength: 63, CutsLongNames: true, BinaryLiteral: "decode('%s', 'hex')",
	MicrobatchMerges: true,
	StampsSQL: `select n.nspname as schema_name, c.relname as table_name, c.oid || '/' || c.relfilenode as stamp
		from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.relkind in ('r', 'p', 'v', 'm')`,
	Types: map[types.Kind]string{
		types.Text: "text", types.Bool: "boolean", types.BigInt: "bigint", types.Double: "double precision",
		types.Decimal: "numeric", types.Date: "date", types.Time: "time without time zone",
		types.Timestamp: "timestamp without time zone", types.TimestampTZ: "timestamp with time zone", types.Bytes: "bytea",
	},
	WritingFunctions: WritingFunctions,
	// Some of these read files. The others run a text as a query, or spell a name with escapes, and so could hide those.
	FileWords: strings.Fields(`pg_read_ pg_ls_ pg_stat_file pg_file_ pg_hba_file pg_ident_file lo_import dblink _to_xml ts_stat ts_rewrite
		crosstab connectby xpath_table u&"`),
	// Other settings could let the transaction write.
	Harmless: regexp.MustCompile(`^set (session |local )?(time zone|timezone|role|search_path|datestyle|intervalstyle|work_mem|` +
		`statement_timeout|enable_\w+|\w+ \. \w+) `),
	Revoke: "revoke %s on %s from %s cascade",
}

type server struct{ engine.Standard }

const kindOfClass = "case c.relkind when 'v' then 'view' when 'm' then 'materialized view' else 'table' end"

func (server) RelationsSQL(r project.Relation) string {
	query := "select c.relname, " + kindOfClass + " from pg_class c join pg_namespace n on n.oid = c.relnamespace" +
		" where c.relkind in ('r', 'p', 'f', 'v', 'm') and n.nspname = " + quote(r.Schema)
	if r.Identifier != "" {
		query += " and c.relname = " + quote(r.Identifier)
	}
	return query
}

func (server) ColumnsSQL(r project.Relation) string {
	return "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = " + oid(r) +
		" and attnum > 0 and not attisdropped order by attnum"
}

// oid is an expression for a relation's id, or null.
func oid(r project.Relation) string { return "to_regclass(" + quote(r.SQL(postgres.Dialect)) + ")" }

func (server) SchemasSQL(string) string { return "select nspname from pg_namespace" }

func (server) CreateSchema(ctx context.Context, s *engine.Session, schema project.Relation) error {
	return s.ExecAll(ctx, "create schema if not exists "+s.Dialect.QuoteIdent(schema.Schema))
}

func (server) DropSchema(ctx context.Context, s *engine.Session, schema project.Relation) error {
	return s.ExecAll(ctx, "drop schema "+s.Dialect.QuoteIdent(schema.Schema))
}

func (server) Classify(cause error, into *engine.Error) { Classify(cause, into) }

// Classify reads an error of any server that speaks PostgreSQL's protocol.
func Classify(cause error, into *engine.Error) {
	var failure *pgconn.PgError
	if !errors.As(cause, &failure) {
		return
	}
	into.Message = strings.Join(slices.DeleteFunc([]string{failure.Message, failure.Detail, failure.Hint}, func(s string) bool { return s == "" }), "\n")
	if failure.Position > 0 {
		into.Offset = engine.OffsetOf(into.Statement, int(failure.Position)-1)
	}
	into.Class = map[string]error{
		"42P01": engine.ErrNoRelation, "3F000": engine.ErrNoRelation, "25006": engine.ErrReadOnly, "25001": engine.ErrInTransaction,
	}[failure.Code]
	if strings.Contains(failure.Message, "FROM-clause entry") {
		into.Class = nil // A wrong alias has the code of a missing table.
	}
}

func (server) Load(ctx context.Context, s *engine.Session, table project.Relation, columns []engine.Column, rows engine.RowSource) (loaded int64, err error) {
	reader, writer := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := writeCopyText(writer, s.KindsOf(columns), rows)
		writer.CloseWithError(err)
		written <- err
	}()
	err = s.Raw(func(conn any) error {
		statement := fmt.Sprintf("copy %s (%s) from stdin", s.Name(table), s.ColumnList(columns))
		tag, err := conn.(*stdlib.Conn).Conn().PgConn().CopyFrom(ctx, reader, statement)
		loaded = tag.RowsAffected()
		return err
	})
	reader.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return 0, cause
	}
	return loaded, err
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func writeCopyText(to io.Writer, kinds []types.Kind, rows engine.RowSource) error {
	out := bufio.NewWriterSize(to, 1<<16) // It keeps its first error, so one check a row will do.
	for row, err := range rows {
		if err != nil {
			return err
		}
		for i, cell := range row {
			if i > 0 {
				_ = out.WriteByte('\t')
			}
			switch value := cell.(type) {
			case nil:
				_, _ = out.WriteString(`\N`)
			case []byte:
				_, _ = out.WriteString(`\\x` + hex.EncodeToString(value))
			default:
				_, _ = copyEscapes.WriteString(out, engine.Format(cell, kinds[i]))
			}
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (server) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, options engine.VacuumOptions) error {
	return s.ExecAll(ctx, fmt.Sprintf("vacuum (analyze, full %t) %s", options.Compact, s.Name(table)))
}
