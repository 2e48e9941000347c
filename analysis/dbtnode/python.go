package dbtnode

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/template/jinja"
)

// dbt's ids and checksums are hashes of how Python prints a value, so this file prints values that way.

// verbatim is printed as it is, such as the member of an enum.
type verbatim string

// instance is an object of a dataclass.
type instance struct {
	class  string
	fields data.Map
}

// repr is Python's repr().
func repr(value any) string {
	var parts []string
	switch value := value.(type) {
	case verbatim:
		return string(value)
	case string:
		return jinja.Quote(value)
	case float64:
		return jinja.FormatFloat(value)
	case int64:
		return data.String(value)
	case bool:
		if value {
			return "True"
		}
		return "False"
	case []any:
		for _, item := range value {
			parts = append(parts, repr(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case data.Map:
		for _, entry := range value {
			parts = append(parts, repr(entry.Key)+": "+repr(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case instance:
		for _, field := range value.fields {
			parts = append(parts, field.Key+"="+repr(field.Value))
		}
		return value.class + "(" + strings.Join(parts, ", ") + ")"
	}
	return "None"
}

// str is Python's str().
func str(value any) string {
	if s, isString := value.(string); isString {
		return s
	}
	return repr(value)
}

func sha256Of(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}
