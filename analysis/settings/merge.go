package settings

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/data"
)

// MergeClause is one WHEN of a merge that dbt-duckdb's options spell out. The first that applies to a row is used.
type MergeClause struct {
	Rows MergeRows
	// Condition is SQL, or "" for every row.
	Condition string
	// Action is update, insert, delete, do_nothing or error.
	Action string
	// Takes says which of the new row's values an update or an insert takes. Update and Keep narrow those by name.
	Takes        MergeValues
	Update, Keep []string
	// Set gives columns the values of SQL, whatever Takes says.
	Set data.Map
	// Message is that of an error.
	Message string
}

// MergeRows are the rows that a clause is for, in the words of MERGE.
type MergeRows string

// The kinds of row in a merge.
const (
	Matched MergeRows = "matched"
	OnlyNew MergeRows = "not matched"
	OnlyOld MergeRows = "not matched by source"
)

// MergeValues is how the columns of a new row are paired with the table's.
type MergeValues uint8

// The ways to pair them.
const (
	NoValues MergeValues = iota
	ByName
	ByPosition
)

const clausesKey = "merge_clauses"

var (
	mergeActions = map[MergeRows][]string{
		Matched: {"update", "delete", "do_nothing", "error"},
		OnlyNew: {"insert", "do_nothing", "error"},
		OnlyOld: {"update", "delete", "do_nothing", "error"},
	}
	// plainMergeKeys say in short what merge_clauses says in full.
	plainMergeKeys = []string{"merge_update_condition", "merge_insert_condition", "merge_update_set_expressions", "merge_update_columns", "merge_exclude_columns"}
)

// readMergeClauses leaves the clauses nil for a plain merge.
func (r *reader) readMergeClauses() {
	in, config := r.Incremental, r.honoured()
	if using := config.Strings("merge_on_using_columns"); len(using) > 0 {
		in.Keys = using
	}
	isSet := func(key string) bool { return isOn(config.Get(key)) }
	update := MergeClause{
		Rows: Matched, Condition: config.String("merge_update_condition"), Action: "update",
		Takes: ByName, Update: in.Update, Keep: in.Keep, Set: config.Map("merge_update_set_expressions"),
	}
	insert := MergeClause{Rows: OnlyNew, Condition: config.String("merge_insert_condition"), Action: "insert", Takes: ByName}
	if isSet("merge_update_set_expressions") && update.Set == nil {
		r.wrong(Doubtful, "merge_update_set_expressions", "it must map columns to SQL")
	}
	if !isSet(clausesKey) {
		if update.Condition+insert.Condition != "" || len(update.Set) > 0 {
			in.Clauses = []MergeClause{update, insert}
		}
		return
	}
	if at := slices.IndexFunc(plainMergeKeys, isSet); at >= 0 {
		r.wrong(Doubtful, plainMergeKeys[at], "it can't stand beside merge_clauses")
	}
	written := config.Map(clausesKey)
	if written == nil || slices.ContainsFunc(written, func(e data.Entry) bool { return e.Key != "when_matched" && e.Key != "when_not_matched" }) {
		r.wrong(Doubtful, clausesKey, "it takes the lists when_matched and when_not_matched")
	}
	in.Clauses = slices.Concat(r.clausesUnder(written, "when_matched", update), r.clausesUnder(written, "when_not_matched", insert))
}

func (r *reader) clausesUnder(written data.Map, key string, usual MergeClause) (clauses []MergeClause) {
	for _, item := range data.List(written.Get(key)) {
		fields, _ := item.(data.Map)
		clause := MergeClause{Rows: usual.Rows, Action: fields.String("action"), Message: fields.String("error_message")}
		if conditions := fields.Strings("condition"); len(conditions) > 0 {
			clause.Condition = "(" + strings.Join(conditions, ") and (") + ")"
		}
		if clause.Rows == OnlyNew && strings.EqualFold(fields.String("by"), "source") {
			clause.Rows = OnlyOld
		}
		switch {
		case !slices.Contains(mergeActions[clause.Rows], clause.Action):
			r.wrong(Doubtful, clausesKey, "the action for rows that are "+string(clause.Rows)+" must be one of "+strings.Join(mergeActions[clause.Rows], ", "))
		case clause.Rows == OnlyOld && r.Incremental.Cursor != nil:
			r.wrong(Doubtful, clausesKey, "with a cursor, every row outside the window would count as not matched by source")
		case clause.Action == "update" || clause.Action == "insert":
			r.readMergeValues(&clause, fields)
		}
		clauses = append(clauses, clause)
	}
	if clauses == nil {
		return []MergeClause{usual}
	}
	return clauses
}

func (r *reader) readMergeValues(clause *MergeClause, fields data.Map) {
	details := fields.Map(clause.Action)
	switch mode := cmp.Or(fields.String("mode"), "by_name"); {
	case clause.Rows == OnlyOld:
		clause.Set = fields.Map("set_expressions")
	case mode == "by_name":
		clause.Takes = ByName
	case mode == "by_position" || mode == "star":
		clause.Takes = ByPosition
	case mode != "explicit":
		r.wrong(Doubtful, clausesKey, "a mode is by_name, by_position, star or explicit")
	case clause.Action == "update":
		clause.Takes, clause.Update, clause.Keep, clause.Set = ByName, details.Strings("include"), details.Strings("exclude"), details.Map("set_expressions")
	case len(details.Strings("columns")) == len(details.Strings("values")):
		for i, column := range details.Strings("columns") {
			clause.Set = append(clause.Set, data.Entry{Key: column, Value: details.Strings("values")[i]})
		}
	}
	if clause.Takes == NoValues && len(clause.Set) == 0 && !r.has(Doubtful) {
		r.wrong(Doubtful, clausesKey, "an "+clause.Action+" needs a value for each column that it names")
	}
}
