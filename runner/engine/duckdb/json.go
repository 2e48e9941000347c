package duckdb

// The driver decodes JSON into floats and Go maps, which rounds numbers and reorders keys, and it has no switch for that.
// So a query that turns out to give JSON is run again with casts to text.

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	godb "github.com/duckdb/duckdb-go/v2"

	"runnel/runner/engine"
)

// conn is a connection whose queries give JSON as the text that DuckDB holds.
type conn struct{ *godb.Conn }

// typedRows is what the driver's rows can do.
type typedRows = driver.RowsColumnTypeDatabaseTypeName

func (c conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.Conn.QueryContext(ctx, query, args)
	if err != nil {
		return nil, err
	}
	names := rows.Columns()
	typeNames := make([]string, len(names))
	for i := range names {
		typeNames[i] = rows.(typedRows).ColumnTypeDatabaseTypeName(i)
	}
	if !slices.ContainsFunc(typeNames, mayHoldJSON) || !traits.OnlyReads(query) {
		return rows, nil
	}
	subquery := engine.Subquery(traits.Dialect, query)
	items, hasJSON := c.itemsAsText(ctx, subquery)
	if !hasJSON {
		return rows, nil
	}
	if err := rows.Close(); err != nil {
		return nil, err
	}
	if rows, err = c.Conn.QueryContext(ctx, "select "+items+" from "+subquery, args); err != nil {
		return nil, err
	}
	return castRows{rows, names, typeNames}, nil
}

// mayHoldJSON allows for the driver calling JSON a VARCHAR inside another type.
func mayHoldJSON(typeName string) bool {
	return typeName == "JSON" || typeName != "VARCHAR" && strings.Contains(typeName, "VARCHAR")
}

// jsonType finds JSON in the name of a type. A field of that name is followed by a quote or a space.
var jsonType = regexp.MustCompile(`\bJSON([,)\[]|$)`)

// itemsAsText is a select list with each JSON cast to text. A statement that can't be a subquery counts as having none.
func (c conn) itemsAsText(ctx context.Context, subquery string) (list string, hasJSON bool) {
	described, err := c.Conn.QueryContext(ctx, "select column_type from (describe from "+subquery+")", nil)
	if err != nil {
		return "", false
	}
	defer described.Close()
	var items []string
	row := make([]driver.Value, 1)
	for {
		if err := described.Next(row); err != nil {
			return strings.Join(items, ", "), hasJSON && errors.Is(err, io.EOF)
		}
		item, typeName := fmt.Sprint("#", len(items)+1), row[0].(string)
		if jsonType.MatchString(typeName) {
			item, hasJSON = traits.Cast(item, jsonType.ReplaceAllString(typeName, "VARCHAR$1")), true
		}
		items = append(items, item)
	}
}

// castRows have the names and types that the columns had before the casts.
type castRows struct {
	driver.Rows
	names, typeNames []string
}

func (r castRows) Columns() []string                       { return r.names }
func (r castRows) ColumnTypeDatabaseTypeName(i int) string { return r.typeNames[i] }
