package yamldoc

import (
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// ValidateEntry checks one key of a mapping that is written in another language, such as an argument of config().
// All that is wrong is reported at the entry. name is the key's own place, or is empty if it can't be mended there.
func (s *Schema) ValidateEntry(entry data.Entry, at text.Location, name text.Span) []diag.Diagnostic {
	file := &source{path: at.File}
	key := &Node{Kind: String, Text: entry.Key, Span: at.Span, source: file}
	v := validator{unfamiliar: map[string][]diag.Diagnostic{}}
	v.checkMapping(s, &Node{Kind: Mapping, children: []*Node{key, nodeOf(entry.Value, key)}, source: file})
	for i := range v.problems {
		problem := &v.problems[i]
		isOfKey := problem.Code == diag.UnknownKey && s.Field(entry.Key) == nil
		if problem.Location = at; isOfKey && name.Len() > 0 && len(problem.Fixes) > 0 {
			problem.Span, problem.Fixes[0].Span = name, name
		} else {
			problem.Fixes = nil
		}
	}
	return v.problems
}

// nodeOf makes a node of a value, at the place of another. What is unknown becomes null, which every schema allows.
func nodeOf(value any, at *Node) *Node {
	n := &Node{Kind: Null, Text: data.String(value), Span: at.Span, source: at.source}
	switch value := value.(type) {
	case bool:
		n.Kind = Bool
	case int64:
		n.Kind = Int
	case float64:
		n.Kind = Float
	case string:
		n.Kind = String
	case []any:
		n.Kind = List
		for _, item := range value {
			n.children = append(n.children, nodeOf(item, at))
		}
	case data.Map:
		n.Kind = Mapping
		for _, entry := range value {
			n.children = append(n.children, nodeOf(entry.Key, at), nodeOf(entry.Value, at))
		}
	}
	return n
}
