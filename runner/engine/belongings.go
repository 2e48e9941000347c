package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
)

// Belongings are what a relation has besides its columns and rows.
type Belongings struct {
	Layout Layout
	// Columns are those that the relation had when the items were listed.
	Columns []Column
	Items   []Belonging
}

// Belonging is a grant, a policy, a comment, an index, a constraint or the like.
type Belonging struct {
	// Label names it to a user. One with no label goes with its column in silence, as a comment does.
	Label string
	// Restore gives it to the relation that then has the old one's name.
	Restore string
	// Uses is SQL in which the columns that it rests on appear.
	Uses string
	// GuardsAccess says that it decides who may see what.
	GuardsAccess bool
}

// Belongings lists what a table would lose if it were replaced.
func (s *Session) Belongings(ctx context.Context, table project.Relation) (Belongings, error) {
	had, err := s.driver.Belongings(ctx, s, s.Stored(table))
	if err == nil {
		had.Columns, err = s.Columns(ctx, table)
	}
	return had, err
}

// ListBelongings runs a query for the fields of each Belonging, in order. It is for the packages of engines.
func (s *Session) ListBelongings(ctx context.Context, query string) (items []Belonging, err error) {
	_, rows, err := s.Fetch(ctx, query, -1)
	for _, row := range rows {
		text := func(i int) string { value, _ := row[i].(string); return value }
		items = append(items, Belonging{Label: text(0), Restore: text(1), Uses: text(2), GuardsAccess: row[3] == true})
	}
	return items, err
}

// Restore gives a relation the belongings of the one that it replaced. It warns of those that rest on a column
// which is gone, but fails if one of them guards access.
func (s *Session) Restore(ctx context.Context, relation project.Relation, had Belongings) error {
	if len(had.Items) == 0 {
		return nil
	}
	columns, err := s.Columns(ctx, relation)
	if err != nil {
		return err
	}
	gone := slices.DeleteFunc(slices.Clone(had.Columns), func(old Column) bool {
		_, stays := s.FindColumn(columns, old.Name)
		return stays
	})
	for _, item := range had.Items {
		column, isLost := s.UsedBy(item, gone)
		switch {
		case !isLost:
			err = s.ExecAll(ctx, item.Restore)
		case item.Label == "":
		case item.GuardsAccess:
			err = Refusal(fmt.Sprintf("%s of %s rests on the column %s, which is gone; change it first, or use --full-refresh",
				item.Label, relation.Identifier, column.Name))
		default:
			s.WarnOfLoss(relation, item, column)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WarnOfLoss tells the user that something went with its column.
func (d *Database) WarnOfLoss(relation project.Relation, item Belonging, column Column) {
	d.Warnf("%s has lost %s, with the column %s", relation.Identifier, item.Label, column.Name)
}

// Warnf tells the user what they should know of a step that succeeded.
func (d *Database) Warnf(format string, args ...any) {
	if d.Options.Warn != nil {
		d.Options.Warn(fmt.Sprintf(format, args...))
	}
}

// UsedBy finds one of the columns on which a belonging rests.
func (t *Traits) UsedBy(item Belonging, columns []Column) (Column, bool) {
	for token := range syntax.Lex(item.Uses, t.Dialect.Grammar) {
		name, isName := NameOf(token, item.Uses)
		if column, found := t.FindColumn(columns, name); isName && found {
			return column, true
		}
	}
	return Column{}, false
}

// NameOf reads a token as a name, with its quotes taken off.
func NameOf(token syntax.Token, sql string) (name string, isName bool) {
	written := token.Span.In(sql)
	if token.Kind == syntax.TokenQuotedName && len(written) > 1 {
		mark := written[len(written)-1:]
		return strings.ReplaceAll(written[1:len(written)-1], mark+mark, mark), true
	}
	return written, token.Kind == syntax.TokenWord
}
