package compile

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// A guess is never certain. Where one was made, the node is analysed a second time without it: an error stands only
// if both analyses find it, and the relation is closed only if both give it the same columns.

// findingKey tells one finding from another, whatever its words.
type findingKey struct {
	text.Location
	code diag.Code
}

func keyOf(d diag.Diagnostic) findingKey { return findingKey{d.Location, d.Code} }

// severities are those of some findings.
type severities map[findingKey]diag.Severity

func severitiesOf(found []diag.Diagnostic) severities {
	all := make(severities, len(found))
	for _, d := range found {
		if all[keyOf(d)] != diag.Error {
			all[keyOf(d)] = d.Severity
		}
	}
	return all
}

func (s severities) has(d diag.Diagnostic) bool { return s[keyOf(d)] != 0 }

// soften makes a warning of an error that these findings do not bear out.
func (s severities) soften(d diag.Diagnostic, why string) diag.Diagnostic {
	if d.Severity != diag.Error || s[keyOf(d)] == diag.Error {
		return d
	}
	return doubted(d, why)
}

func doubted(d diag.Diagnostic, why string) diag.Diagnostic {
	return d.WithSeverity(max(d.Severity, diag.Warning)).WithHelp(strings.TrimSpace(d.Help + " " + why))
}

func isFault(d diag.Diagnostic) bool { return d.Severity <= diag.Warning }

// checked binds a render, and keeps as certain only what rests on no guess.
func (b binding) checked(ctx context.Context, output *render.Output, request render.Request, this *bind.Signature) Variant {
	variant := b.bind(output, this)
	aboutColumns := output.Guesses&^render.GuessedTarget != 0
	closedByGuess := aboutColumns && variant.isClosed()
	if output.Guesses == 0 || !closedByGuess && !slices.ContainsFunc(variant.Diagnostics(), isFault) {
		return variant
	}
	request.NoGuesses = true
	sure := b.bind(b.render(ctx, request), this)
	if aboutColumns && variant.isBroken() && !sure.isBroken() {
		// The guess leads to a branch that refuses it, or to SQL that the warehouse's own answer would not give.
		variant.release()
		return sure
	}
	defer sure.release()
	variant.judge(b.withoutUnsure(variant, sure))
	variant.otherMacros = sure.Output.MacroNames
	if closedByGuess {
		variant.Result.Signature = reopened(variant.Result.Signature, sure, output.Guesses)
	}
	return variant
}

// withoutUnsure softens the findings that a render with no guesses lacks, and drops those that only Runnel's own text caused.
func (b binding) withoutUnsure(variant, sure Variant) (kept []diag.Diagnostic) {
	confirmed := severitiesOf(sure.Diagnostics())
	why := "This rests on a guess at what the warehouse holds."
	if variant.Output.Guesses == render.GuessedTarget {
		why = "No profile was found, and this may work with the project's real target. Add a profile to be sure."
	}
	for _, d := range variant.Diagnostics() {
		approximated := slices.ContainsFunc(variant.Output.Approximations, func(a render.Approximation) bool {
			return d.Span.Contains(a.Call.Span) || a.Call.Span.Contains(d.Span)
		})
		// SQL that a template wrote for the embedded database need not suit the dialect that was inferred.
		forOtherEngine := variant.Output.Guesses&render.GuessedTarget != 0 && b.snapshot.IsAsInferred()
		if confirmed.has(d) || !approximated && !forOtherEngine {
			kept = append(kept, confirmed.soften(d, why))
		}
	}
	return kept
}

// reopened takes from a closed signature what only guesses gave it.
func reopened(guessed *bind.Signature, sure Variant, guesses render.Guesses) *bind.Signature {
	signature := *guessed
	signature.Columns = slices.Clone(guessed.Columns)
	same := sure.Result != nil && sameShape(guessed, sure.Result.Signature)
	for i := range signature.Columns {
		if column := &signature.Columns[i]; !same || column.Type != sure.Result.Signature.Columns[i].Type {
			column.Basis |= types.Guessed
		}
	}
	switch {
	case same:
	case guesses&^render.GuessedTarget == render.GuessedFromCatalog:
		signature.Advisory = true
	default:
		signature.Closed, signature.OpenBecause = false, "its template chooses columns by what the warehouse holds"
	}
	return &signature
}

func (v Variant) isClosed() bool { return v.Result != nil && v.Result.Signature.Closed }

// isBroken reports whether the template raised an error, or its SQL did not parse.
func (v Variant) isBroken() bool {
	stopsRender := func(d diag.Diagnostic) bool { return d.Code != diag.UndefinedVariable }
	return v.Tree == nil || len(v.Tree.Errors) > 0 || slices.ContainsFunc(v.Output.Diagnostics, stopsRender)
}

// sameShape reports whether two signatures are closed, with the same columns.
func sameShape(a, b *bind.Signature) bool {
	sameName := func(x, y bind.Column) bool { return strings.EqualFold(x.Name, y.Name) }
	return a.Closed && b.Closed && slices.EqualFunc(a.Columns, b.Columns, sameName)
}
