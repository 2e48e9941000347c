package bigquery

import (
	"cmp"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"
	"time"

	api "google.golang.org/api/bigquery/v2"

	"runnel/analysis/data"
	"runnel/runner/engine"
)

var errMalformed = errors.New("BigQuery sent a row that does not fit its columns")

// legacyTypes are the names that the API has kept from before GoogleSQL.
var legacyTypes = map[string]string{"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL", "RECORD": "STRUCT"}

// baseType is a field's type, or that of its elements, less any inner types.
func baseType(field *api.TableFieldSchema) string { return cmp.Or(legacyTypes[field.Type], field.Type) }

// typeOf spells a field's type with its nested fields. It has no lengths, which a cast can't take.
func typeOf(field *api.TableFieldSchema) string {
	name := baseType(field)
	switch {
	case name == "STRUCT":
		members := make([]string, len(field.Fields))
		for i, member := range field.Fields {
			members[i] = traits.Dialect.Spell(member.Name) + " " + typeOf(member)
		}
		name += "<" + strings.Join(members, ", ") + ">"
	case name == "RANGE" && field.RangeElementType != nil:
		name += "<" + field.RangeElementType.Type + ">"
	}
	if field.Mode == "REPEATED" {
		return "ARRAY<" + name + ">"
	}
	return name
}

// valueOf reads a cell. A scalar comes as text, an array as [{"v": cell}], and a struct as {"f": [{"v": cell}]}.
func valueOf(cell any, field *api.TableFieldSchema) (any, error) {
	switch cell := cell.(type) {
	case nil:
		return nil, nil
	case string:
		return scalarOf(cell, baseType(field))
	case []any:
		list := make([]any, len(cell))
		for i, element := range cell {
			var err error
			if list[i], err = innerValue(element, field); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		return structOf(cell, field.Fields)
	}
	return nil, errMalformed
}

func structOf(cell map[string]any, fields []*api.TableFieldSchema) (data.Map, error) {
	members, _ := cell["f"].([]any)
	if len(members) != len(fields) {
		return nil, errMalformed
	}
	record := make(data.Map, len(fields))
	for i, field := range fields {
		value, err := innerValue(members[i], field)
		if err != nil {
			return nil, err
		}
		record[i] = data.Entry{Key: field.Name, Value: value}
	}
	return record, nil
}

// innerValue reads a {"v": cell} of an array or a struct, as a value that JSON has.
func innerValue(wrapped any, field *api.TableFieldSchema) (any, error) {
	wrapper, isWrapped := wrapped.(map[string]any)
	if !isWrapped {
		return nil, errMalformed
	}
	value, err := valueOf(wrapper["v"], field)
	return engine.Plain(value, traits.KindOf(baseType(field))), err
}

func scalarOf(text, typeName string) (any, error) {
	switch typeName {
	case "INT64":
		return strconv.ParseInt(text, 10, 64)
	case "FLOAT64":
		return strconv.ParseFloat(text, 64)
	case "BOOL":
		return strconv.ParseBool(text)
	case "NUMERIC", "BIGNUMERIC":
		return engine.Number(text), nil
	case "BYTES":
		return base64.StdEncoding.DecodeString(text)
	case "DATE":
		return time.Parse(time.DateOnly, text)
	case "DATETIME":
		return time.Parse("2006-01-02T15:04:05", strings.Replace(text, " ", "T", 1))
	case "TIMESTAMP":
		microseconds, err := strconv.ParseInt(text, 10, 64)
		return time.UnixMicro(microseconds).UTC(), err
	}
	return text, nil
}
