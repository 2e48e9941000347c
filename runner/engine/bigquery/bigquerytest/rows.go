package bigquerytest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// result is a query's columns and rows, as DuckDB gave them.
type result struct {
	fields []types.Field
	rows   [][]any
}

var fieldTypes = map[types.Kind]string{
	types.Bool: "BOOLEAN", types.BigInt: "INTEGER", types.Double: "FLOAT", types.Decimal: "NUMERIC", types.Bytes: "BYTES",
	types.Date: "DATE", types.Time: "TIME", types.Timestamp: "DATETIME", types.TimestampTZ: "TIMESTAMP",
}

// schema is a TableSchema.
func (r result) schema() object {
	var described []any
	for _, field := range r.fields {
		mode, of := "NULLABLE", field.Type
		if of.Kind() == types.Array {
			mode, of = "REPEATED", of.Element()
		}
		one := object{"type": cmp.Or(fieldTypes[of.Portable()], "STRING")}
		if of.Kind() == types.Struct {
			one = result{fields: slices.Collect(of.Fields())}.schema()
			one["type"] = "RECORD"
		}
		one["name"], one["mode"] = field.Name, mode
		described = append(described, one)
	}
	return object{"fields": described}
}

func (r result) page(start, end int, wholeMicroseconds bool) (rows []any) {
	for _, row := range r.rows[start:end] {
		rows = append(rows, encoder{wholeMicroseconds}.row(row, r.fields))
	}
	return rows
}

type encoder struct{ wholeMicroseconds bool }

// row is a TableRow, which is also the form of a struct.
func (e encoder) row(values []any, fields []types.Field) object {
	cells := make([]any, len(values))
	for i, value := range values {
		cells[i] = object{"v": e.cell(value, fields[i].Type)}
	}
	return object{"f": cells}
}

func (e encoder) cell(value any, of types.Type) any {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = object{"v": e.cell(element, of.Element())}
		}
		return elements
	case data.Map:
		var members []any
		for _, entry := range value {
			members = append(members, entry.Value)
		}
		return e.row(members, slices.Collect(of.Fields()))
	case []byte:
		return base64.StdEncoding.EncodeToString(value)
	case time.Time:
		switch kind := of.Portable(); {
		case kind == types.Timestamp:
			return value.Format("2006-01-02T15:04:05.999999")
		case kind == types.TimestampTZ && e.wholeMicroseconds:
			return fmt.Sprint(value.UnixMicro())
		case kind == types.TimestampTZ:
			return fmt.Sprintf("%E", float64(value.UnixMicro())/1e6)
		}
	}
	return engine.Format(value, of.Portable())
}
