package yamldoc

import (
	"sync"

	"runnel/analysis/slab"
	"runnel/analysis/text"
)

// Builder makes nodes for a file in another syntax, such as TOML, so that schemas and readers serve it too.
type Builder struct{ source *source }

// memory holds the nodes of one file.
type memory struct {
	nodes slab.Slab[Node]
	lists slab.Slab[*Node]
}

var memories = sync.Pool{New: func() any { return new(memory) }}

// NewBuilder starts on a file.
func NewBuilder(path, content string) *Builder {
	return &Builder{source: &source{path: path, content: content, memory: memories.Get().(*memory)}}
}

// Release lets another file use the memory of this node's. No node of the file may be read afterwards, but all that
// their methods gave stays valid. Calling it is optional.
func (n *Node) Release() {
	if n == nil {
		return
	}
	used := n.source.memory
	used.nodes.Reset()
	used.lists.Reset()
	memories.Put(used)
}

// Node makes a scalar, or an empty list or mapping. A number or a boolean must be spelled as in YAML.
func (b *Builder) Node(kind Kind, value string, span text.Span) *Node {
	return b.source.nodes.New(Node{Kind: kind, Text: value, Span: span, source: b.source})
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
