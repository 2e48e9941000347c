// Package trino is the Trino engine, configured like dbt-trino. It is meant for Iceberg catalogs.
package trino

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

const (
	// maxStatementBytes keeps an INSERT under the server's default query.max-length of a million characters.
	maxStatementBytes = 800_000
	// noTimeout replaces the driver's own limit of ten hours. The caller's context sets the real one.
	noTimeout = 365 * 24 * time.Hour
)

var quote, quoteName = trino.Dialect.QuoteString, trino.Dialect.QuoteIdent

var traits = engine.Traits{
	Dialect: trino.Dialect, Merge: true, OneStatement: true, MaxNameLength: 128, BinaryLiteral: "x'%s'",
	MD5: "lower(to_hex(md5(to_utf8(%s))))",
	Types: map[types.Kind]string{
		types.Text: "varchar", types.Bool: "boolean", types.BigInt: "bigint", types.Double: "double",
		types.Decimal: "decimal(38,9)", types.Date: "date", types.Time: "time(6)", types.Timestamp: "timestamp(6)",
		types.TimestampTZ: "timestamp(6) with time zone", types.Bytes: "varbinary",
	},
	WritingFunctions:     []string{"query", "raw_query", "procedure"},
	Harmless:             regexp.MustCompile(`^(set (session|time zone|path)|reset session|use) `),
	ReplacingKeepsGrants: true, OnlyNotNull: true,
	Revoke: "revoke %s on %s from %s",
}

// Open connects to the target's coordinator.
func Open(_ context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	if err := engine.RefuseKeys(target, "http_headers", "impersonation_user", "roles"); err != nil {
		return nil, err
	}
	profile := target.Connection
	target.Database = strings.ToLower(cmp.Or(target.Database, profile.String("catalog")))
	target.Schema = strings.ToLower(target.Schema)
	if profile.String("host") == "" || profile.String("port") == "" || target.Database == "" {
		return nil, errors.New("a trino profile needs a 'host', a 'port' and a 'database'")
	}
	config := &client.Config{
		Source: "runnel", Catalog: target.Database, Schema: target.Schema, QueryTimeout: new(noTimeout),
		TimeZone: cmp.Or(profile.String("timezone"), "UTC"), ClientTags: profile.Strings("client_tags"), SessionProperties: map[string]string{},
	}
	for _, entry := range profile.Map("session_properties") {
		config.SessionProperties[entry.Key] = data.String(entry.Value)
	}
	if err := authenticate(config, profile, options); err != nil {
		return nil, err
	}
	connector, err := client.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return engine.New(sql.OpenDB(connector), cluster{}, traits, target, options), nil
}

func authenticate(config *client.Config, profile data.Map, options engine.Options) error {
	address := net.JoinHostPort(profile.String("host"), profile.String("port"))
	server := url.URL{Scheme: "https", Host: address, User: url.User(cmp.Or(profile.String("user"), "runnel"))}
	switch method := cmp.Or(profile.String("method"), "none"); method {
	case "none":
		server.Scheme = cmp.Or(profile.String("http_scheme"), "http")
	case "ldap":
		server.User = url.UserPassword(profile.String("user"), profile.String("password"))
	case "jwt":
		config.AccessToken = profile.String("jwt_token")
	case "certificate":
		config.SSLClientCertPath = options.Resolve(profile.String("client_certificate"))
		config.SSLClientKeyPath = options.Resolve(profile.String("client_private_key"))
	default:
		return fmt.Errorf("the method '%s' of a trino profile is not supported: use none, ldap, jwt or certificate", method)
	}
	if cert := profile.Get("cert"); cert == false && server.Scheme == "https" {
		config.SSLVerification = "NONE"
	} else if path, isPath := cert.(string); isPath {
		config.SSLCertPath = options.Resolve(path)
	}
	config.ServerURI = server.String()
	return nil
}

type cluster struct{ engine.Standard }

func (cluster) RelationsSQL(r project.Relation) string {
	// The information schema calls a materialized view a table.
	query := "select table_name, case when name is not null then 'materialized view' when table_type = 'VIEW' then 'view' else 'table' end from " +
		quoteName(r.Database) + ".information_schema.tables left join (select name from system.metadata.materialized_views where catalog_name = " +
		quote(r.Database) + " and schema_name = " + quote(r.Schema) + ") on name = table_name where table_schema = " + quote(r.Schema)
	if r.Identifier != "" {
		query += " and table_name = " + quote(r.Identifier)
	}
	return query
}

func (cluster) ColumnsSQL(r project.Relation) string {
	return fmt.Sprintf("select column_name, data_type from %s.information_schema.columns where table_schema = %s and table_name = %s order by ordinal_position",
		quoteName(r.Database), quote(r.Schema), quote(r.Identifier))
}

func (cluster) SchemasSQL(database string) string { return "show schemas from " + quoteName(database) }

var position = regexp.MustCompile(`^line \d+:\d+: `)

func (cluster) Classify(cause error, into *engine.Error) {
	var failure *client.ErrTrino
	if !errors.As(cause, &failure) {
		return
	}
	into.Message = position.ReplaceAllString(failure.Message, "")
	into.Class = map[string]error{
		"TABLE_NOT_FOUND": engine.ErrNoRelation, "SCHEMA_NOT_FOUND": engine.ErrNoRelation, "READ_ONLY_VIOLATION": engine.ErrReadOnly,
	}[failure.ErrorName]
	into.Offset = engine.OffsetAt(into.Statement, failure.ErrorLocation.LineNumber, failure.ErrorLocation.ColumnNumber-1)
}

// Load sends batches of VALUES, as text that the statement casts: Trino's protocol has no bulk load.
func (cluster) Load(ctx context.Context, s *engine.Session, table project.Relation, columns []engine.Column, rows engine.RowSource) (loaded int64, err error) {
	kinds, casts := s.KindsOf(columns), make([]string, len(columns))
	for i, column := range columns {
		if casts[i] = s.Cast(quoteName(column.Name), column.Type); kinds[i] == types.Bytes {
			casts[i] = "from_hex(" + quoteName(column.Name) + ")"
		}
	}
	var batch strings.Builder
	flush := func() error {
		if batch.Len() == 0 {
			return nil
		}
		defer batch.Reset()
		return s.ExecAll(ctx, fmt.Sprintf("insert into %s (%s) select %s from (values %s) loaded (%[2]s)",
			s.Name(table), s.ColumnList(columns), strings.Join(casts, ", "), batch.String()[1:]))
	}
	cells := make([]string, len(columns))
	for row, err := range rows {
		if err != nil {
			return loaded, err
		}
		for i, cell := range row {
			if cells[i] = "null"; cell != nil {
				cells[i] = quote(engine.Format(cell, kinds[i]))
			}
		}
		values := ",(" + strings.Join(cells, ",") + ")"
		if batch.Len()+len(values) > maxStatementBytes {
			if err := flush(); err != nil {
				return loaded, err
			}
		}
		batch.WriteString(values)
		loaded++
	}
	return loaded, flush()
}

func (cluster) Vacuum(ctx context.Context, s *engine.Session, table project.Relation, options engine.VacuumOptions) error {
	retention := ""
	if options.Retention > 0 {
		retention = fmt.Sprintf("(retention_threshold => '%ds')", int64(options.Retention.Seconds()))
	}
	execute := "alter table " + s.Name(table) + " execute "
	steps := []string{execute + "optimize", execute + "expire_snapshots" + retention, execute + "remove_orphan_files" + retention}
	if !options.Compact {
		steps = steps[1:]
	}
	return s.ExecAll(ctx, steps...)
}
