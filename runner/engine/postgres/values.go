package postgres

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Unpack reads an array into a list, and takes a JSON scalar out of its text.
func (server) Unpack(cell any, column engine.Column) any {
	text, isText := cell.(string)
	elementType, isArray := strings.CutPrefix(column.Type, "_")
	switch {
	case !isText:
	case isArray:
		var array pgtype.Array[*string]
		if pgtype.NewMap().Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &array) == nil {
			return unpackArray(array.Elements, array.Dims, traits.KindOf(elementType))
		}
	case column.Type == "JSON" || column.Type == "JSONB":
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		token, err := decoder.Token()
		if _, isContainer := token.(json.Delim); err == nil && !isContainer {
			return token
		}
	}
	return cell
}

func unpackArray(elements []*string, dimensions []pgtype.ArrayDimension, kind types.Kind) []any {
	list := []any{}
	if len(dimensions) > 1 {
		size := len(elements) / int(dimensions[0].Length)
		for start := 0; start < len(elements); start += size {
			list = append(list, unpackArray(elements[start:start+size], dimensions[1:], kind))
		}
		return list
	}
	for _, element := range elements {
		list = append(list, unpackElement(element, kind))
	}
	return list
}

func unpackElement(text *string, kind types.Kind) any {
	if text == nil {
		return nil
	}
	if kind == types.Bool {
		return *text == "t"
	}
	if whole, err := strconv.ParseInt(*text, 10, 64); err == nil && kind == types.BigInt {
		return whole
	}
	if isFraction := kind == types.Decimal || kind == types.Double; isFraction && json.Valid([]byte(*text)) {
		return engine.Number(*text)
	}
	return *text
}
