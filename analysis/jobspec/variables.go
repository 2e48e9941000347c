package jobspec

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

// MaxExpansion is the most bytes that variables may expand to, and so also bounds how deep they nest.
const MaxExpansion = 1 << 20

// Variables are what $name and ${name} stand for in one target. {{ name }} and {{ var('name') }} mean the same.
type Variables struct {
	project   *project.Project
	arguments Arguments
	// environment holds the author's text, which may use other variables. A name that it lacks is looked up in outer,
	// as is one that an entry uses to define itself.
	environment map[string]string
	outer       *Variables
}

// UnknownVariable is the error for a name that has no value.
type UnknownVariable struct{ Name string }

func (u UnknownVariable) Error() string {
	return fmt.Sprintf("'%s' has no value: give it as a parameter or in the job's environment, or write $$ for a dollar sign", u.Name)
}

func readEnvironment(fields *y.Node, into map[string]string) map[string]string {
	for name, value := range fields.Get("environment").Entries {
		into[name.Text] = value.Text
	}
	for _, entry := range fields.Get("environment").Items() {
		if name, value, isPair := strings.Cut(entry.String(), "="); isPair {
			into[strings.TrimSpace(name)] = value
		}
	}
	return into
}

func (v *Variables) has(name string) bool {
	_, isArgument := v.arguments[name]
	_, isEntry := v.environment[name]
	return isArgument || isEntry || v.outer != nil && v.outer.has(name)
}

var (
	variable = regexp.MustCompile(`\$\$|\$\{\s*(\w+)\s*\}|\$([A-Za-z_]\w*)`)
	// printed is a Jinja tag that only prints a name or a var.
	printed = regexp.MustCompile(`\{\{\s*(?:(\w+)|var\(\s*['"](\w+)['"]\s*\))\s*\}\}`)
)

func hasVariables(written string) bool {
	if _, isCall := project.ParseCall(text.Excerpt{Text: written}); isCall {
		return false
	}
	return strings.Contains(written, "$") || jinja.HasTags(written)
}

// parameterize rewrites the tags that print a variable as ${name}, of the same length, so that Jinja never handles
// the value as text.
func parameterize(source text.Excerpt, isVariable func(name string, inVar bool) bool) text.Excerpt {
	whole := source.Text
	source.Text = printed.ReplaceAllStringFunc(whole, func(tag string) string {
		match := printed.FindStringSubmatch(tag)
		name := match[1] + match[2]
		if !isVariable(name, match[2] != "") || match[1] != "" && regexp.MustCompile(`\{%[^%]*\b(set|for|macro)\b[^%]*\b`+name+`\b`).MatchString(whole) {
			return tag
		}
		return fmt.Sprintf("${%-*s}", len(tag)-len("${}"), name)
	})
	return source
}

var contextNames = render.ContextNames()

// notIn takes for a variable whatever the project itself does not define, as a target does not know its jobs.
func notIn(vars data.Map) func(string, bool) bool {
	return func(name string, inVar bool) bool {
		if _, isVar := vars.Lookup(name); inVar {
			return !isVar
		}
		return !slices.Contains(contextNames, name) && (name[0] < '0' || name[0] > '9')
	}
}

// Template prepares SQL for rendering. SQL then puts the values in.
func (v *Variables) Template(source text.Excerpt) text.Excerpt {
	unknown := notIn(v.project.Root().Vars)
	return parameterize(source, func(name string, inVar bool) bool { return v.has(name) || unknown(name, inVar) })
}

// Text fills in a field.
func (v *Variables) Text(written string) (string, error) {
	return v.expand(written, func(_ string, argument Argument) (string, error) { return argument.String(), nil })
}

// Path fills in a path. No variable may be empty, and no parameter may lead out of the folder that it is put in.
func (v *Variables) Path(written string) (string, error) {
	for _, match := range variable.FindAllString(v.Template(text.Excerpt{Text: written}).Text, -1) {
		if value, err := v.Text(match); err == nil && strings.TrimSpace(value) == "" {
			return "", fmt.Errorf("%s is empty, which would leave a gap in the path '%s'", strings.ReplaceAll(match, " ", ""), written)
		}
	}
	path, err := v.expand(written, func(name string, argument Argument) (string, error) {
		value := argument.String()
		for part := range strings.SplitSeq(strings.ReplaceAll(value, `\`, "/"), "/") {
			if value == "" || argument.Type == "string" && (strings.Trim(part, ".~ ") == "" || strings.HasSuffix(part, ":")) {
				return "", fmt.Errorf("parameter '%s' is '%s', which can't be part of the path '%s'", name, value, written)
			}
		}
		return value, nil
	})
	if err == nil && strings.TrimSpace(path) == "" {
		err = errors.New("the path is empty")
	}
	return path, err
}

func (v *Variables) expand(written string, spell func(name string, argument Argument) (string, error)) (string, error) {
	return (&expansion{innermost: v, spell: spell, budget: MaxExpansion}).text(written)
}

type expansion struct {
	innermost *Variables
	spell     func(name string, argument Argument) (string, error)
	// open are the entries that are being expanded.
	open   []openEntry
	budget int
}

type openEntry struct {
	in   *Variables
	name string
}

func (e *expansion) text(written string) (filled string, err error) {
	if jinja.HasTags(written) {
		if written, err = e.innermost.jinja(written); err != nil {
			return "", err
		}
	}
	if e.budget -= len(written) + 1; e.budget < 0 {
		return "", fmt.Errorf("limit-exceeded: variables expand to more than %d bytes", MaxExpansion)
	}
	filled = variable.ReplaceAllStringFunc(written, func(match string) string {
		if match == "$$" || err != nil {
			return "$"
		}
		var value string
		value, err = e.value(strings.Trim(match, "${} \t"))
		return value
	})
	return filled, err
}

func (e *expansion) value(name string) (string, error) {
	for scope := e.innermost; scope != nil; scope = scope.outer {
		if argument, isArgument := scope.arguments[name]; isArgument {
			return e.spell(name, argument)
		}
		if written, isEntry := scope.environment[name]; isEntry && !slices.Contains(e.open, openEntry{scope, name}) {
			e.open = append(e.open, openEntry{scope, name})
			defer func() { e.open = e.open[:len(e.open)-1] }()
			return e.text(written)
		}
	}
	if e.innermost.has(name) {
		return "", fmt.Errorf("'%s' is defined in terms of itself", name)
	}
	return "", UnknownVariable{name}
}

// jinja renders what is not a variable of the job: env_var, the project's vars and target.
func (v *Variables) jinja(written string) (string, error) {
	p := v.project
	scope := render.Scope{Target: p.Target.Public, Vars: p.Root().Vars, Env: p.Options.Env, ProjectName: p.Name}
	source := v.Template(text.Excerpt{Text: written})
	for _, tag := range tags.FindAllString(source.Text, -1) {
		if value, _ := render.Expand(scope, text.Excerpt{Text: tag}); value == "" && strings.Contains(written, "/") {
			return "", fmt.Errorf("%s is empty, which would leave a gap in '%s'", tag, written)
		}
	}
	value, err := expandKnown(scope, source)
	return data.String(value), err
}

var tags = regexp.MustCompile(`\{\{.*?\}\}`)

// Value gives a scalar with its type: that of the YAML, or of the variable when it is one alone.
func (v *Variables) Value(written *y.Node) (Argument, error) {
	if !written.Is(y.String) {
		return Argument{Value: written.Data()}, nil
	}
	if !hasVariables(written.Text) {
		return Argument{written.Text, "string"}, nil
	}
	return v.argument(written.Text)
}

var wholeNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})$`)

// SQL puts variables into rendered SQL as values: inside a string or a quoted name as part of its text, and
// elsewhere as a literal, which is a number for an entry of the environment that is one.
func (v *Variables) SQL(rendered string, d *dialect.Dialect, literal func(Argument) string) (string, error) {
	var filled strings.Builder
	copied := 0
	for token := range syntax.Lex(rendered, d.Grammar) {
		written := token.Span.In(rendered)
		if !strings.Contains(written, "$") || token.Kind == syntax.TokenComment {
			continue
		}
		replacement, err := v.token(token.Kind, written, literal)
		if err != nil {
			return "", err
		}
		filled.WriteString(rendered[copied:token.Span.Start] + replacement)
		copied = int(token.Span.End)
	}
	return filled.String() + rendered[copied:], nil
}

func (v *Variables) token(kind syntax.TokenKind, written string, literal func(Argument) string) (filled string, err error) {
	if kind == syntax.TokenParam && variable.MatchString(written) {
		argument, err := v.argument(written)
		return literal(argument), err
	}
	filled = variable.ReplaceAllStringFunc(written, func(match string) string {
		name := strings.Trim(match, "${} \t")
		if err != nil || !v.has(name) && !strings.HasPrefix(match, "${") {
			return match // SQL has dollar signs of its own, as in a JSON path.
		}
		quote := written[:1]
		if quote != "'" && quote != `"` {
			err = fmt.Errorf("$%s must stand alone, or inside plain quotes, and not in %s", name, written)
			return match
		}
		var value string
		value, err = v.Text(match)
		return strings.ReplaceAll(value, quote, quote+quote)
	})
	return filled, err
}

// argument gives the value of a variable that stands alone.
func (v *Variables) argument(written string) (Argument, error) {
	var only Argument
	filled, err := v.expand(written, func(_ string, argument Argument) (string, error) {
		only = argument
		return argument.String(), nil
	})
	switch {
	case only.Type != "" && only.String() == filled:
		return only, err
	case wholeNumber.MatchString(filled):
		return Parameter{Type: "integer"}.parse(filled)
	}
	return Argument{filled, "string"}, err
}

// ForTemplates gives the variables to Jinja, for its conditions and loops. Text that could end a quote or a value is
// unknown there, since Jinja would print it as SQL.
func (v *Variables) ForTemplates() map[string]any {
	values := map[string]any{}
	for scope := v; scope != nil; scope = scope.outer {
		for _, name := range slices.Concat(slices.Collect(maps.Keys(scope.arguments)), slices.Collect(maps.Keys(scope.environment))) {
			switch argument, _ := v.argument("${" + name + "}"); {
			case argument.Type == "integer", argument.Type == "float", argument.Type == "boolean":
				values[name] = argument.Value
			case argument.Type == "date", argument.Type == "timestamp", plainWord.MatchString(argument.String()):
				values[name] = argument.String()
			default:
				values[name] = data.Unknown{Reason: fmt.Sprintf("'%s' is not a plain word, so it can be used only as $%[1]s", name)}
			}
		}
	}
	return values
}

var plainWord = regexp.MustCompile(`^\w*$`)
