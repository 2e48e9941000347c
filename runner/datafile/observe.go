package datafile

import (
	"fmt"
	"math"
	"strings"
	"time"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// maxDecimalDigits is the precision of DuckDB's, and Parquet's usual, widest decimal.
const maxDecimalDigits = 38

// observed is what the values of a column turned out to be. Declared types say too little: SQLite has none for an
// expression, and PostgreSQL's numeric has no fixed scale.
type observed struct {
	declared, kind types.Kind
	settled        bool
	whole, scale   int
	bytes          int64
}

type observations []observed

func observe(t *engine.Traits, columns []engine.Column) observations {
	seen := make(observations, len(columns))
	for i, kind := range t.KindsOf(columns) {
		seen[i] = observed{declared: kind, kind: kind, settled: !t.Untyped && kind != types.Other}
	}
	return seen
}

// asText turns each cell into text, and notes what it was.
func (seen observations) asText(rows engine.RowSource) engine.RowSource {
	return func(yield func([]any, error) bool) {
		for row, err := range rows {
			for i, cell := range row {
				if cell != nil {
					seen[i].note(cell)
					text := engine.Format(cell, seen[i].declared)
					row[i], seen[i].bytes = text, seen[i].bytes+int64(len(text))
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func (seen observations) bytes() (total int64) {
	for _, column := range seen {
		total += column.bytes
	}
	return total
}

func (o *observed) note(cell any) {
	kind := types.Text
	switch value := cell.(type) {
	case bool:
		kind = types.Bool
	case int64:
		kind = types.BigInt
		if math.Abs(float64(value)) > 1<<53 {
			o.whole = maxDecimalDigits // Too large to share a column with floats.
		}
	case float64:
		kind = types.Double
	case []byte:
		kind = types.Bytes
	case engine.Number:
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(string(value), "-"), ".")
		kind, o.whole, o.scale = types.Decimal, max(o.whole, len(whole)), max(o.scale, len(fraction))
	case time.Time:
		kind = o.declared
		if kind != types.Date && kind != types.Time && kind != types.TimestampTZ {
			kind = types.Timestamp
		}
	case string:
		if o.settled && o.kind == types.Time {
			kind = types.Time
		}
	}
	switch {
	case !o.settled || kind == o.kind:
		o.kind, o.settled = kind, true
	case min(kind, o.kind) == types.BigInt && max(kind, o.kind) == types.Double:
		o.kind = types.Double
	default:
		o.kind = types.Text
	}
}

// convert writes the expression that gives a column of text its type. What no type holds exactly stays text.
func (o *observed) convert(t *engine.Traits, name string) string {
	switch {
	case o.kind == types.Bytes:
		return "unhex(" + name + ")"
	case o.kind == types.Decimal && o.whole+o.scale <= maxDecimalDigits:
		return t.Cast(name, fmt.Sprintf("decimal(%d,%d)", maxDecimalDigits, o.scale))
	case o.kind == types.Decimal, o.kind == types.Double && o.whole > 0:
		return name
	}
	return t.Cast(name, t.TypeName(o.kind))
}
