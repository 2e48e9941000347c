package cursorsql

import (
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// volatileWords give another value in another run, as functions or as bare words.
var volatileWords = strings.Fields(`now today current_date current_time current_timestamp localtime localtimestamp
	current_localtimestamp get_current_timestamp get_current_time clock_timestamp statement_timestamp transaction_timestamp
	timeofday getdate sysdate random rand randomblob uuid uuidv4 uuidv7 gen_random_uuid uuid_generate_v1 uuid_generate_v4
	nextval txid_current current_user session_user`)

// Volatile names, in lower case, the columns of a query that may differ when the same input row is read again:
// those from the clock, chance, a template's hole or a window function, which sees the other rows of the run.
// Names are followed without regard to scope, so it may name too many.
func Volatile(tree *syntax.Tree) map[string]bool {
	volatile := map[string]bool{}
	if tree.Query == nil {
		return volatile
	}
	var pending []string
	readers := map[string][]string{}
	note := func(name string, expr syntax.Expr) {
		name = strings.ToLower(name)
		reads, isVolatile := inspect(expr)
		for _, read := range reads {
			readers[read] = append(readers[read], name)
		}
		if isVolatile {
			pending = append(pending, name)
		}
	}
	syntax.Walk(tree.Query, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Item:
			note(nameOf(node), node.Expr)
		case *syntax.SetOp:
			noteByPosition(node, note)
		}
		return true
	})
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !volatile[name] && name != "" {
			volatile[name], pending = true, append(pending, readers[name]...)
		}
	}
	return volatile
}

// noteByPosition gives the items of a union's later arms the names of its first.
func noteByPosition(union *syntax.SetOp, note func(string, syntax.Expr)) {
	first, _ := union.Arms[0].Body.(*syntax.Select)
	for _, arm := range union.Arms[1:] {
		if later, isSelect := arm.Body.(*syntax.Select); isSelect && first != nil && len(later.Items) == len(first.Items) {
			for i := range later.Items {
				note(nameOf(&first.Items[i]), later.Items[i].Expr)
			}
		}
	}
}

func nameOf(item *syntax.Item) string {
	if item.Alias.Name != "" {
		return item.Alias.Name
	}
	switch expr := item.Expr.(type) {
	case *syntax.Name:
		return expr.Parts[len(expr.Parts)-1].Name
	case *syntax.Call:
		return expr.Func.Name
	}
	return ""
}

func inspect(expr syntax.Expr) (reads []string, volatile bool) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		word := ""
		switch node := node.(type) {
		case *syntax.Name:
			word = strings.ToLower(node.Parts[len(node.Parts)-1].Name)
			reads = append(reads, word)
		case *syntax.Call:
			word, volatile = strings.ToLower(node.Func.Name), volatile || node.Over != nil
		case *syntax.Literal:
			_, hasHole := text.FindHole(node.Text)
			volatile = volatile || hasHole || node.Text == "now" // As in SQLite's datetime('now').
		case *syntax.Hole:
			volatile = true
		}
		volatile = volatile || slices.Contains(volatileWords, word)
		return true
	})
	return reads, volatile
}
