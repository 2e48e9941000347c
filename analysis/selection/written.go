package selection

import (
	"regexp"

	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Criterion is one term of a saved selector, with the place of its value.
type Criterion struct {
	// Method is the one that is written, or that the value implies.
	Method string
	Value  text.Excerpt
}

var writtenTerm = regexp.MustCompile(`[^\s,]+`)

// Criteria lists the terms of a definition in selectors.yml, in any of its forms.
func Criteria(definition *yamldoc.Node) []Criterion {
	var found []Criterion
	switch {
	case definition.Is(yamldoc.String):
		for _, at := range writtenTerm.FindAllStringIndex(definition.Text, -1) {
			found = append(found, criterionIn(definition.Excerpt(), at[0], at[1], "")...)
		}
	case definition.Is(yamldoc.List):
		for _, item := range definition.Items() {
			found = append(found, Criteria(item)...)
		}
	}
	for key, value := range definition.Entries {
		switch {
		case key.Text == "union", key.Text == "intersection", key.Text == "exclude":
			found = append(found, Criteria(value)...)
		case key.Text == "value":
			found = append(found, criterionIn(value.Excerpt(), 0, len(value.String()), definition.Get("method").String())...)
		case definition.Get("method") == nil:
			found = append(found, criterionIn(value.Excerpt(), 0, len(value.String()), key.Text)...)
		}
	}
	return found
}

// criterionIn reads the term between two offsets. method is "" unless it is written apart from the term.
func criterionIn(written text.Excerpt, start, end int, method string) []Criterion {
	parsed, err := parseTerm(written.Text[start:end], Eager)
	if err != nil {
		return nil
	}
	const valueGroup = 5
	at := termPattern.FindStringSubmatchIndex(written.Text[start:end])[2*valueGroup:]
	value := text.Rewriter{From: written}
	value.Copy(text.SpanOf(start+at[0], start+at[1]))
	if method == "" {
		method = parsed.method
	}
	return []Criterion{{method, value.Excerpt()}}
}
