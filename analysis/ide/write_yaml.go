package ide

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/yamldoc"
)

// addAfter puts a key and its value in a mapping, next to a key whose value is a plain scalar.
func (v *View) addAfter(mapping *yamldoc.Node, key, pair string) Edit {
	at := mapping.Key(key).Location()
	content := v.content(at.File)
	if mapping.IsFlow() {
		return v.addFirst(mapping, pair)
	}
	return insertion(at.File, lineEnd(content, int(mapping.Get(key).Span.End)), withLineEndings(content, "\n"+indentAt(content, mapping.Opening())+pair))
}

// addFirst puts a key and its value at the start of a mapping.
func (v *View) addFirst(mapping *yamldoc.Node, pair string) Edit {
	file, start := mapping.Location().File, mapping.Opening()
	content := v.content(file)
	if mapping.IsFlow() {
		return insertion(file, start+len("{"), pair+", ")
	}
	return insertion(file, start, pair+withLineEndings(content, "\n"+indentAt(content, start)))
}

// isOwnMapping reports whether a value is a mapping that is written in an entry, and that no alias shares.
func (v *View) isOwnMapping(entry, value *yamldoc.Node) bool {
	return value.Is(yamldoc.Mapping) && entry.Span.Contains(value.Span) && !v.isAliased(value)
}

// isAliased reports whether an alias elsewhere in its file stands for a value.
func (v *View) isAliased(value *yamldoc.Node) bool {
	return slices.ContainsFunc(v.yamlOf(v.File(value.Location().File)).Aliases(), func(alias yamldoc.Alias) bool { return alias.Value == value })
}

// yamlScalar quotes text unless YAML 1.1 reads it back as the same string.
func yamlScalar(s string) string {
	if isIdentifier(s) && !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "null"}, strings.ToLower(s)) {
		return s
	}
	return strconv.Quote(s)
}
