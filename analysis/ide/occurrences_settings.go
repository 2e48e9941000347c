package ide

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// columnSettings are the config keys whose values name the node's own columns.
var columnSettings = []string{
	"unique_key", "cursor", "event_time", "updated_at", "check_cols", "partition_by", "partitioned_by", "cluster_by",
	"clustered_by", "order_by", "primary_key", "sort", "dist", "indexes", "merge_update_columns", "merge_exclude_columns",
	"incremental_predicates",
}

// configOccurrences are the columns that a node's settings name.
func (v *View) configOccurrences(node *snapshot.Node) []Occurrence {
	var found []Occurrence
	for _, place := range node.Discovery.ConfigPlaces {
		entry := text.Cut(place.File, v.content(place.File), place.Span)
		if slices.Contains(columnSettings, place.Key) {
			found = append(found, v.columnsIn(entry, valueWords(entry.Text, place.Key), node)...)
		}
		if place.Key == "cursor_inputs" {
			found = append(found, v.cursorInputOccurrences(node, entry)...)
		}
	}
	return found
}

// noColumn matches the keys inside a setting whose values are words of its own, as in partition_by's data_type: date.
var noColumn = regexp.MustCompile(`\b(data_type|granularity|type)['"]?\s*:\s*['"]?$`)

// valueWords are the words of a setting, less its own key, the keys of any mapping in it and the names of functions.
func valueWords(entry, key string) []text.Span {
	var values []text.Span
	for word, span := range words(entry) {
		before, after := entry[:span.Start], entry[span.End:]
		isKey := strings.HasPrefix(strings.TrimLeft(after, `'"`), ":") && !strings.HasPrefix(after, "::") || word == key && strings.Trim(before, `+'"`) == ""
		if !isKey && !strings.HasPrefix(after, "(") && !noColumn.MatchString(before) {
			values = append(values, span)
		}
	}
	return values
}

// cursorInputOccurrences reads pairs of an input's name and its column, however the layout punctuates them.
func (v *View) cursorInputOccurrences(node *snapshot.Node, entry text.Excerpt) []Occurrence {
	var found []Occurrence
	var input *snapshot.Node
	parents := v.Lookup(node.Parents)
	for word, span := range words(entry.Text) {
		named := slices.IndexFunc(parents, func(parent *snapshot.Node) bool { return parent.Name == word })
		if input != nil && v.hasColumn(input, word) {
			found, input = append(found, v.Mention(ColumnSymbol(input.ID, word), entry.Locate(span))), nil
		} else if named >= 0 {
			input = parents[named]
			found = append(found, v.Mention(NodeSymbol(input), entry.Locate(span)))
		}
	}
	return found
}

// columnsIn makes an occurrence of each of the words that is a column of node.
func (v *View) columnsIn(written text.Excerpt, candidates []text.Span, node *snapshot.Node) []Occurrence {
	var found []Occurrence
	for _, span := range candidates {
		if word := span.In(written.Text); v.hasColumn(node, word) {
			found = append(found, v.Mention(ColumnSymbol(node.ID, word), written.Locate(span)))
		}
	}
	return found
}

var notAName = regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|'[^']*'|\w+\(`)

// ColumnsInSQL finds the columns of node in a piece of SQL that is not worth binding, such as a test's condition.
func (v *View) ColumnsInSQL(written text.Excerpt, node *snapshot.Node) []Occurrence {
	var names []text.Span
	for _, span := range words(notAName.ReplaceAllStringFunc(written.Text, func(s string) string { return strings.Repeat(" ", len(s)) })) {
		names = append(names, span)
	}
	return v.columnsIn(written, names, node)
}

// columnArgument matches the arguments of dbt's tests, and of the common packages', that hold columns or SQL.
var columnArgument = regexp.MustCompile(`column|field|expression|condition|where|group_by|partition_by|order_by|sort`)

// otherModelArgument matches those among them that are about the model which the test compares its subject with.
var otherModelArgument = regexp.MustCompile(`^(field|to_condition|compare_(expression|group_by|row_condition))$`)

// testOccurrences are the macro and the columns that a generic test names.
func (v *View) testOccurrences(node *snapshot.Node) []Occurrence {
	test := node.Test
	if test == nil || len(node.Edges) == 0 || node.Edges[0].Target == "" {
		return nil
	}
	subject, other := v.Node(node.Edges[0].Target), v.Node(node.Edges[len(node.Edges)-1].Target)
	var found []Occurrence
	if macro := v.findMacro(node.Package, test.Namespace, "test_"+test.Macro); macro != nil && strings.HasSuffix(v.written(node.Location), test.Macro) {
		at := node.Location
		at.Span.Start = at.Span.End - int32(len(test.Macro))
		found = append(found, Occurrence{Symbol: macroSymbol(macro), Location: at, Role: Uses})
	}
	if at := test.ColumnLocation; at.File != "" {
		found = append(found, v.ColumnsInSQL(text.Cut(at.File, v.content(at.File), at.Span), subject)...)
	}
	for _, argument := range test.ArgumentTexts {
		switch {
		case otherModelArgument.MatchString(argument.Key) && other != nil:
			found = append(found, v.ColumnsInSQL(argument.Excerpt, other)...)
		case columnArgument.MatchString(argument.Key):
			found = append(found, v.ColumnsInSQL(argument.Excerpt, subject)...)
		}
	}
	if node.Config().String("where") != "" {
		entry := v.yamlAt(node.Location)
		for _, where := range []*yamldoc.Node{entry.Get("where"), entry.Get("config").Get("where")} {
			found = append(found, v.ColumnsInSQL(where.Excerpt(), subject)...)
		}
	}
	return found
}

// hasColumn reports whether a node is known to have a column, by inference or by its YAML.
func (v *View) hasColumn(node *snapshot.Node, name string) bool {
	return columnIndex(node, name) >= 0 || declaredColumn(node, name) != nil
}

func columnIndex(node *snapshot.Node, name string) int {
	for i := range node.Signature.Columns {
		if strings.EqualFold(node.Signature.Columns[i].Name, name) {
			return i
		}
	}
	return -1
}

func declaredColumn(node *snapshot.Node, name string) *project.Column {
	for i := range node.Properties.Columns {
		if strings.EqualFold(node.Properties.Columns[i].Name, name) {
			return &node.Properties.Columns[i]
		}
	}
	return nil
}
