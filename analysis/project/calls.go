package project

import (
	"regexp"
	"slices"

	"runnel/analysis/text"
)

var (
	callPattern     = regexp.MustCompile(`\b(ref|source|metric)\s*\(([^()]*)\)`)
	argumentPattern = regexp.MustCompile(`(?:(\w+)\s*=\s*)?(?:'([^']*)'|"([^"]*)"|([^\s,]+))`)
)

// ParseCall reads the first call of ref, source or metric in text that is no template, such as `ref('orders', v=2)`
// in YAML or Python. It reports false when there is none, or when a name is not a literal.
func ParseCall(written text.Excerpt) (Reference, bool) {
	call := callPattern.FindStringSubmatchIndex(written.Text)
	if call == nil {
		return Reference{}, false
	}
	reference := Reference{Kind: Model, Location: written.Locate(text.SpanOf(call[0], call[1]))}
	var names []text.Span
	arguments := written.Text[call[4]:call[5]]
	for _, at := range argumentPattern.FindAllStringSubmatchIndex(arguments, -1) {
		start, end := max(at[4], at[6], at[8]), max(at[5], at[7], at[9])
		switch {
		case at[2] >= 0 && slices.Contains([]string{"v", "version"}, arguments[at[2]:at[3]]):
			reference.Version = arguments[start:end]
		case at[8] >= 0:
			return Reference{}, false
		default:
			names = append(names, text.SpanOf(call[4]+start, call[4]+end))
		}
	}
	function := written.Text[call[2]:call[3]]
	if len(names) == 0 || len(names) > 2 || function == "source" && len(names) != 2 {
		return Reference{}, false
	}
	first, last := names[0], names[len(names)-1]
	reference.Name, reference.NameSpan = last.In(written.Text), written.Locate(last).Span
	if function != "ref" {
		reference.Kind = Kind(function)
	}
	if function == "source" {
		reference.Group, reference.GroupSpan = first.In(written.Text), written.Locate(first).Span
	} else if len(names) == 2 {
		reference.Package = first.In(written.Text)
	}
	return reference, true
}
