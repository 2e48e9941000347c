package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// birth is a place where a column may take a new name, which then spreads downstream.
type birth struct {
	// Location is zero for a seed, whose header gives the name.
	text.Location
	node *snapshot.Node
	name string
	// needsAlias says that the place selects a column which keeps its name.
	needsAlias bool
	// star is set when the place is a `*`.
	star starBirth
}

// findBirths lists the places on the way from which the column under a cursor has its name, the furthest upstream
// first: the alias that gives the name, then each select item that passes it on. The way starts below a source, a
// package or a table that holds history. A seed's header is the place only when no model selects the column by name.
func (v *View) findBirths(o Occurrence) ([]*birth, error) {
	node := v.Node(o.Symbol.Node)
	if model, member := v.semanticMemberAt(o); member != nil {
		return v.birthOfMember(model, member)
	}
	var found []*birth
	if o.query != nil {
		found = o.query.birthsOf(o.inSQL.Symbol, map[*bind.Symbol]bool{})
		if len(found) == 0 {
			found = o.query.birthsOf(o.query.aliasOfSameName(o.inSQL), map[*bind.Symbol]bool{})
		}
	} else {
		found = v.birthsIn(node, o.Symbol.Name, map[*bind.Symbol]bool{})
	}
	if len(found) == 0 && node != nil && node.Kind == project.Seed {
		return []*birth{{node: node, name: o.Symbol.Name}}, nil
	}
	if len(found) == 0 && o.query != nil {
		found = o.query.birthAtStar(o.inSQL)
	}
	switch {
	case len(found) > 0:
		return found, nil
	case node != nil && holdsHistory(node):
		return nil, v.storedObstacle(node, o.Symbol.Name)
	case node != nil && node.Kind == project.Source:
		return nil, fmt.Errorf("no model of this project gives the column '%s' its name: it is the warehouse's, in the source %s", o.Symbol.Name, node.DisplayName())
	case node != nil && !hasMention(node.Template.Text, o.Symbol.Name) && node.Signature.Closed:
		return nil, v.obstacle(v.ColumnPlace(node, o.Symbol.Name), "a macro or a `*` gives the column '%s' its name: select it by name in a model, and rename it there", o.Symbol.Name)
	}
	return nil, fmt.Errorf("no model of this project gives the column '%s' its name: select it by name in a model, and rename it there", o.Symbol.Name)
}

func (v *View) birthsIn(node *snapshot.Node, name string, seen map[*bind.Symbol]bool) []*birth {
	if node == nil || node.Package.Downloaded || node.Kind == project.Source || holdsHistory(node) {
		return nil
	}
	for _, q := range v.queries(node) {
		if index := slices.IndexFunc(q.Outputs, func(s *bind.Symbol) bool { return strings.EqualFold(s.Name, name) }); index >= 0 {
			return q.birthsOf(q.Outputs[index], seen)
		}
	}
	return nil
}

func (q *query) birthsOf(column *bind.Symbol, seen map[*bind.Symbol]bool) []*birth {
	if column == nil || seen[column] {
		return nil
	}
	seen[column] = true
	var earlier []*birth
	switch {
	case column.Own:
		return q.view.birthsIn(q.node, column.Name, seen)
	case column.Node != "":
		return q.view.birthsIn(q.view.Node(column.Node), column.Name, seen)
	case len(q.namedAfter(column)) > 0 && !column.Guessed:
		earlier = q.birthsOf(q.namedAfter(column)[0], seen)
	}
	here, written := q.At(int(column.Span.Start))
	if !written || here.Symbol != column {
		return earlier
	}
	born := &birth{Location: q.occurrence(here).Location, node: q.node, name: column.Name, needsAlias: here.Role == bind.Passes}
	if here.Role == bind.Defines && len(q.namedAfter(column)) == 0 || q.takesAlias(here) || q.isListedByMacro(here) && len(earlier) == 0 {
		return append(earlier, born)
	}
	return earlier
}

// takesAlias reports whether an occurrence is a select item with no alias, in the template's own SQL.
func (q *query) takesAlias(item bind.Occurrence) bool {
	at, exact := q.Output.Locate(item.Span)
	return item.Role == bind.Passes && exact && !setup.IsYAML(at.File) && !q.view.inString(q.node, at)
}

// isListedByMacro reports whether an occurrence is a select item with no alias, in quotes, in what a call writes.
// A filter on the call can then give it an alias, and the columns stay in their order.
func (q *query) isListedByMacro(item bind.Occurrence) bool {
	o := q.occurrence(item)
	return item.Role == bind.Passes && o.Computed && o.quoted && endOfCall(q.node.Template, o.Location) > 0 && !hasMention(q.view.written(o.Location), item.Symbol.Name)
}

// endOfCall is the offset in the file at which the call ends that a `{{ }}` at a place prints, or else 0.
func endOfCall(template text.Excerpt, at text.Location) (end int) {
	jinja.Walk(jinja.Parse(template.File, template.Text).Body, func(n jinja.Node) bool {
		if printed, isPrint := n.(*jinja.Print); isPrint && template.Locate(printed.Span()).Span.Contains(at.Span) && at.File == template.File {
			switch printed.Value.(type) {
			case *jinja.CallExpr, *jinja.Filter:
				end = int(template.Locate(printed.Value.Span()).Span.End)
			}
		}
		return true
	})
	return end
}

// aliasOfSameName is the column that a select item such as `cast(x as date) as x` makes of the name at a place, or nil.
func (q *query) aliasOfSameName(read bind.Occurrence) (alias *bind.Symbol) {
	syntax.Walk(q.Tree.Query, func(n syntax.Node) bool {
		if selected, isSelect := n.(*syntax.Select); isSelect {
			for _, item := range selected.Items {
				named, found := q.At(int(item.Alias.Span.Start))
				if found && item.Span.Contains(read.Span) && strings.EqualFold(item.Alias.Name, read.Symbol.Name) {
					alias = named.Symbol
				}
			}
		}
		return true
	})
	return alias
}

// unitedBirths finds where the other columns get their name which a union matches with this one by name.
// They are one column from there on, so they are renamed together.
func (s *spread) unitedBirths() []*birth {
	var more []*birth
	for _, reader := range s.readers {
		for _, q := range s.queriesOf(reader) {
			for _, column := range q.columns() {
				if some, all := s.follows(q, column); some && !all {
					more = append(more, s.otherArms(q, column, map[*bind.Symbol]bool{})...)
				}
			}
		}
	}
	return slices.DeleteFunc(more, func(found *birth) bool {
		return slices.ContainsFunc(s.births, func(known *birth) bool { return *known == *found })
	})
}

func (s *spread) otherArms(q *query, column *bind.Symbol, seen map[*bind.Symbol]bool) (found []*birth) {
	if seen[column] {
		return nil
	}
	seen[column] = true
	// A macro that is not told the name has it from its tables' columns, as one that unites them does.
	byMacro := len(column.NamedAfter) == 0 && len(mentions(q.view.written(q.placeOf(column)), s.name)) == 0
	for _, arm := range q.namedAfter(column) {
		if some, _ := s.follows(q, arm); some {
			found = append(found, s.otherArms(q, arm, seen)...)
		} else if births := q.birthsOf(arm, map[*bind.Symbol]bool{}); len(births) > 0 && (byMacro || len(column.Parts) > 1) {
			found = append(found, births[0])
		}
	}
	return found
}

// columns lists each column that the query names, hands on by a `*`, or gives out. Some come more than once.
func (q *query) columns() []*bind.Symbol {
	all := slices.Clone(q.Outputs)
	for _, star := range q.Stars {
		all = append(all, star.Columns...)
	}
	for _, o := range q.Occurrences {
		all = append(all, o.Symbol)
	}
	return all
}
