package bind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// reportUnknownFunction reports a call of what is neither built in nor the project's own.
func (b *binder) reportUnknownFunction(call *syntax.Call, values []value, inFrom bool) {
	table, name := b.Dialect.Functions, call.Func.Name
	mayBeAnywhere := !b.isBuiltinPath(call.Qualifier) || call.Func.Hole || strings.Contains(name, ".")
	// T-SQL's (x).value(...) calls a method of x's type.
	isMethod := len(call.Args) > 0 && call.Args[0].Extent().Start < call.Func.Span.Start
	if mayBeAnywhere || isMethod || !b.reporting() || b.counts[diag.Warning] >= MaxProblems || table.InFamily(name) {
		return
	}
	p := Problem{
		Code: diag.UnknownFunction, Severity: diag.Warning, Span: call.Func.Span,
		Message: fmt.Sprintf("%s has no function '%s'", b.Dialect.Title, name),
	}
	if b.Dialect.IsUnion() {
		p.Message = fmt.Sprintf("Unknown function '%s'", name)
	}
	isKnownMistake := b.suggestEquivalent(&p, call, values)
	if !isKnownMistake {
		meant, isSlip := table.Closest(name)
		isKnownMistake = isSlip && (!b.Dialect.IsUnion() || len(name) > longestCommonName)
		if meant != "" {
			p.Name, p.Candidates = strings.Clone(name), []string{b.inCaseOf(name, meant)}
		}
		p.Help = "If your warehouse defines it, list it under 'functions' in runnel.yml."
	}
	switch {
	case isKnownMistake && table.OwnAreQualified && !inFrom && !hasHole(b.Preamble):
		// Any other name may be one that the engine has gained since the table was made.
		p.Severity = diag.Error
	case !isKnownMistake && (inFrom || b.Dialect.IsUnion()):
		// It may be a view with parameters, or a function of an engine that has no table.
		return
	}
	b.report(p)
}

// longestCommonName is the length up to which some engine's function is a slip away from nearly any name.
const longestCommonName = 5

// suggestEquivalent says how this engine writes another's function, and reports whether it is another's.
func (b *binder) suggestEquivalent(p *Problem, call *syntax.Call, values []value) bool {
	name := call.Func.Name
	equivalent := b.Dialect.Functions.Equivalent(name, b.callOf(call, nil, values, false))
	switch here := equivalent.Function; {
	case equivalent.SameArguments:
		spelled := b.inCaseOf(name, here.Name)
		p.Message += fmt.Sprintf(". It is called '%s' there", spelled)
		p.Fix = Fix{Title: fmt.Sprintf("Change to '%s'", spelled), Span: call.Func.Span, NewText: spelled}
	case here != nil:
		p.Help = fmt.Sprintf("Use %s.", here.Signatures()[0].Label(here.Name))
	case equivalent.Advice != "":
		p.Help = equivalent.Advice
	default:
		return false
	}
	return true
}

// inCaseOf writes a function's name in capitals if the user wrote another so, and the engine doesn't mind.
func (b *binder) inCaseOf(written, name string) string {
	upper := strings.ToUpper(name)
	if written == strings.ToUpper(written) && !b.Dialect.Functions.Miscased(upper) {
		return upper
	}
	return name
}

func (b *binder) reportMiscasedFunction(call *syntax.Call, function *functions.Function) {
	b.report(Problem{
		Code: diag.UnknownFunction, Severity: diag.Warning, Span: call.Func.Span,
		Message: fmt.Sprintf("%s has no function '%s' in that letter case", b.Dialect.Title, call.Func.Name),
		Name:    strings.Clone(call.Func.Name), Candidates: []string{function.Name},
	})
}

// reportArguments reports a call that no overload takes.
func (b *binder) reportArguments(
	call *syntax.Call, function *functions.Function, passed functions.Call, values []value, refusal functions.Resolution,
) {
	_, isDeclared := b.declared(call)
	if isDeclared || b.mayHaveOtherArguments(call) || b.isNoCall(call) || !b.worthReporting(types.Outcome{Verdict: types.No}, values...) {
		return
	}
	table, name := b.Dialect.Functions, call.Func.Name
	p := Problem{Code: diag.WrongArguments, Severity: diag.Error, Span: call.Func.Span, Help: howToCall(function)}
	if table.Overloadable || table.FromManual && refusal.Fault != functions.WrongCount {
		p.Severity = diag.Warning
	}
	written := slices.Concat(call.Args, call.OrderBy)
	var about []value
	switch refusal.Fault {
	case functions.WrongCount:
		p.Message = fmt.Sprintf("'%s' takes %s, not %d", name, argumentCounts(function), len(call.Args))
	case functions.WrongName:
		given := written[refusal.Culprit].(*syntax.Named).Name
		p.Span, p.Message = given.Span, fmt.Sprintf("'%s' has no parameter named '%s'", name, given.Name)
		p.Name, p.Candidates = strings.Clone(given.Name), parameterNames(function)
	case functions.WrongType:
		which := ""
		if len(passed.Args) > 1 {
			which = fmt.Sprintf(" as argument %d", refusal.Culprit+1)
		}
		p.Span, about = written[refusal.Culprit].Extent(), values[:refusal.Culprit+1]
		expected := alternatives(function.Expected(passed, refusal.Culprit))
		p.Message = fmt.Sprintf("'%s' takes %s%s, not %s", name, expected, which, b.describeArgument(values[refusal.Culprit]))
	case functions.NoCommonType:
		p.Span, about = written[refusal.Culprit].Extent(), values[:refusal.Culprit+1]
		p.Message = fmt.Sprintf("The arguments of '%s' have no common type: %s and %s", name,
			b.describeArgument(values[refusal.Other]), b.describeArgument(values[refusal.Culprit]))
	}
	b.reportAbout(p, about...)
}

// isNoCall reports whether a function's name is here a keyword: IDENTIFIER('f')(x) calls f, and TRANSFORM (x) USING runs a script.
func (b *binder) isNoCall(call *syntax.Call) bool {
	after := strings.Fields(b.SQL[call.Span.End:min(len(b.SQL), int(call.Span.End)+64)])
	isScript := strings.EqualFold(call.Func.Name, "transform") && len(after) > 0 && types.HasWord("using row", after[0])
	return isScript || nameTakers.has(nameOf(call.Func)) && len(call.Params) > 0
}

// mayHaveOtherArguments reports whether a hole or a star may stand for any number of a call's arguments.
func (b *binder) mayHaveOtherArguments(call *syntax.Call) bool {
	spreads := func(arg syntax.Expr) bool {
		switch arg := arg.(type) {
		case *syntax.Star:
			return true
		case *syntax.Call:
			return strings.EqualFold(arg.Func.Name, "unpack") || spreaders.has(nameOf(arg.Func))
		case *syntax.Op:
			return arg.Op == syntax.OpUnknown
		}
		return false
	}
	return slices.ContainsFunc(call.Args, spreads) || b.holdsHole(call.Span)
}

func (b *binder) describeArgument(v value) string {
	if !v.typ.Known() {
		return b.subject(v)
	}
	return b.withType(v)
}

// howToCall lists a function's first overloads.
func howToCall(function *functions.Function) string {
	const most = 3
	var labels []string
	signatures := function.Signatures()
	for _, signature := range signatures[:min(len(signatures), most)] {
		signature.Result = ""
		if label := signature.Label(function.Name); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(signatures) > most {
		labels = append(labels, fmt.Sprintf("%d more ways", len(signatures)-most))
	}
	return "It is called as " + alternatives(labels) + "."
}

// argumentCounts says how many arguments a function takes, as in "1 or 3 arguments".
func argumentCounts(function *functions.Function) string {
	var counts []string
	longest := 0
	for _, o := range function.Overloads {
		longest = max(longest, len(o.Params))
	}
	takes := func(count int) bool {
		return slices.ContainsFunc(function.Overloads, func(o functions.Overload) bool { return o.Takes(count) })
	}
	for count := 0; count <= longest+1; count++ {
		if !takes(count) {
			continue
		}
		first := count
		for count <= longest && takes(count+1) {
			count++
		}
		switch {
		case count > longest:
			counts = append(counts, fmt.Sprintf("%d or more", first))
		case count > first+1:
			counts = append(counts, fmt.Sprintf("%d to %d", first, count))
		case count > first:
			counts = append(counts, strconv.Itoa(first), strconv.Itoa(count))
		default:
			counts = append(counts, strconv.Itoa(first))
		}
	}
	switch all := alternatives(counts); all {
	case "0":
		return "no arguments"
	case "1":
		return "1 argument"
	default:
		return all + " arguments"
	}
}

func parameterNames(function *functions.Function) []string {
	var names []string
	for _, o := range function.Overloads {
		for _, param := range o.Params {
			if param.ByName {
				names = append(names, param.Name)
			}
		}
	}
	return names
}

// alternatives joins some words as "a, b or c".
func alternatives(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
