package grain

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/sql/grain/facts"
	"runnel/analysis/sql/syntax"
)

func (r *Result) ofSetOperation(op *syntax.SetOp) *facts.Facts {
	row, found := r.RowOf(op)
	isOdd := func(arm syntax.Arm) bool { return arm.Mode != "" || len(arm.On) > 0 || arm.ByName != op.Arms[1].ByName }
	if !found || row.Len() > maxWidth || slices.ContainsFunc(op.Arms[1:], isOdd) {
		return facts.None
	}
	names := namesOf(row)
	for range r.Repeats(row) {
		return facts.None // Facts go by name, and two columns share one.
	}
	var known facts.Facts
	if slices.ContainsFunc(op.Arms, func(arm syntax.Arm) bool { return arm.Op == "union" }) {
		known = r.ofUnion(op, names)
	} else {
		known = *r.ofBody(op.Arms[0].Body) // The others only take rows away.
		known.Parts = nil
		if !r.typesAgree(op) {
			known.Keys = nil
		}
	}
	// Engines differ over whether INTERSECT comes first, so it is last only if it is alone.
	last := op.Arms[len(op.Arms)-1]
	isLast := last.Op != "intersect" || !slices.ContainsFunc(op.Arms[1:], func(arm syntax.Arm) bool { return arm.Op != last.Op })
	if !last.All && isLast && row.Closed() && !row.Advisory() {
		return known.With(&facts.Facts{Keys: []facts.Key{{Columns: names, Because: facts.Reason{What: strings.ToUpper(last.Op), Loose: true}}}})
	}
	return &known
}

// typesAgree is false where an arm's column is converted to another family of type, which may make two values one.
func (r *Result) typesAgree(op *syntax.SetOp) bool {
	whole, _ := r.RowOf(op)
	for _, arm := range op.Arms {
		row, found := r.RowOf(arm.Body)
		for i := 0; found && !op.Arms[1].ByName && i < min(row.Len(), whole.Len()); i++ {
			from, to := row.Column(i).Type(), whole.Column(i).Type()
			if from.Known() && to.Known() && from.Family() != to.Family() && !row.Column(i).Constant() {
				return false
			}
		}
	}
	return true
}

// ofUnion keeps what holds in every arm. A key of each is one of the whole together with a column that names the arm.
func (r *Result) ofUnion(op *syntax.SetOp, names facts.Names) (known facts.Facts) {
	var arms []*facts.Facts
	for _, arm := range op.Arms {
		own := r.ofBody(arm.Body)
		if row, found := r.RowOf(arm.Body); !op.Arms[1].ByName && found && row.Len() == len(names) {
			own = byPosition(own, row, len(names), func(position int) string { return names[position] })
		} else if !op.Arms[1].ByName {
			return known
		}
		arms, known.MayBeCoarser = append(arms, own), known.MayBeCoarser || own.MayBeCoarser
	}
	for _, column := range arms[0].NotNull {
		if !slices.ContainsFunc(arms, func(arm *facts.Facts) bool { return !arm.NotNull.Has(column) }) {
			known.NotNull = append(known.NotNull, column)
		}
	}
	at := slices.IndexFunc(arms[0].Constants, func(c facts.Constant) bool { return namesEachArm(arms, c.Column) })
	if at < 0 || !r.typesAgree(op) {
		return known
	}
	key := facts.Key{Columns: facts.Names{arms[0].Constants[at].Column}, Because: facts.Reason{What: "a union of keyed queries that a constant tells apart"}}
	for _, arm := range arms {
		if len(arm.Keys) == 0 {
			return known
		}
		own := arm.Keys[max(0, slices.IndexFunc(arm.Keys, func(k facts.Key) bool { return k.Columns.Within(key.Columns) }))]
		key.NullsRepeat, key.Because.Loose = key.NullsRepeat || own.NullsRepeat, key.Because.Loose || own.Because.Loose
		for _, column := range own.Columns {
			if !key.Columns.Has(column) {
				key.Columns = append(key.Columns, column)
			}
		}
	}
	known.Keys = []facts.Key{key}
	return known
}

// namesEachArm reports whether a column holds another constant in each arm.
func namesEachArm(arms []*facts.Facts, column string) bool {
	seen := map[string]bool{}
	for _, arm := range arms {
		at := slices.IndexFunc(arm.Constants, func(c facts.Constant) bool { return facts.Same(c.Column, column) })
		if at < 0 {
			return false
		}
		// An engine may take 1.0 for 1, or 'A ' for 'a'.
		value := strings.ToLower(strings.TrimSpace(arm.Constants[at].Value))
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = strconv.FormatFloat(number, 'g', -1, 64)
		}
		if seen[value] {
			return false
		}
		seen[value] = true
	}
	return true
}
