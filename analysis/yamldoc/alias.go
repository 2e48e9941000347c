package yamldoc

import "runnel/analysis/text"

// Alias is one `*name` in a file.
type Alias struct {
	Span  text.Span
	Value *Node
}

// Aliases lists those that are written inside a list or a mapping, at any depth.
func (n *Node) Aliases() []Alias {
	var inside []Alias
	if n.Is(List | Mapping) {
		for _, alias := range n.source.aliases {
			if n.Span.Touches(int(alias.Span.Start)) {
				inside = append(inside, alias)
			}
		}
	}
	return inside
}

// IsFlow reports whether a list or a mapping is written in brackets.
func (n *Node) IsFlow() bool {
	content, at := n.source.content, n.Opening()
	return at < len(content) && (content[at] == '[' || content[at] == '{')
}

// Opening is the offset of a collection's bracket, or of its first dash or key, past its anchor and its tag.
func (n *Node) Opening() int { return skipProperties(n.source.content, int(n.Span.Start)) }
