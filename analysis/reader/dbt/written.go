package dbt

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

// valuesOf renders those of some keys that an entry has.
func (f *fileReader) valuesOf(entry *yamldoc.Node, keys ...string) (values data.Map) {
	for _, key := range keys {
		if value := entry.Get(key); value != nil {
			values = append(values, data.Entry{Key: key, Value: f.ValueOf(key, value)})
		}
	}
	return values
}

var semanticSections = map[project.Kind]string{
	project.SemanticModel: "semantic_models", project.Metric: "metrics", project.SavedQuery: "saved_queries",
}

// keepSemanticEntries gives each resource of the semantic layer its whole entry, if it has one of its own.
func (f *fileReader) keepSemanticEntries(resources []*project.Resource, root *yamldoc.Node) {
	if len(resources) == 0 {
		return
	}
	entries := map[int32]*yamldoc.Node{}
	for _, section := range semanticSections {
		for _, entry := range root.Get(section).Items() {
			entries[entry.Get("name").Location().Span.Start] = entry
		}
	}
	// What is wrong in these entries is for their own reader to report.
	quiet := &setup.Expander{Scope: f.Scope}
	for _, resource := range resources {
		if entry := entries[resource.Location.Span.Start]; entry != nil {
			whole, _ := semanticValue(quiet, "", entry).(data.Map)
			resource.Written = project.Written{Path: f.below, Config: whole.Map("config"), Entry: whole}
		}
	}
}

// semanticValue leaves filters as they are, since their templates are MetricFlow's.
func semanticValue(expander *setup.Expander, key string, node *yamldoc.Node) any {
	switch {
	case slices.Contains([]string{"filter", "where"}, key):
		return node.Data()
	case key == "description" && node.Is(yamldoc.Scalar):
		return expander.Description(node)
	case key == "config", key == "meta":
	case node.Is(yamldoc.Mapping):
		entries := data.Map{}
		for name, value := range node.Entries {
			entries = append(entries, data.Entry{Key: name.Text, Value: semanticValue(expander, name.Text, value)})
		}
		return entries
	case node.Is(yamldoc.List):
		items := []any{}
		for _, item := range node.Items() {
			items = append(items, semanticValue(expander, "", item))
		}
		return items
	}
	return expander.Value(node)
}

// Description drops the line ends of a block that ends its file, since dbt trims a file before it parses it.
func (f *fileReader) Description(node *yamldoc.Node) project.Description {
	description := f.Expander.Description(node)
	if node != nil && int(node.Span.End) >= f.lastText && description.Docs == nil {
		description.Text = strings.TrimRight(description.Text, "\n")
	}
	return description
}
