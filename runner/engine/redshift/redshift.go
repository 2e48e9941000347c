// Package redshift reads Amazon Redshift, configured like dbt-redshift. Each query has a read-only transaction.
package redshift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/redshift"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/engine/postgres"
)

var quote = redshift.Dialect.QuoteString

var traits = engine.Traits{
	Dialect: redshift.Dialect, BinaryLiteral: "from_hex('%s')", ConnectionSettings: []string{"query_group"},
	// A query group would tag the queries too, but it also chooses their queue.
	QueryComment: "\n/* runnel */",
	Harmless:     regexp.MustCompile(`^set (search_path|query_group|timezone|statement_timeout|enable_\w+) `),
	Types: map[types.Kind]string{
		types.Text: "varchar(65535)", types.Bool: "boolean", types.BigInt: "bigint", types.Double: "double precision",
		types.Decimal: "numeric(38,9)", types.Date: "date", types.Time: "time",
		types.Timestamp: "timestamp", types.TimestampTZ: "timestamptz", types.Bytes: "varbyte",
	},
	WritingFunctions: slices.Concat(postgres.WritingFunctions,
		strings.Fields("change_query_priority change_session_priority change_user_priority reboot_cluster")),
}

type cluster struct {
	engine.NeverWrites
	// home is the database of the connection, which is all that information_schema shows.
	home string
}

func (c cluster) RelationsSQL(r project.Relation) string {
	from := "information_schema.tables where table_schema = " + quote(r.Schema)
	if r.Database != c.home {
		from = "svv_all_tables where database_name = " + quote(r.Database) + " and schema_name = " + quote(r.Schema)
	}
	if r.Identifier != "" {
		from += " and table_name = " + quote(r.Identifier)
	}
	return "select table_name, case table_type when 'VIEW' then 'view' else 'table' end from " + from
}

func (cluster) SchemasSQL(string) string { return "select nspname from pg_namespace" }

// ColumnsSQL is not asked, since the driver inspects tables itself.
func (cluster) ColumnsSQL(project.Relation) string { return "" }

// Inspect takes for a table what has columns and is not listed, as an external table is not.
func (c cluster) Inspect(ctx context.Context, s *engine.Session, relation project.Relation) (engine.Kind, []engine.Column, error) {
	found, err := c.ColumnsOfTables(ctx, s, relation, []string{relation.Identifier})
	columns := found[relation.Identifier]
	if err != nil || len(columns) == 0 {
		return engine.Missing, nil, err
	}
	_, rows, err := s.Fetch(ctx, c.RelationsSQL(relation), 1)
	if len(rows) == 0 {
		return engine.Table, columns, err
	}
	return engine.Kind(engine.Format(rows[0][1], types.Text)), columns, nil
}

// ColumnsOfTables asks information_schema first, because it is quick. It lacks late-binding views, external tables and
// other databases, which Redshift's own views have.
func (c cluster) ColumnsOfTables(ctx context.Context, s *engine.Session, schema project.Relation, tables []string) (map[string][]engine.Column, error) {
	views := []string{"information_schema.columns where table_schema", "svv_columns where table_schema"}
	if schema.Database != c.home {
		views = []string{"svv_all_columns where database_name = " + quote(schema.Database) + " and schema_name"}
	}
	found, wanted := map[string][]engine.Column{}, slices.Clone(tables)
	for _, view := range views {
		more, err := s.FetchColumns(ctx, fmt.Sprintf(`select table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
			from %s = %s and table_name in (%s) order by table_name, ordinal_position`, view, quote(schema.Schema), s.StringList(wanted)), spellType)
		if err != nil && !errors.Is(err, engine.ErrNoRelation) {
			return nil, err
		}
		maps.Copy(found, more)
		if wanted = slices.DeleteFunc(wanted, func(table string) bool { return found[table] != nil }); len(wanted) == 0 {
			break
		}
	}
	return found, nil
}

func spellType(cells []string) string {
	name, length, precision, scale := cells[0], cells[1], cells[2], cells[3]
	switch {
	case name == "numeric" && precision != "":
		return fmt.Sprintf("numeric(%s,%s)", precision, cmp.Or(scale, "0"))
	case (name == "character varying" || name == "character") && length != "":
		return name + "(" + length + ")"
	}
	return name
}

// ownTypes are those that PostgreSQL lacks, by the ids that its driver reports in place of a name.
var ownTypes = map[string]string{
	"4000": "SUPER", "6551": "VARBYTE", "3000": "GEOMETRY", "3999": "GEOMETRY", "3001": "GEOGRAPHY", "1188": "INTERVAL", "1190": "INTERVAL",
	"1266": "TIMETZ", "UNKNOWN": "VARCHAR", "705": "VARCHAR",
}

func (cluster) TypeName(reported string) string { return cmp.Or(ownTypes[reported], reported) }

func (cluster) Classify(cause error, into *engine.Error) { postgres.Classify(cause, into) }
