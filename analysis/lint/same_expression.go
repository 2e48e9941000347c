package lint

import (
	"hash/maphash"
	"strings"

	"runnel/analysis/sql/syntax"
)

// matcher finds the parts of expressions that are the same as one of some keys. It errs towards a match: it ignores
// letter case, tables' names, the types of casts and the order of operands.
type matcher struct {
	keys map[uint64]bool
	// outside are the names so far that are in no match.
	outside []*syntax.Name
}

var seed = maphash.MakeSeed()

func newMatcher(keys []syntax.Expr) *matcher {
	m, hashes := &matcher{}, make(map[uint64]bool, len(keys))
	for _, key := range keys {
		hashes[m.hash(key)] = true
	}
	m.keys = hashes
	return m
}

// namesOutside lists the names that are neither a key nor inside one. It leaves out those in subqueries.
func (m *matcher) namesOutside(exprs ...syntax.Expr) []*syntax.Name {
	m.outside = nil
	for _, e := range exprs {
		if e != nil {
			m.hash(e)
		}
	}
	return m.outside
}

// matches reports whether a whole expression is one of the keys.
func (m *matcher) matches(e syntax.Expr) bool { return m.keys[m.hash(e)] }

func (m *matcher) hash(node syntax.Node) uint64 {
	before := len(m.outside)
	own, isChain := "", false
	switch node := node.(type) {
	case *syntax.Name:
		own, m.outside = node.Parts[len(node.Parts)-1].Name, append(m.outside, node)
	case *syntax.Literal:
		own = node.Text
	case *syntax.Op:
		own, isChain = node.Op, true
	case *syntax.Call:
		own = node.Func.Name
	case *syntax.Field:
		own = node.Name.Name
	case *syntax.Query:
		return 0
	}
	sum := maphash.String(seed, strings.ToLower(own))
	whole := maphash.Comparable(seed, sum)
	syntax.Walk(node, func(child syntax.Node) bool {
		if child == node {
			return true
		}
		sum += m.hash(child)
		whole = maphash.Comparable(seed, sum)
		// a + b + c is one node, in which a + b may be a key.
		if isChain && m.keys[whole] {
			m.outside = m.outside[:before]
		}
		return false
	})
	if m.keys[whole] {
		m.outside = m.outside[:before]
	}
	return whole
}
