package yamldoc

import "runnel/analysis/text"

// Builder makes nodes for a file in another syntax, such as TOML, so that schemas and readers serve it too.
type Builder struct {
	source *source
	free   []Node
}

// NewBuilder starts on a file.
func NewBuilder(path, content string) *Builder {
	return &Builder{source: &source{path: path, content: content}}
}

// nodesPerBlock are allocated at once.
const nodesPerBlock = 64

// Node makes a scalar, or an empty list or mapping. A number or a boolean must be spelled as in YAML.
func (b *Builder) Node(kind Kind, value string, span text.Span) *Node {
	if len(b.free) == 0 {
		b.free = make([]Node, nodesPerBlock)
	}
	n := &b.free[0]
	b.free = b.free[1:]
	n.Kind, n.Text, n.Span, n.source = kind, value, span, b.source
	return n
}

// Append adds an item to a list, or a key and its value to a mapping that does not have the key.
func (*Builder) Append(to *Node, children ...*Node) { to.children = append(to.children, children...) }

// Set gives a mapping's key a value, in place of any that it has.
func (b *Builder) Set(mapping, key, value *Node) {
	if at := mapping.find(key.Text); at >= 0 {
		mapping.children[at], mapping.children[at+1] = key, value
	} else {
		b.Append(mapping, key, value)
	}
}
