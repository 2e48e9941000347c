package trino

import (
	"encoding/base64"
	"maps"
	"slices"

	client "github.com/trinodb/trino-go-client/trino"

	"runnel/analysis/data"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

func (c cluster) Value(cell any, column engine.Column, kind types.Kind) any {
	switch cell.(type) {
	case []any, map[string]any, client.Row:
		return c.nested(cell, traits.TypeOf(column.Type))
	}
	return c.Standard.Value(cell, column, kind)
}

func (c cluster) nested(cell any, of types.Type) any {
	fields := data.Map{}
	switch value := cell.(type) {
	case []any:
		for i, item := range value {
			value[i] = c.nested(item, of.Element())
		}
		return value
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, data.Entry{Key: key, Value: c.nested(value[key], of.Element())})
		}
	case client.Row:
		for i := range value.Len() {
			field, _ := of.Field(value.Name(i))
			fields = append(fields, data.Entry{Key: value.Name(i), Value: c.nested(value.Value(i), field)})
		}
	case string:
		// The client decodes binary only at the top.
		if content, err := base64.StdEncoding.DecodeString(value); err == nil && of.Kind() == types.Bytes {
			return engine.Plain(content, types.Bytes)
		}
		return c.Standard.Value(cell, engine.Column{}, of.Portable())
	default:
		return engine.Plain(c.Standard.Value(cell, engine.Column{}, of.Portable()), of.Portable())
	}
	return fields
}
