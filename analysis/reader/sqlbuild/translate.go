package sqlbuild

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// translator rewrites SQLBuild's SQL into Jinja. Names are copied, so they keep their exact places.
type translator struct {
	*fileReader
	// header holds a model's private enums and constants, and its placeholders.
	header *yamldoc.Node
	// parameters are those that a generic audit has used so far. It is nil for any other SQL.
	parameters  []string
	unsupported []string

	out text.Rewriter
	// copied is how much of the SQL has been dealt with.
	copied int
}

// query translates SQL that must not be empty, and stands a hole in for what is, since that is reported already.
func (t *translator) query(sql text.Excerpt) text.Excerpt {
	if strings.TrimSpace(sql.Text) == "" {
		sql.Text = hole("the query is missing, or is a measurement")
		sql.Pieces[0].From.End = sql.Pieces[0].From.Start
		return sql
	}
	return t.translate(sql)
}

func (t *translator) translate(source text.Excerpt) text.Excerpt {
	t.out, t.copied = text.Rewriter{From: source}, 0
	sql := source.Text
	var quote byte
	commentEnd := 0
	for at := 0; at < len(sql); at = max(at+1, t.copied) {
		switch c := sql[at]; {
		case c == '{' && (at+1 == len(sql) || strings.IndexByte("{%#@_", sql[at+1]) >= 0):
			t.replace(at, 1, "{{ '{' }}")
		case at < commentEnd:
		case c == '@' && (t.variable(at) || t.parameter(at)):
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '-' || c == '/':
			commentEnd = at + commentLength(sql[at:])
		case c == '@':
			t.call(at)
		case c == '_' && (at == 0 || !text.IsWordByte(sql[at-1])):
			t.intrinsic(at)
		}
	}
	t.replace(len(sql), 0, "")
	return t.out.Excerpt()
}

// replace copies up to at, and writes text in place of the length bytes there.
func (t *translator) replace(at, length int, written string) {
	t.out.Copy(text.SpanOf(t.copied, at))
	if len(written) == length {
		written += "{##}" // Equal lengths would pass for equal text.
	}
	if t.copied = at + length; length > 0 {
		t.out.Write(written, text.SpanOf(at, at+length))
	}
}

// match is where a pattern and its groups were found.
type match struct {
	sql    string
	at     int
	groups []int
}

func (t *translator) match(pattern *regexp.Regexp, at int) (match, bool) {
	sql := t.out.From.Text
	groups := pattern.FindStringSubmatchIndex(sql[at:])
	return match{sql, at, groups}, groups != nil
}

func (m match) span(group int) text.Span {
	return text.SpanOf(m.at+max(m.groups[2*group], 0), m.at+max(m.groups[2*group+1], 0))
}

func (m match) text(group int) string { return m.span(group).In(m.sql) }

// wrap replaces a match by a call of which one group is kept in its place. The call's name stands for the text before
// the group and its closing bracket for the text after, so a diagnostic on the call covers what the user wrote.
func (t *translator) wrap(m match, before string, group int, after string) {
	whole, kept := m.span(0), m.span(group)
	t.replace(m.at, 0, "")
	t.out.Write("{{ ", text.Span{Start: whole.Start, End: whole.Start})
	t.out.Write(before, text.Span{Start: whole.Start, End: kept.Start})
	t.out.Copy(kept)
	t.out.Write(after, text.Span{Start: kept.End, End: whole.End})
	t.out.Write(" }}", text.Span{Start: whole.End, End: whole.End})
	t.copied = int(whole.End)
}

func (t *translator) substitute(m match, written string) { t.replace(m.at, m.span(0).Len(), written) }

// giveUp writes a hole for what can't be built, and keeps the references in it.
func (t *translator) giveUp(at, length int, what string) {
	t.unsupported = append(t.unsupported, what)
	t.replace(at, 0, "")
	whole := text.SpanOf(at, at+length)
	for _, found := range relationAnywhere.FindAllStringIndex(whole.In(t.out.From.Text), -1) {
		t.copied = at + found[0]
		t.out.Write("{% set _ %}", text.SpanOf(t.copied, t.copied))
		t.intrinsic(t.copied)
		t.out.Write("{% endset %}", text.SpanOf(t.copied, t.copied))
	}
	t.copied = at
	t.replace(at, length, hole(what+" is not run"))
}

func hole(reason string) string { return "{{ runnel.unknown(" + strconv.Quote(reason) + ") }}" }

var (
	variablePattern  = regexp.MustCompile(`^@@(@|ENV:|CTX:)?((?:destination|model|run)\.\w+|\w+)`)
	parameterPattern = regexp.MustCompile(`^@(?:'([A-Za-z_]\w*)'|([A-Za-z_]\w*)(\(|\.\w+\()?)`)
	valuePattern     = regexp.MustCompile(`^@(?:const\(\s*["']([A-Za-z_]\w*)["']\s*\)|enum\(\s*["']([A-Za-z_]\w*)["']\s*\)\.(\w+))`)
	macroPattern     = regexp.MustCompile(`^@(?:(py|sql)\.)?(\w+)\(`)
	intrinsicPattern = regexp.MustCompile(`^__(?:(ref|source|seed|udf|table_fn|dbt_ref)\((?:"([^"\n]*)"\))?|(cursor_start|cursor_end)\(\s*\))`)
	relationAnywhere = regexp.MustCompile(`\b__(ref|source|seed)\("\w+"\)`)
)

// contexts are the @@CTX: values of hooks.
var contexts = map[string]string{
	"destination.qualified": "this", "destination.database": "this.database", "destination.schema": "this.schema",
	"destination.table": "this.identifier", "model.name": "model.name", "model.database": "this.database",
	"model.schema": "this.schema", "model.alias": "this.identifier", "run.target": "target.name", "run.id": "invocation_id",
}

func (t *translator) variable(at int) bool {
	m, found := t.match(variablePattern, at)
	if !found {
		return false
	}
	if m.text(1) != "CTX:" {
		name, _, _ := strings.Cut(m.text(2), ".")
		m.groups[1], m.groups[5] = m.groups[4]+len(name), m.groups[4]+len(name)
	}
	name := m.text(2)
	value, isSet := t.Project().Root().Vars.Lookup(name)
	_, isTruth := value.(bool)
	switch kind, placeholder := m.text(1), t.header.Get("placeholders").Get(name); {
	case kind == "ENV:":
		t.wrap(m, "env_var('", 2, "')")
	case kind == "CTX:" && contexts[name] != "":
		t.substitute(m, "{{ "+contexts[name]+" }}")
	case kind == "@" && placeholder != nil:
		t.substitute(m, verbatim(placeholder.String()))
	case kind != "":
		t.giveUp(at, m.span(0).Len(), m.text(0))
	case isTruth || isSet && value == nil:
		t.substitute(m, data.String(value)) // Jinja would write True or None.
	default:
		t.wrap(m, "var('", 2, "')")
	}
	return true
}

// verbatim is Jinja that writes text as it is.
func verbatim(s string) string { return strings.ReplaceAll(s, "{", "{{ '{' }}") }

// quotedArgument writes the value NAME, or each item of it, as a literal.
const quotedArgument = `{% for _ in (NAME if NAME is sequence and NAME is not string else [NAME]) %}` +
	`{{ "'" ~ _ | replace("'", "''") ~ "'" if _ is string else 'NULL' if _ is none else _ }}{{ '' if loop.last else ', ' }}{% endfor %}`

// givenParameters are those that every generic audit gets.
var givenParameters = map[string]string{"relation": "model", "column": "column_name", "model": "model.name", "source": "model.name", "seed": "model.name"}

func (t *translator) parameter(at int) bool {
	if t.parameters == nil {
		return false
	}
	m, found := t.match(parameterPattern, at)
	if !found || m.text(3) != "" {
		return false
	}
	name := m.text(1) + m.text(2)
	if given := givenParameters[name]; given != "" {
		name = given
	} else if !slices.Contains(t.parameters, name) {
		t.parameters = append(t.parameters, name)
	}
	if m.text(1) != "" {
		t.substitute(m, strings.ReplaceAll(quotedArgument, "NAME", name))
	} else {
		t.substitute(m, "{{ "+name+" }}")
	}
	return true
}

// call translates an enum's member, a constant or a macro.
func (t *translator) call(at int) {
	if m, found := t.match(valuePattern, at); found {
		t.value(m)
	} else if m, found := t.match(macroPattern, at); found {
		language := map[string]string{"py": "Python ", "sql": "SQL "}[m.text(1)]
		t.giveUp(at, t.callLength(m), "the "+language+"macro '"+m.text(2)+"'")
	}
}

func (t *translator) value(m match) {
	constant, enum := t.header.Get("constants").Get(m.text(1)), t.header.Get("enums").Get(m.text(2))
	switch {
	case constant != nil && constant.Get("constant") != nil:
		t.substitute(m, t.constantBody(constant.Get("constant")))
	case constant != nil:
		t.substitute(m, verbatim(t.literal(constant, t.usesArrays(nil))))
	case enum != nil:
		members := t.members(enum)
		if members.Get(m.text(3)) == nil {
			t.report(diag.Errorf(diag.UnknownMember, t.out.From.Locate(m.span(3)), "The enum '%s' has no member '%s'; it has: %s", m.text(2), m.text(3), namesOf(members)))
		}
		t.substitute(m, verbatim(cmp.Or(members.String(m.text(3)), "NULL")))
	case m.text(1) != "":
		t.wrap(m, "const.", 1, "()")
	default:
		t.wrap(m, "enum.", 2, "('"+m.text(3)+"')")
	}
}

// callLength is the length of a call up to its closing bracket, which is reported if it is missing.
func (t *translator) callLength(m match) int {
	var quote byte
	depth := 0
	for at := m.at; at < len(m.sql); at++ {
		switch c := m.sql[at]; {
		case quote != 0 && c == '\\':
			at++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return at + 1 - m.at
			}
		}
	}
	t.report(diag.Errorf(diag.SQLSyntax, t.out.From.Locate(m.span(0)), "This call is never closed"))
	return len(m.sql) - m.at
}

func (t *translator) intrinsic(at int) {
	m, found := t.match(intrinsicPattern, at)
	if !found {
		return
	}
	switch function, name := m.text(1), m.text(2); {
	case function == "":
		t.substitute(m, "{{ runnel."+m.text(3)+"() }}")
	case function == "dbt_ref":
		t.giveUp(at, t.callLength(m), "a reference to a dbt project")
	case name == "" || strings.Contains(name, `\`):
		t.report(diag.Errorf(diag.SQLSyntax, t.out.From.Locate(m.span(0)), "__%s takes one name in double quotes", function).
			WithHelp(`Write __` + function + `("name"), with nothing else between the brackets.`))
		t.giveUp(at, t.callLength(m), "a malformed reference")
	case t.parameters != nil && givenParameters[strings.TrimPrefix(name, "@")] == "model.name":
		t.substitute(m, "{{ model }}")
	case t.parameters != nil && name[0] == '@':
		t.giveUp(at, m.span(0).Len(), "a reference by an audit's parameter")
	case function == "source":
		t.wrap(m, `source('', "`, 2, `")`)
	case function == "ref" || function == "seed":
		t.wrap(m, `ref("`, 2, `")`)
	default:
		t.unsupported = append(t.unsupported, "the function '"+name+"'")
		t.substitute(m, verbatim(name))
	}
}
