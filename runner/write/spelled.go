package write

import (
	"cmp"
	"fmt"

	"runnel/analysis/data"
	"runnel/analysis/settings"
)

// spelledClauses finds the columns of a merge whose clauses the model's config spells out.
func (m *merger) spelledClauses(s shape) (clauses []Clause, err error) {
	for _, spelled := range m.Clauses {
		clause := Clause{Action: Action(spelled.Action), Rows: spelled.Rows}
		if spelled.Condition != "" {
			clause.Condition = "(" + spelled.Condition + ")"
		}
		if spelled.Message != "" {
			clause.Message = m.Dialect.QuoteString(spelled.Message)
		}
		if clause.Values, err = m.spelledValues(spelled, s); err != nil {
			return nil, err
		}
		if clause.Action == Update && len(clause.Values) == 0 {
			clause.Action = Skip
		}
		clauses = append(clauses, clause)
	}
	return clauses, nil
}

func (m *merger) spelledValues(spelled settings.MergeClause, s shape) (map[string]string, error) {
	columns, quote := s.Applied(s.had), m.Dialect.QuoteIdent
	// The values go by the table's spelling of each column, so that none is set twice.
	values := map[string]string{}
	set := func(name, value string) bool {
		column, found := Find(columns, name)
		values[quote(column.Name)] = value
		return found
	}
	switch spelled.Takes {
	case settings.NoValues:
	case settings.ByName:
		for _, name := range m.namesAmong(spelled.Update, spelled.Keep) {
			set(name, New+"."+name)
		}
	case settings.ByPosition:
		if len(columns) != len(s.incoming) {
			return nil, refuse("the merge pairs columns by position, but the table has %d and the model %d", len(columns), len(s.incoming))
		}
		for i, column := range columns {
			values[quote(column.Name)] = New + "." + quote(s.incoming[i].Name)
		}
	}
	for _, entry := range spelled.Set {
		if !set(entry.Key, cmp.Or(data.String(entry.Value), "null")) {
			return nil, refuse("the merge is to set %s, which is not a column of the table", entry.Key)
		}
	}
	return values, checkListed(columns, spelled.Update)
}

// updatesRow is the condition that a new row updates the old one that it matches.
func (m *merger) updatesRow() string {
	cases := ""
	for _, clause := range m.clauses {
		if clause.Rows == settings.Matched {
			cases += fmt.Sprintf(" when %s then %t", clause.applies(), clause.Action == Update)
		}
	}
	if cases == "" {
		return "1 = 1"
	}
	return "case" + cases + " else false end"
}
