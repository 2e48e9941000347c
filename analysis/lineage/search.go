package lineage

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/snapshot"
)

// MaxMatches is how many matches Search gives.
const MaxMatches = 50

// Matches are the best results of a search, and how many there are in all.
type Matches struct {
	Best  []Match `json:"best"`
	Total int     `json:"total"`
}

// Match is a node, or one of its columns.
type Match struct {
	// Node is an id, and Name is what users call that node.
	Node        string `json:"node"`
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	Column      string `json:"column,omitzero"`
	Description string `json:"description,omitzero"`

	rank rank
}

// rank is how well something matches. The site's search.ts ranks in the same way, with no server.
type rank int

const (
	sameName rank = iota
	nameStarts
	inName
	inDescription
	noMatch
)

// Search finds the nodes and columns that have every word of a query in their name or their own description.
// A column's name includes its node's, so "orders.id" and "orders id" both find one column.
func Search(s *snapshot.Snapshot, query string) Matches {
	q := searchQuery(strings.Fields(strings.ToLower(query)))
	matches := []Match{}
	if len(q) == 0 {
		return Matches{Best: matches}
	}
	t := New(s)
	for _, node := range t.Index().Nodes {
		name := node.DisplayName()
		owner := strings.ToLower(name)
		consider := func(column, description string) {
			if rank := q.rank(owner, strings.ToLower(column), description); rank != noMatch {
				matches = append(matches, Match{node.PublicID, name, string(node.Kind), column, description, rank})
			}
		}
		consider("", strings.TrimSpace(s.Describe(node.Package, node.Properties.Description)))
		own := t.descriptionsOf(node.Node)
		for i, column := range node.Columns {
			key := column.Name
			if i >= len(node.Signature.Columns) {
				key = strings.ToLower(key)
			}
			consider(column.Name, own[key].Text)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(len(a.Column), len(b.Column)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	return Matches{Best: matches[:min(len(matches), MaxMatches)], Total: len(matches)}
}

// searchQuery is the words of a query, in lower case.
type searchQuery []string

// rank takes the names in lower case. The column is "" for a node itself.
func (q searchQuery) rank(node, column, description string) rank {
	whole, own, last := node, node, q[len(q)-1]
	if column != "" {
		// The query must end in the column's name, or a node's name would find all its columns.
		whole, own, last = node+"."+column, column, last[strings.LastIndexByte(last, '.')+1:]
	}
	inWhole := func(word string) bool { return strings.Contains(whole, word) }
	if q.all(inWhole) && strings.Contains(own, last) {
		switch {
		case own == last:
			return sameName
		case strings.HasPrefix(own, last):
			return nameStarts
		}
		return inName
	}
	description = strings.ToLower(description)
	described := func(word string) bool { return strings.Contains(description, word) }
	if slices.ContainsFunc(q, described) && q.all(func(word string) bool { return described(word) || inWhole(word) }) {
		return inDescription
	}
	return noMatch
}

func (q searchQuery) all(holds func(string) bool) bool {
	return !slices.ContainsFunc(q, func(word string) bool { return !holds(word) })
}
