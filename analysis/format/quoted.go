package format

import (
	"regexp"
	"strings"

	"runnel/analysis/template/jinja"
)

// What a macro or a {% set %} block writes may end up inside a string, as in '{{ note() }}'. Its white space and its case
// are then data, so the whole definition stays as it is written.

// namesIn lists the names in the tags of a text, and whether each is called.
func namesIn(text string, visit func(name string, isCall bool)) {
	tokens := jinja.Lex(text)
	for at, t := range tokens {
		if t.Kind == jinja.TokenName {
			visit(t.Span.In(text), tokens[at+1].Span.In(text) == "(")
		}
	}
}

var replacesInResult = regexp.MustCompile(`\)\s*[.|]\s*replace\s*\(`)

// editsResult reports whether a tag takes what a call gives for plain text, as when it escapes the quotes in it.
func editsResult(tag string) bool {
	decodes := strings.Contains(tag, "fromyaml(") || strings.Contains(tag, "fromjson(")
	return decodes || strings.Contains(tag, "replace") && replacesInResult.MatchString(tag)
}

// quotedVariables are those that are named inside the document's strings.
func (d *document) quotedVariables() map[string]bool {
	variables := map[string]bool{}
	for i, t := range d.tokens {
		if t.class == classQuoted && t.holdsTag {
			namesIn(d.text(i), func(name string, isCall bool) { variables[name] = variables[name] || !isCall })
		}
	}
	return variables
}

// quotedCalls lists the calls whose results the document puts in a string, directly or through a variable, or edits as text.
func (d *document) quotedCalls() (macros []string) {
	variables := d.quotedVariables()
	for i, t := range d.tokens {
		isQuoted := t.class == classQuoted && t.holdsTag
		switch t.class {
		case classStatement, classExpression:
			isQuoted = variables[d.definedBy(i)] || editsResult(d.text(i))
		case classText:
			isQuoted = variables[d.definedBy(i-1)]
		}
		if isQuoted {
			macros = append(macros, callsIn(d.text(i))...)
		}
	}
	return macros
}

func callsIn(text string) (macros []string) {
	namesIn(text, func(name string, isCall bool) {
		if isCall {
			macros = append(macros, name)
		}
	})
	return macros
}

// keepQuoted makes one token of each definition whose text may end up in a string.
func (d *document) keepQuoted() {
	if len(d.definitions) == 0 || d.surroundings.isQuoted == nil {
		return
	}
	var variables map[string]bool
	isQuoted := func(open, end int) bool {
		if keywordOf(d.text(open)) == "macro" {
			return d.writesText(end) && d.surroundings.isQuoted(d.definedBy(open))
		}
		// The body of a set block is kept in any case, but not the white space around it.
		if d.writesNoGap(open+1) && d.writesNoGap(end) {
			return false
		}
		if variables == nil {
			variables = d.quotedVariables()
		}
		return variables[d.definedBy(open)]
	}
	kept := make([]token, 0, len(d.tokens))
	for i := 0; i < len(d.tokens); i++ {
		t := d.tokens[i]
		if t.class == classOpen {
			if end, isDefinition := d.definitions[i]; isDefinition && isQuoted(i, end) {
				t.class, t.end, t.stripsAfter, i = classStatement, d.tokens[end].end, d.tokens[end].stripsAfter, end
			}
		}
		kept = append(kept, t)
	}
	d.tokens, d.definitions = kept, nil
}

func (d *document) writesNoGap(i int) bool { return d.isStripped(i) || d.touches(i) }

// writesText reports whether a macro's value may be what it writes, because it does not end by returning another.
func (d *document) writesText(end int) bool {
	if class := d.tokens[end-1].class; class != classExpression && class != classStatement {
		return true
	}
	_, code, _ := tagParts(d.text(end - 1))
	return !strings.HasPrefix(strings.TrimPrefix(code, "do "), "return(")
}
