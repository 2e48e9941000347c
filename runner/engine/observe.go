package engine

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// maxDecimalDigits is the precision of DuckDB's, and Parquet's usual, widest decimal.
const maxDecimalDigits = 38

// observed is what the values of a column turned out to be. Declared types say too little: SQLite has none for an
// expression, and PostgreSQL's numeric has no fixed scale.
type observed struct {
	declared, class Class
	settled         bool
	whole, scale    int
	bytes           int64
}

type observations []observed

func observe(columns []Column, untyped bool) observations {
	seen := make(observations, len(columns))
	for i, class := range ClassesOf(columns) {
		seen[i] = observed{declared: class, class: class, settled: !untyped && class != Other}
	}
	return seen
}

// asText turns each cell into text, and notes what it was.
func (seen observations) asText(rows RowSource) RowSource {
	return func(yield func([]any, error) bool) {
		for row, err := range rows {
			for i, cell := range row {
				if cell != nil {
					seen[i].note(cell)
					text := Format(cell, seen[i].declared)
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
	class := Text
	switch value := cell.(type) {
	case bool:
		class = Boolean
	case int64:
		class = Integer
		if math.Abs(float64(value)) > 1<<53 {
			o.whole = maxDecimalDigits // Too large to share a column with floats.
		}
	case float64:
		class = Float
	case []byte:
		class = Binary
	case Number:
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(string(value), "-"), ".")
		class, o.whole, o.scale = Decimal, max(o.whole, len(whole)), max(o.scale, len(fraction))
	case time.Time:
		if class = o.declared; timeLayouts[class] == "" {
			class = Timestamp
		}
	case string:
		if o.settled && o.class == Time {
			class = Time
		}
	}
	switch {
	case !o.settled || class == o.class:
		o.class, o.settled = class, true
	case min(class, o.class) == Integer && max(class, o.class) == Float:
		o.class = Float
	default:
		o.class = Text
	}
}

// convert writes the expression that gives a column of text its type. What no type holds exactly stays text.
func (o *observed) convert(t *Traits, name string) string {
	switch {
	case o.class == Binary:
		return "unhex(" + name + ")"
	case o.class == Decimal && o.whole+o.scale <= maxDecimalDigits:
		return t.Cast(name, fmt.Sprintf("decimal(%d,%d)", maxDecimalDigits, o.scale))
	case o.class == Decimal, o.class == Float && o.whole > 0:
		return name
	}
	return t.Cast(name, t.TypeName(o.class))
}
