package site

// searchPartName is numbered as the other parts are, though there is only one.
const searchPartName = "search-0"

// searchPart is what a search reads of every node. It is a quarter of the columns' parts, which have the edges too.
type searchPart struct {
	// Names are each node's columns. Described has, for the node and then for each of those, a place in Texts.
	Names     [][]string `json:"names"`
	Described [][]int    `json:"described"`
	// Texts has each description once, and the empty one first.
	Texts []string `json:"texts"`

	textNumbers map[string]int
}

func newSearchPart() *searchPart {
	return &searchPart{Names: [][]string{}, Described: [][]int{}, Texts: []string{""}, textNumbers: map[string]int{"": 0}}
}

// add leaves out inherited descriptions, so that a word finds the column that it was written for.
func (p *searchPart) add(part *columnsPart) {
	numbers := make([]int, len(part.Texts))
	for i, prose := range part.Texts {
		number, known := p.textNumbers[prose.Text]
		if !known {
			number = len(p.Texts)
			p.textNumbers[prose.Text], p.Texts = number, append(p.Texts, prose.Text)
		}
		numbers[i] = number
	}
	for _, node := range part.Nodes {
		names, described := make([]string, len(node.Columns)), make([]int, 1+len(node.Columns))
		described[0] = numbers[node.Description]
		for i, column := range node.Columns {
			if names[i] = column.Name; column.InheritedFrom == "" {
				described[1+i] = numbers[column.Description]
			}
		}
		p.Names, p.Described = append(p.Names, names), append(p.Described, described)
	}
}
