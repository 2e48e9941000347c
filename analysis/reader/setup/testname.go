package setup

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// TestName is the name that dbt makes up for a generic test, and the shorter one that it gives the test's table.
func TestName(test *project.GenericTest, subject string) (name, alias string) {
	prefix := test.Macro + "_" + subject
	if test.Subject.Kind == project.Source {
		prefix = "source_" + prefix
	}
	if test.Namespace != "" {
		prefix = test.Namespace + "_" + prefix
	}
	arguments := slices.Clone(test.Arguments)
	if test.Column != "" {
		arguments = append(arguments, data.Entry{Key: "column_name", Value: test.Column})
	}
	slices.SortFunc(arguments, func(a, b data.Entry) int { return strings.Compare(a.Key, b.Key) })
	var parts []string
	for _, argument := range arguments {
		for _, part := range partsOf(argument.Value) {
			parts = append(parts, wordsOnly(pythonText(part)))
		}
	}
	name = prefix + "_" + strings.Join(parts, "__")
	if len(name) < 64 {
		return name, name
	}
	return name, fmt.Sprintf("%.30s_%x", prefix, md5.Sum([]byte(name)))
}

func partsOf(value any) (parts []any) {
	switch value := value.(type) {
	case data.Map:
		for _, entry := range value {
			parts = append(parts, entry.Value)
		}
		return parts
	case []any:
		return value
	}
	return []any{value}
}

// pythonText is Python's str(), as far as wordsOnly lets it show.
func pythonText(value any) string {
	var inner []string
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		if value {
			return "True"
		}
		return "False"
	case float64:
		if value == float64(int64(value)) {
			return data.String(value) + ".0"
		}
		return fmt.Sprint(value)
	case data.Map:
		for _, entry := range value {
			inner = append(inner, entry.Key, pythonText(entry.Value))
		}
	case []any:
		for _, item := range value {
			inner = append(inner, pythonText(item))
		}
	default:
		return data.String(value)
	}
	return "[" + strings.Join(inner, " ") + "]"
}

// wordsOnly writes an underscore for each run of characters that can't be in a name.
func wordsOnly(s string) string {
	name, inRun := make([]byte, 0, len(s)), false
	for _, c := range []byte(s) {
		isWord := c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if isWord {
			name = append(name, c)
		} else if !inRun {
			name = append(name, '_')
		}
		inRun = !isWord
	}
	return string(name)
}
