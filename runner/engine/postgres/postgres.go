// Package postgres is the PostgreSQL engine, configured like dbt-postgres.
package postgres

import (
	"bufio"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// cancelGrace is how long the server has to honour a cancellation before the connection is cut.
const cancelGrace = 5 * time.Second

var quote = postgres.Dialect.QuoteString

var traits = engine.Traits{
	Dialect: postgres.Dialect, Transactions: true, SwapBlocksReaders: true, Begin: "begin", MaxNameLength: 63, BinaryLiteral: "decode('%s', 'hex')",
	Types: map[types.Kind]string{
		types.Text: "text", types.Bool: "boolean", types.BigInt: "bigint", types.Double: "double precision",
		types.Decimal: "numeric", types.Date: "date", types.Time: "time without time zone",
		types.Timestamp: "timestamp without time zone", types.TimestampTZ: "timestamp with time zone", types.Bytes: "bytea",
	},
	WritingFunctions: strings.Fields(`set_config lo_export lo_import lo_create lo_creat lo_from_bytea lo_put lo_unlink pg_file_write
		dblink dblink_exec dblink_send_query query_to_xml query_to_xml_and_xmlschema pg_terminate_backend pg_cancel_backend`),
}

// Open connects to the target's server.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	config, err := configure(target.Connection, options)
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// This ends the statement of a run that was killed. Servers before 14, and on Windows, refuse it.
		_, _ = conn.Exec(ctx, "set client_connection_check_interval = 1000")
		return nil
	}))
	found := traits
	err = pool.QueryRowContext(ctx, "select current_database(), current_setting('server_version_num')::int >= 150000").
		Scan(&target.Database, &found.Merge)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return engine.New(pool, server{}, found, target, options), nil
}

func configure(profile data.Map, options engine.Options) (*pgx.ConnConfig, error) {
	settings := map[string]string{
		"dbname":           cmp.Or(profile.String("dbname"), profile.String("database")),
		"password":         cmp.Or(profile.String("password"), profile.String("pass")),
		"application_name": cmp.Or(profile.String("application_name"), "runnel"),
		"connect_timeout":  cmp.Or(profile.String("connect_timeout"), "10"),
	}
	for _, key := range []string{"host", "port", "user", "sslmode", "search_path", "role"} {
		settings[key] = profile.String(key)
	}
	for _, key := range []string{"sslcert", "sslkey", "sslrootcert"} {
		if settings[key] = profile.String(key); settings[key] != "" && settings[key] != "system" {
			settings[key] = options.Resolve(settings[key])
		}
	}
	if settings["host"] == "" {
		return nil, errors.New("a postgres profile needs a 'host'")
	}
	var pairs []string
	for key, value := range settings {
		if value != "" {
			pairs = append(pairs, key+"='"+strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value)+"'")
		}
	}
	config, err := pgx.ParseConfig(strings.Join(pairs, " "))
	if err != nil {
		// The error itself quotes the settings, password included.
		return nil, fmt.Errorf("the postgres profile is not valid: %w", cmp.Or(errors.Unwrap(err), errors.ErrUnsupported))
	}
	config.RuntimeParams["standard_conforming_strings"] = "on"
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // A cached statement would outlive its table.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
	return config, nil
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

func (server) Classify(cause error, into *engine.Error) {
	var failure *pgconn.PgError
	if !errors.As(cause, &failure) {
		return
	}
	into.Message = strings.Join(slices.DeleteFunc([]string{failure.Message, failure.Detail, failure.Hint}, func(s string) bool { return s == "" }), "\n")
	if failure.Position > 0 {
		into.Offset = engine.OffsetOf(into.Statement, int(failure.Position)-1)
	}
	into.Class = map[string]error{"42P01": engine.ErrNoRelation, "3F000": engine.ErrNoRelation, "25006": engine.ErrReadOnly}[failure.Code]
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

// Lock holds an advisory lock on a connection of its own, which the server frees when the process dies.
func (server) Lock(ctx context.Context, d *engine.Database, schema project.Relation) (func() error, error) {
	s, err := d.Session(ctx)
	if err != nil {
		return nil, err
	}
	locked, err := s.Value(ctx, "select pg_try_advisory_lock(hashtext('runnel'), hashtext("+quote(schema.Schema)+"))")
	if locked != true {
		return nil, errors.Join(err, s.Close())
	}
	dropRetired(ctx, s)
	return s.Close, nil
}

func (server) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, options engine.VacuumOptions) error {
	return s.ExecAll(ctx, fmt.Sprintf("vacuum (analyze, full %t) %s", options.Compact, s.Name(table)))
}
