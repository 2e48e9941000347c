package write

import (
	"context"
	"fmt"
	"math"
	"slices"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Fit sees to it that the destination can store a query's values as they are, where an engine would round or cut
// them in silence. If mayWiden, a column that is too narrow gets a type that holds its old values and the new ones.
// Otherwise, or with no such type, the rows are refused.
func (t *Table) Fit(ctx context.Context, query string, mayWiden bool) error {
	columns, err := t.Columns(ctx, t.Destination)
	if err != nil {
		return err
	}
	incoming, err := t.Describe(ctx, query)
	if err != nil {
		return err
	}
	if mayWiden {
		if columns, err = t.typeEmptyColumns(ctx, columns, incoming); err != nil {
			return err
		}
	}
	rows, widened := engine.Subquery(t.Dialect, query), slices.Clone(columns)
	for i, column := range columns {
		values, isWritten := Find(incoming, column.Name)
		if !isWritten {
			continue
		}
		example, err := t.changedBy(ctx, rows, values, column.Type)
		if err != nil {
			return fmt.Errorf("column %s is %s, and its new values are %s: %w", column.Name, column.Type, values.Type, err)
		}
		if example == nil {
			continue
		}
		widened[i].Type = ""
		if mayWiden {
			if widened[i].Type, err = t.roomForBoth(ctx, rows, column, values); err != nil {
				return err
			}
		}
		if widened[i].Type == "" {
			return refuse("column %s is %s, which would not keep the value %s as it is; widen the column, or cast the value",
				column.Name, column.Type, engine.Format(example, t.KindOf(values.Type)))
		}
		t.Warnings = append(t.Warnings, fmt.Sprintf("column %s was widened from %s to %s", column.Name, column.Type, widened[i].Type))
	}
	if slices.Equal(widened, columns) {
		return nil
	}
	return t.Aside(t.Destination).Reshape(ctx, widened) // This is no part of what Commit records.
}

// typeEmptyColumns gives the new rows' types to the columns that are integers only because a CSV file had no value for them.
func (t *Table) typeEmptyColumns(ctx context.Context, columns, incoming []engine.Column) ([]engine.Column, error) {
	asText, typed := slices.Clone(columns), slices.Clone(columns)
	for i, column := range columns {
		values, _ := Find(incoming, column.Name)
		kind := t.KindOf(values.Type)
		if t.KindOf(column.Type) != types.BigInt || isNumber(kind) || kind == types.Other {
			continue
		}
		name := t.Dialect.QuoteIdent(column.Name)
		one, err := t.Value(ctx, fmt.Sprintf("select 1 from %s where %s is not null limit 1", t.Name(t.Destination), name))
		if err != nil {
			return nil, err
		}
		if one == nil {
			asText[i].Type, typed[i].Type = t.TypeName(types.Text), t.TypeName(kind)
		}
	}
	if slices.Equal(typed, columns) {
		return columns, nil
	}
	// Not every engine casts an integer to a date, but all cast to and from text.
	if err := t.Aside(t.Destination).Reshape(ctx, asText); err != nil {
		return nil, err
	}
	return typed, t.Aside(t.Destination).Reshape(ctx, typed)
}

// roomForBoth names a type that changes neither a column's old values nor its new ones, or gives "".
func (t *Table) roomForBoth(ctx context.Context, rows string, old, values engine.Column) (string, error) {
	for _, candidate := range t.widerTypes(t.TypeOf(old.Type), t.TypeOf(values.Type)) {
		changed, err := t.changedBy(ctx, rows, values, candidate)
		if changed == nil && err == nil {
			changed, err = t.changedBy(ctx, t.Name(t.Destination), old, candidate)
		}
		if changed == nil || err != nil {
			return candidate, err
		}
	}
	return "", nil
}

// widerTypes are worth trying for a column and its new values, the narrowest first.
func (t *Table) widerTypes(column, values types.Type) []string {
	const widestDecimal = 38
	_, oldScale := column.Digits()
	_, newScale := values.Digits()
	switch old, now := column.Portable(), values.Portable(); {
	case isNumber(old) && isNumber(now) && (old == types.Double || now == types.Double):
		return []string{t.TypeName(types.Double)}
	case old == types.BigInt && now == types.BigInt:
		return []string{t.TypeName(types.BigInt)}
	case isNumber(old) && isNumber(now):
		return []string{fmt.Sprintf("decimal(%d,%d)", widestDecimal, max(oldScale, newScale)), t.TypeName(types.Decimal)}
	case old == types.Date && now == types.Timestamp, old == now && isTime(old):
		return []string{t.TypeName(now)}
	}
	return nil
}

func isNumber(kind types.Kind) bool {
	return kind == types.BigInt || kind == types.Decimal || kind == types.Double
}

func isTime(kind types.Kind) bool {
	return kind == types.Date || kind == types.Time || kind == types.Timestamp || kind == types.TimestampTZ
}

// changedBy gives a value of a column that another type would change, or nil. from is a table's name or a subquery.
func (t *Table) changedBy(ctx context.Context, from string, column engine.Column, typeName string) (any, error) {
	name := t.Dialect.QuoteIdent(column.Name)
	condition := t.isChanged(name, column.Type, typeName)
	if condition == "" {
		return nil, nil
	}
	return t.Value(ctx, fmt.Sprintf("select %s from %s fitted where %s limit 1", name, from, condition))
}

// isChanged writes the condition that storing a value changes it. It is "" where the engine keeps the value or fails.
func (t *Table) isChanged(value, fromName, toName string) string {
	cast := func(expression, typeName string) string { return "cast(" + expression + " as " + typeName + ")" }
	from, to := t.TypeOf(fromName), t.TypeOf(toName)
	stored, double := cast(value, toName), t.TypeName(types.Double)
	hasLeadingZero := fmt.Sprintf("%s like '0_%%' and %[1]s not like '0.%%'", value)
	switch was, becomes := from.Portable(), to.Portable(); {
	case t.Untyped && was == types.Text && isNumber(becomes):
		return hasLeadingZero
	case t.Untyped && (was != types.BigInt || becomes != types.Double):
		return "" // Any other value is kept, whatever the column's type.
	case becomes == types.Text, fromName == toName, types.Holds(to, from):
		return ""
	case was == types.Text && isNumber(becomes):
		return fmt.Sprintf("%s <> %s or %s", cast(stored, double), cast(value, double), hasLeadingZero)
	case was == types.Text && becomes == types.Date:
		return stored + " <> " + cast(value, t.TypeName(types.Timestamp))
	case isTime(was) && isTime(becomes):
		return stored + " <> " + value
	case isNumber(was) && isNumber(becomes):
		changed := cast(stored, fromName) + " <> " + value
		if limit := magnitude(to); limit > 0 { // A cast of what is out of range would fail.
			return fmt.Sprintf("case when %s < -%.17e or %[1]s >= %.17[2]e then true else %s end", cast(value, double), limit, changed)
		}
		return changed
	case isNumber(was) && becomes == types.Bool:
		return value + " not in (0, 1)"
	case from.Kind() == to.Kind() && slices.Contains([]types.Kind{types.Array, types.Struct, types.Map}, to.Kind()):
		return cast(stored, fromName) + " is distinct from " + value
	}
	return ""
}

var signedBits = map[types.Kind]float64{types.TinyInt: 7, types.SmallInt: 15, types.Integer: 31, types.BigInt: 63}

// magnitude is the least number that is too large for a type, or 0 when that is not known.
func magnitude(t types.Type) float64 {
	if bits, isSigned := signedBits[t.Kind()]; isSigned {
		return math.Exp2(bits)
	}
	if precision, scale := t.Digits(); t.Kind() == types.Decimal && precision > 0 {
		return math.Pow10(precision - scale)
	}
	return 0
}
