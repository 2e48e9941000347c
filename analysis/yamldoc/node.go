// Package yamldoc reads YAML as dbt does into values that know their place in the file,
// and checks them against small declarative schemas.
package yamldoc

import (
	"runnel/analysis/data"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// Kind is the type of a value. Kinds are bits, so that a schema can allow several.
type Kind uint8

// The kinds of value. Dates are strings.
const (
	Null Kind = 1 << iota
	Bool
	Int
	Float
	String
	List
	Mapping
	// Templated is no node's kind. In a schema it allows Jinja that gives a list or a mapping.
	Templated

	// Scalar is any single value.
	Scalar = Bool | Int | Float | String
)

// Node is one value. Aliases share their anchor's node, and merge keys are already applied.
// Every method accepts a nil node as an absent value, so that look-ups can be chained.
type Node struct {
	Kind  Kind
	style style
	// Span leaves out a string's quotes and a block's header.
	Span text.Span
	// Text is a scalar as written, with escapes and folding undone.
	Text string
	// children are a list's items, or a mapping's keys and values in turn.
	children []*Node
	source   *source
}

type source struct {
	path, content string
	aliases       []Alias
	*memory
}

// Is reports whether the node has one of the kinds. An absent node is Null.
func (n *Node) Is(kinds Kind) bool {
	if n == nil {
		return kinds&Null != 0
	}
	return n.Kind&kinds != 0
}

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node {
	if at := n.find(key); at >= 0 {
		return n.children[at+1]
	}
	return nil
}

// Key returns the node of the key itself, or nil.
func (n *Node) Key(key string) *Node {
	if at := n.find(key); at >= 0 {
		return n.children[at]
	}
	return nil
}

func (n *Node) find(key string) int {
	if n.Is(Mapping) {
		for at := 0; at < len(n.children); at += 2 {
			if n.children[at].Text == key {
				return at
			}
		}
	}
	return -1
}

// Entries yields a mapping's keys and values in order: `for key, value := range node.Entries`.
func (n *Node) Entries(yield func(key, value *Node) bool) {
	if !n.Is(Mapping) {
		return
	}
	for at := 0; at < len(n.children) && yield(n.children[at], n.children[at+1]); {
		at += 2
	}
}

// Len is the number of a mapping's entries.
func (n *Node) Len() int {
	if !n.Is(Mapping) {
		return 0
	}
	return len(n.children) / 2
}

// Items returns a list's items, nothing for null, and any other value as a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n.Is(Null):
		return nil
	case n.Is(List):
		return n.children
	}
	return []*Node{n}
}

// String returns a scalar as written, and "" for anything else.
func (n *Node) String() string {
	if n.Is(Scalar) {
		return n.Text
	}
	return ""
}

// Bool returns a boolean's truth, or fallback for anything else.
func (n *Node) Bool(fallback bool) bool {
	if n.Is(Bool) {
		return booleans[n.Text]
	}
	return fallback
}

// IsTemplate reports whether the node is a string with Jinja in it.
func (n *Node) IsTemplate() bool { return n.Is(String) && jinja.HasTags(n.Text) }

// Location is the node's place, which is zero for an absent node.
func (n *Node) Location() text.Location {
	if n == nil {
		return text.Location{}
	}
	return text.Location{File: n.source.path, Span: n.Span}
}

// Head is a short place for a diagnostic about the node: a scalar itself, or the first scalar of a collection.
func (n *Node) Head() text.Location {
	for n != nil && len(n.children) > 0 {
		n = n.children[0]
	}
	return n.Location()
}

// Data converts the node to a data value.
func (n *Node) Data() any { return n.Convert(func(s *Node) any { return s.Text }) }

// Map is Data for a mapping, and nil for anything else.
func (n *Node) Map() data.Map {
	entries, _ := n.Data().(data.Map)
	return entries
}

// Convert is Data with each string given by convert.
func (n *Node) Convert(convert func(s *Node) any) any {
	switch {
	case n.Is(Null):
		return nil
	case n.Is(String):
		return convert(n)
	case n.Is(Bool):
		return n.Bool(false)
	case n.Is(List):
		items := make([]any, len(n.children))
		for i, item := range n.children {
			items[i] = item.Convert(convert)
		}
		return items
	case n.Is(Mapping):
		entries := make(data.Map, 0, len(n.children)/2)
		for key, value := range n.Entries {
			entries = append(entries, data.Entry{Key: key.Text, Value: value.Convert(convert)})
		}
		return entries
	}
	return number(n.Text)
}

// Step leads from a collection to one of its values.
type Step struct {
	// Key is nil for a list's item.
	Key, Value *Node
}

// PathTo lists the steps from n to the innermost key or value that an offset touches.
func (n *Node) PathTo(offset int) []Step {
	var path []Step
	for {
		step, found := n.stepTo(offset)
		if !found {
			return path
		}
		path, n = append(path, step), step.Value
	}
}

func (n *Node) stepTo(offset int) (Step, bool) {
	if n.Is(List) {
		for _, item := range n.children {
			if item.Span.Touches(offset) {
				return Step{Value: item}, true
			}
		}
	}
	for key, value := range n.Entries {
		if key.Span.Touches(offset) || value.Span.Touches(offset) {
			return Step{key, value}, true
		}
	}
	return Step{}, false
}
