package lineage

import (
	"cmp"
	"slices"
	"sort"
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
func Search(s *snapshot.Snapshot, query string) Matches { return NewSearcher(s).Search(query) }

// Searcher answers many queries about one snapshot.
type Searcher struct{ nodes []searched }

// searched is a node and its columns.
type searched struct {
	matches []Match
	// text has all their names and descriptions in lower case, so that most nodes are passed over at a glance.
	name, text string
}

// NewSearcher reads the whole project.
func NewSearcher(s *snapshot.Snapshot) *Searcher {
	t, searcher := New(s), &Searcher{}
	for _, node := range t.Index().Nodes {
		name, matches := node.DisplayName(), make([]Match, 0, 1+len(node.Columns))
		var text strings.Builder
		add := func(column, description string) {
			matches = append(matches, Match{Node: node.PublicID, Name: name, Kind: string(node.Kind), Column: column, Description: description})
			text.WriteString(column + " " + description + " ")
		}
		add("", NodeDescription(s, node.Node))
		own := t.descriptionsOf(node.Node)
		for i, column := range node.Columns {
			key := column.Name
			if i >= len(node.Signature.Columns) {
				key = strings.ToLower(key)
			}
			add(column.Name, own[key].Text)
		}
		searcher.nodes = append(searcher.nodes, searched{matches, strings.ToLower(name), strings.ToLower(name + " " + text.String())})
	}
	return searcher
}

// Search is the function of that name.
func (s *Searcher) Search(query string) Matches {
	q, found := searchQuery(strings.Fields(strings.ToLower(query))), Matches{Best: []Match{}}
	pieces := searchQuery(strings.Fields(strings.ToLower(strings.ReplaceAll(query, ".", " "))))
	for _, node := range s.nodes {
		if len(q) == 0 || !pieces.all(func(piece string) bool { return strings.Contains(node.text, piece) }) {
			continue
		}
		for _, match := range node.matches {
			if match.rank = q.rank(node.name, strings.ToLower(match.Column), match.Description); match.rank != noMatch {
				found.add(match)
			}
		}
	}
	return found
}

// add counts a match, and keeps it if it is among the best. Of two that are as good, the earlier stays first.
func (m *Matches) add(match Match) {
	m.Total++
	at := sort.Search(len(m.Best), func(i int) bool {
		other := &m.Best[i]
		return cmp.Or(cmp.Compare(match.rank, other.rank), cmp.Compare(len(match.Column), len(other.Column)), cmp.Compare(len(match.Name), len(other.Name))) < 0
	})
	if at < MaxMatches {
		m.Best = slices.Insert(m.Best[:min(len(m.Best), MaxMatches-1)], at, match)
	}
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
