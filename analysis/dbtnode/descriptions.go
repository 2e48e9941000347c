package dbtnode

import (
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

func (n *Node) describe(description project.Description) string {
	if n.view.Graph == nil {
		return description.Text
	}
	return n.view.Graph.Describe(n.Resource.Package, description)
}

// describeIn gives the description of a YAML entry that the reader kept whole, or nil.
func (n *Node) describeIn(entry data.Map) any {
	if description, found := entry.Get("description").(project.Description); found {
		return n.describe(description)
	}
	return nil
}

func (n *Node) description() any {
	if described := n.describeIn(n.entry()); described != nil {
		return described
	}
	return n.describe(n.Resource.Properties.Description)
}

func (n *Node) descriptionOrNone() any { return orNone(data.String(n.description())) }

// DocID is dbt's unique id of a docs block.
func DocID(doc *project.Doc) string { return "doc." + doc.Package.Name + "." + doc.Name }

func (n *Node) docBlocks(description project.Description) []any {
	ids := []any{}
	if n.view.Graph == nil {
		return ids
	}
	for _, use := range description.Docs {
		if doc := n.view.Graph.Doc(n.Resource.Package, use.Package, use.Name); doc != nil {
			ids = append(ids, DocID(doc))
		}
	}
	return ids
}

func (n *Node) owner() any { return updated(nones("email", "name"), n.entry().Map("owner")) }

func (n *Node) columns() any {
	columns := make(data.Map, 0, len(n.Resource.Properties.Columns))
	for _, column := range n.declaredColumns() {
		columns = append(columns, data.Entry{Key: column.Name, Value: n.column(column)})
	}
	return columns
}

// declaredColumns has each name once: in its first place, with its last entry.
func (n *Node) declaredColumns() []project.Column {
	declared := n.Resource.Properties.Columns
	columns, places := make([]project.Column, 0, len(declared)), make(map[string]int, len(declared))
	for _, column := range declared {
		if at, isRepeated := places[column.Name]; isRepeated {
			columns[at] = column
		} else {
			places[column.Name], columns = len(columns), append(columns, column)
		}
	}
	return columns
}

// column shows meta and tags both in the column and in its config, wherever they are written.
func (n *Node) column(column project.Column) data.Map {
	extra, config := column.Extra, column.Extra.Map("config")
	meta := updated(extra.Map("meta"), config.Map("meta"))
	tags := data.ListOf(distinct(slices.Concat(extra.Strings("tags"), config.Strings("tags"))))
	var quote any
	if column.SaysQuote {
		quote = column.Quote
	}
	return append(data.Of(
		"name", column.Name, "description", n.describe(column.Description), "meta", meta, "data_type", orNone(column.Type),
		"constraints", columnConstraints(column), "quote", quote, "config", data.Of("meta", meta, "tags", tags), "tags", tags,
		"granularity", extra.Get("granularity"), "doc_blocks", n.docBlocks(column.Description),
	), without(extra, "meta", "tags", "config", "constraints", "granularity", "doc_blocks")...)
}
