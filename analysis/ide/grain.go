package ide

import (
	"strings"

	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain"
	"runnel/analysis/sql/grain/facts"
)

// rows is nil for a query that did not parse.
func (q *query) rows() *grain.Result {
	if q.Result.Info == nil || len(q.Tree.Errors) > 0 {
		return nil
	}
	return grain.Of(q.Result.Info)
}

func (q *query) joins() []grain.Join {
	if rows := q.rows(); rows != nil {
		return rows.Joins
	}
	return nil
}

// factsOf is what is known of the rows of a CTE, or of a table that has an alias.
func (q *query) factsOf(symbol *bind.Symbol) *facts.Facts {
	rows := q.rows()
	if rows == nil {
		return facts.None
	}
	for _, cte := range rows.CTEs {
		if cte.Node.Name.Span == symbol.Span {
			return rows.OfCTE(cte.Node)
		}
	}
	for i, source := range rows.Sources {
		if grain.Qualifier(source.Node).Span == symbol.Span {
			return rows.OfSource(&rows.Sources[i])
		}
	}
	return facts.None
}

// describeGrain adds a line for each key, with what makes it one.
func describeGrain(p *page, known *facts.Facts) {
	var lines []string
	for _, key := range known.Smallest() {
		line := plain(key.Sentence()) + ", by " + plain(key.Because.String())
		if key.NullsRepeat && !key.Columns.Within(known.NotNull) {
			line += " (rows with a null there may repeat)"
		}
		lines = append(lines, line+".")
	}
	p.add(strings.Join(lines, "  \n"))
}

// GrainLabel says in a few words what a row of a node is, or is "" if that is not known.
func GrainLabel(node *snapshot.Node) string {
	keys := node.Signature.Facts().Smallest()
	if len(keys) == 0 {
		return ""
	}
	key := keys[0]
	if key.Because.In == node.DisplayName() {
		key.Because.In = ""
	}
	return shorten(key.Sentence(), maxGrainLabel) + " (" + key.Because.String() + ")"
}

const maxGrainLabel = 80
