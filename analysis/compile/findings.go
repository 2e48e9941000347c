package compile

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
)

// diagnosticsOf keeps what is wrong in any variant, and what is untidy in all: one may use a CTE that the other leaves.
// What is wrong in only one says in which.
func diagnosticsOf(node *snapshot.Node, variants []Variant) []diag.Diagnostic {
	switch len(variants) {
	case 0:
		return nil
	case 1:
		return diag.Normalize(variants[0].Diagnostics())
	}
	first, later := diag.Normalize(variants[0].Diagnostics()), diag.Normalize(variants[1].Diagnostics())
	inFirst, inLater := severitiesOf(slices.Concat(first, node.Discovery.Diagnostics)), severitiesOf(later)
	var found []diag.Diagnostic
	keepAlone := func(d diag.Diagnostic, other Variant, when string) {
		// SQL that does not parse may hide the same fault, and a filter may hide the evidence of a fan-out.
		if !other.isBroken() && d.Code != diag.FanOut || d.Code == diag.SQLSyntax && other.failsAfter(d) {
			d.Message = strings.TrimSuffix(d.Message, ".") + " (only on " + when + ")"
		}
		if d.Severity != diag.Hint {
			found = append(found, d)
		}
	}
	for _, d := range first {
		switch {
		case !inLater.has(d):
			keepAlone(d, variants[1], "a first build")
		case d.Severity <= inLater[keyOf(d)]:
			found = append(found, d)
		}
	}
	for _, d := range later {
		switch {
		case !inFirst.has(d):
			keepAlone(d, variants[0], incrementalRun)
		case d.Severity < inFirst[keyOf(d)]:
			found = append(found, d)
		}
	}
	return found
}

const incrementalRun = "an incremental run"

// IsOnlyOnIncrementalRuns reports whether a finding says that a build from nothing does not have it.
func IsOnlyOnIncrementalRuns(d diag.Diagnostic) bool {
	return strings.HasSuffix(d.Message, " (only on "+incrementalRun+")")
}

// failsAfter reports whether the parser got past the place of a finding before it met an error of its own.
func (v Variant) failsAfter(d diag.Diagnostic) bool {
	if v.Tree == nil || len(v.Tree.Errors) == 0 {
		return false
	}
	at, _ := v.Output.Locate(v.Tree.Errors[0].Span)
	return at.Span.Start > d.Span.End
}

// isWrapped reports whether a materialization that we do not know puts a node's text into statements of its own.
func isWrapped(node *snapshot.Node) bool {
	return node.Kind == project.Model && !slices.Contains(plainMaterializations, node.Config().Materialized())
}

// isOtherText reports whether a body that does not parse was never meant as a query: a list of columns for a
// materialization, say, or the code that a generator writes into an analysis.
func isOtherText(node *snapshot.Node, v Variant) bool {
	if v.Tree == nil || len(v.Tree.Errors) == 0 || node.Kind != project.Analysis && !isWrapped(node) {
		return false
	}
	for token := range syntax.Lex(v.Output.SQL, v.Dialect.Grammar) {
		if token.Kind == syntax.TokenComment {
			continue
		}
		if node.Kind == project.Analysis {
			at, exact := v.Output.Locate(token.Span)
			return !exact || node.Template.Text != "" && isInTag(node, int(at.Span.Start))
		}
		word := token.Span.In(v.Output.SQL)
		if e := v.Tree.Errors[0]; e.Span == token.Span && e.Replacement != "" {
			word = e.Replacement
		}
		return !slices.Contains([]string{"select", "with", "("}, strings.ToLower(word))
	}
	return false
}

// isInTag reports whether an offset of a node's file lies inside {{ }}, as a macro's argument does.
func isInTag(node *snapshot.Node, inFile int) bool {
	offset, _ := node.Template.Offset(inFile)
	before := node.Template.Text[:offset]
	return strings.LastIndex(before, "{{") > strings.LastIndex(before, "}}")
}

// excuse makes warnings of the errors that are not certain, because of how the node's SQL is used or who reads it.
func excuse(s *snapshot.Snapshot, node *snapshot.Node, found []diag.Diagnostic) {
	if !diag.HasErrors(found) {
		return
	}
	adapter := s.UnreadAdapter()
	unparsed := slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.SQLSyntax })
	for i, d := range found {
		switch {
		case d.Severity != diag.Error:
		case node.Kind == project.Analysis && d.Code == diag.SQLSyntax:
			// An analysis is compiled but never run, and people also use one to print other text.
			found[i].Severity = diag.Warning
		case isWrapped(node) && (d.Code == diag.SQLSyntax || isPlaceholder(d)):
			found[i] = doubted(d, "The materialization '"+node.Config().Materialized()+"' may rewrite this SQL before it runs.")
		case adapter != "" && mayBeUnreadSyntax(s, d, unparsed):
			found[i] = doubted(d, "Runnel has no dialect for "+adapter+", where this may be valid.")
		}
	}
}

// isPlaceholder finds an unknown name such as __PERIOD_FILTER__, which a materialization replaces.
func isPlaceholder(d diag.Diagnostic) bool {
	return d.Code == diag.UnknownColumn && strings.Contains(d.Message, " '__")
}

// mayBeUnreadSyntax reports whether an engine that we don't know could give some SQL a meaning. A bare name that is
// like no column may be one of its keywords, such as Oracle's ROWNUM, and SQL that did not parse may be misread anywhere.
func mayBeUnreadSyntax(s *snapshot.Snapshot, d diag.Diagnostic, unparsed bool) bool {
	switch d.Code {
	case diag.JinjaSyntax, diag.JinjaError, diag.UnknownVar, diag.UnknownMacro, diag.LimitExceeded:
		return false
	case diag.UnknownColumn:
		file := s.File(d.File)
		qualified := file != nil && strings.HasSuffix(file.Content[:min(int(d.Span.Start), len(file.Content))], ".")
		return unparsed || !qualified && len(d.Fixes) == 0
	case diag.BrokenContract, diag.DuplicateColumn, diag.SetWidth:
		return unparsed
	}
	return true
}
