// Package snowflake reads Snowflake, configured like dbt-snowflake.
package snowflake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

var quote, quoteName = snowflake.Dialect.QuoteString, snowflake.Dialect.QuoteIdent

var traits = engine.Traits{
	Dialect: snowflake.Dialect, LacksReadOnlyMode: true, Changes: changes, BinaryLiteral: "to_binary('%s', 'hex')",
	ConnectionSettings: []string{"snowflake_warehouse"},
	Harmless:           regexp.MustCompile(`^(use (warehouse|database|schema)|alter session|set \w+ =) [^(>]*$`),
	Types: map[types.Kind]string{
		types.Text: "varchar", types.Bool: "boolean", types.BigInt: "bigint", types.Double: "float",
		types.Decimal: "number(38,9)", types.Date: "date", types.Time: "time",
		types.Timestamp: "timestamp_ntz", types.TimestampTZ: "timestamp_tz", types.Bytes: "binary",
	},
}

// readingSystemFunctions are the few that are known to change nothing. The others abort sessions, resume tasks and more.
var readingSystemFunctions = strings.Fields(`typeof wait clustering_depth clustering_information get_tag get_tag_allowed_values
	last_change_commit_time pipe_status stream_get_table_timestamp stream_has_data`)

// changes finds a call of a system function, by its name or through IDENTIFIER, and the next value of a sequence.
func changes(words []string) bool {
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return words[i]
	}
	for i, word := range words {
		name := strings.Trim(word, `"'$`)
		isCalled := at(i+1) == "(" || at(i-1) == "(" && at(i-2) == "identifier"
		system, isSystem := strings.CutPrefix(name, "system$")
		switch {
		case isCalled && isSystem && !slices.Contains(readingSystemFunctions, system):
			return true
		case isCalled && name == "getnextval", name == "nextval" && at(i-1) == ".":
			return true
		}
	}
	return false
}

type account struct{ engine.NeverWrites }

// listed is a view of the information schema, less the rows of other schemas and, if the relation has a name, tables.
func listed(view string, r project.Relation) string {
	from := fmt.Sprintf("%s.information_schema.%s where table_schema = %s", quoteName(r.Database), view, quote(r.Schema))
	if r.Identifier != "" {
		from += " and table_name = " + quote(r.Identifier)
	}
	return from
}

func (account) RelationsSQL(r project.Relation) string {
	return "select table_name, case table_type when 'VIEW' then 'view' when 'MATERIALIZED VIEW' then 'materialized view' else 'table' end from " +
		listed("tables", r)
}

// ColumnsSQL needs no running warehouse, and describes a view too.
func (account) ColumnsSQL(r project.Relation) string {
	return "describe table " + r.SQL(snowflake.Dialect)
}

func (account) SchemasSQL(database string) string {
	return "select schema_name from " + quoteName(database) + ".information_schema.schemata"
}

func (account) ColumnsOfTables(ctx context.Context, s *engine.Session, schema project.Relation, tables []string) (map[string][]engine.Column, error) {
	return s.FetchColumns(ctx, fmt.Sprintf(`select table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
		from %s and table_name in (%s) order by table_name, ordinal_position`, listed("columns", schema), s.StringList(tables)), spellType)
}

// defaultLength is that of a VARCHAR that was declared with none.
const defaultLength = 16 << 20

func spellType(cells []string) string {
	name, precision, scale := cells[0], cells[2], cells[3]
	length, _ := strconv.Atoi(cells[1])
	switch {
	case name == "NUMBER" && precision != "":
		return fmt.Sprintf("NUMBER(%s,%s)", precision, cmp.Or(scale, "0"))
	case name == "TEXT" && length > 0 && length < defaultLength:
		return fmt.Sprintf("VARCHAR(%d)", length)
	case name == "TEXT":
		return "VARCHAR"
	}
	return name
}

func (account) LastChanged(ctx context.Context, s *engine.Session, table project.Relation) (time.Time, error) {
	cell, err := s.Value(ctx, "select last_altered from "+listed("tables", table))
	at, found := cell.(time.Time)
	if err == nil && !found {
		err = &engine.Error{Message: s.Name(table) + " does not exist", Offset: -1, Class: engine.ErrNoRelation}
	}
	return at, err
}

var position = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`line (\d+) at position (\d+)`) })

// The numbers of the errors for an object that does not exist, or that the role may not see.
const objectMissing, objectNotUsable = 2003, 2043

func (account) Classify(cause error, into *engine.Error) {
	failure, isReported := errors.AsType[*gosnowflake.SnowflakeError](cause)
	if !isReported {
		return
	}
	if failure.Number == objectMissing || failure.Number == objectNotUsable && strings.Contains(failure.Message, "does not exist") {
		into.Class = engine.ErrNoRelation
	}
	if len(failure.MessageArgs) == 0 {
		into.Message = failure.Message
	}
	if at := position().FindStringSubmatch(failure.Message); at != nil {
		line, _ := strconv.Atoi(at[1])
		character, _ := strconv.Atoi(at[2])
		into.Offset = engine.OffsetAt(into.Statement, line, character)
	}
}

var protocolTypes = map[string]string{"FIXED": "NUMBER", "REAL": "FLOAT", "TEXT": "VARCHAR"}

func (account) TypeName(reported string) string { return cmp.Or(protocolTypes[reported], reported) }

// Value reads what the driver leaves as text: every exact number, and in a result that came as JSON, floats and booleans.
func (a account) Value(cell any, column engine.Column, kind types.Kind) any {
	text, isText := cell.(string)
	switch {
	case !isText:
	case kind == types.Decimal:
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole
		}
	case kind == types.Double:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	case kind == types.Bool:
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth
		}
	}
	return a.Standard.Value(cell, column, kind)
}
