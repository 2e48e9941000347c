package fingerprint

import (
	"strings"
	"sync"

	"runnel/analysis/template/render"
)

// method numbers the way of summing. Raise it when the same project gets other sums, as after a change to the lexer.
const method = "2"

// Sum is the fingerprint of one node.
//
// Query and All have two parts, with a dot between them. The first is what a render with no warehouse shows, and is all
// that a record in the first format has. The second is what such a render hides.
type Sum struct {
	// Query covers the node's own SQL without comments, spacing and the case of bare words, and its declared types.
	Query string
	// All also covers its build config, its hooks, its file of rows, the names of what it reads and the ephemeral
	// models among those.
	All string
	// Source covers the same as Query, as it is written, so that it does not change with the Renderer.
	Source string
}

func inTwoParts(shown, hidden []string) string { return Text(shown...) + "." + Text(hidden...) }

func matches(sum, recorded string) bool {
	return sum == recorded || strings.HasPrefix(sum, recorded+".")
}

// Matches reports whether a recorded All is this node's.
func (s Sum) Matches(recorded string) bool { return matches(s.All, recorded) }

// HasQuery reports whether a recorded Query is this node's.
func (s Sum) HasQuery(recorded string) bool { return matches(s.Query, recorded) }

// SourceDiffers compares a recorded Source, if it was summed in the same way.
func (s Sum) SourceDiffers(recorded string) (differs, known bool) {
	known = strings.HasPrefix(recorded, method+":")
	return known && recorded != s.Source, known
}

// including adds an ephemeral model that the node reads.
func (s Sum) including(other Sum) Sum {
	shown, hidden, _ := strings.Cut(s.All, ".")
	otherShown, otherHidden, _ := strings.Cut(other.All, ".")
	s.All = inTwoParts([]string{shown, otherShown}, []string{hidden, otherHidden})
	return s
}

// Renderer sums up this program's part in a Query. Two that were made by different renderers can't be compared.
var Renderer = sync.OnceValue(func() string { return method + ":" + Text(render.BuiltinSources()...) })
