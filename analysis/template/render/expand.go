package render

import (
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// Scope is what Jinja in a YAML string can see.
type Scope struct {
	// Target is nil in a profile, which has no `target`.
	Target      data.Map
	Vars        data.Map
	Env         map[string]string
	ProjectName string
	// Invocation is nil unless the project is compiled for one run.
	Invocation *project.Invocation
	// Secrets allows DBT_ENV_SECRET_ variables, as dbt does in profiles and package lists alone.
	Secrets bool
}

// MayReadInvocation reports whether Jinja in a YAML string, which can call no macro, names what a run has anew.
func MayReadInvocation(template string) bool {
	return slices.ContainsFunc([]string{"run_started_at", "invocation_", "datetime", "flags"}, func(name string) bool {
		return strings.Contains(template, name)
	})
}

// Expand renders Jinja in a YAML string. A lone {{ }} keeps its value's type. What can't be known is data.Unknown.
func Expand(scope Scope, source text.Excerpt) (any, []diag.Diagnostic) {
	if !jinja.HasTags(source.Text) {
		return source.Text, nil
	}
	r := &renderer{scope: scope}
	template := jinja.Parse(source.File, source.Text)
	var value any
	out := r.run(source, template, func(s *jinja.State) jinja.Value {
		result := native(s, template, s.Evaluate(template))
		if unknown := s.UnknownIn(result); unknown != nil {
			result = unknown
		}
		value = s.ToData(result)
		return nil
	})
	if len(out.Errors) > 0 {
		value = data.Unknown{Reason: "its template has an error"}
	}
	for i := range out.Errors {
		// A message may quote a value, and a search would miss a secret that was escaped, cut or changed on the way.
		if d := &out.Errors[i]; r.secret != "" && d.Code == diag.JinjaError {
			d.Message = "This template fails. The cause is not shown, because it reads the secret '" + r.secret + "'"
		}
	}
	return value, out.Errors
}

// native applies the as_bool, as_number, as_native and as_text filters, which dbt honours only in YAML.
func native(s *jinja.State, template *jinja.Template, value jinja.Value) jinja.Value {
	marker := ""
	jinja.Walk(template.Body, func(n jinja.Node) bool {
		tag, isPrint := n.(*jinja.Print)
		if isPrint {
			if filter, isFilter := tag.Value.(*jinja.Filter); isFilter && strings.HasPrefix(filter.Name, "as_") {
				marker = filter.Name
			}
		}
		return !isPrint
	})
	if _, isUndefined := value.(*jinja.Undefined); isUndefined || marker == "as_text" {
		return s.Str(value)
	}
	written, isString := value.(string)
	if marker == "" || !isString || s.UnknownIn(value) != nil {
		return value
	}
	if literal := jinja.ParseExpression("", written); isLiteral(literal) {
		return s.Evaluate(literal)
	}
	if marker == "as_native" {
		return value
	}
	return s.Raise(diag.Errorf(diag.JinjaError, text.Location{Span: text.SpanOf(0, len(template.Source))}, "'%s' can't convert %s", marker, s.Repr(written)))
}

func isLiteral(t *jinja.Template) bool {
	literal := len(t.Errors) == 0
	jinja.Walk(t.Body, func(n jinja.Node) bool {
		switch n.(type) {
		case *jinja.Print, *jinja.Literal, *jinja.Sequence, *jinja.DictExpr, *jinja.Unary:
		default:
			literal = false
		}
		return literal
	})
	return literal
}

// docMark surrounds the index of a doc() call in a description until all of it is rendered.
const docMark = "\x00"

// Description renders a description, leaving the docs blocks that it calls to be put in later.
func Description(scope Scope, source text.Excerpt) (project.Description, []diag.Diagnostic) {
	if !jinja.HasTags(source.Text) {
		return project.Description{Text: source.Text}, nil
	}
	r := &renderer{scope: scope, describing: true}
	template := jinja.Parse(source.File, source.Text)
	out := r.run(source, template, func(s *jinja.State) jinja.Value { return s.Include(template) })
	if len(out.Errors) > 0 || len(out.Holes) > 0 {
		return project.Description{Text: source.Text}, out.Errors
	}
	var description project.Description
	var written strings.Builder
	rendered := out.Text
	if strings.HasSuffix(source.Text, "\n") {
		// Jinja drops a template's last line break, which YAML's | leaves there.
		rendered = strings.TrimSuffix(rendered, "\n")
	}
	for i, part := range strings.Split(rendered, docMark) {
		if index, err := strconv.Atoi(part); i%2 == 1 && err == nil && 0 <= index && index < len(r.docs) {
			description.Docs = append(description.Docs, r.docs[index])
			description.Docs[len(description.Docs)-1].At = written.Len()
		} else {
			written.WriteString(part)
		}
	}
	description.Text = written.String()
	return description, nil
}

func doc(r *renderer, c *jinja.Call) jinja.Value {
	if !r.describing {
		return &jinja.Unknown{Reason: "doc() is only resolved in descriptions"}
	}
	use := project.DocUse{Name: c.Str(c.Need(0, "name")), Location: r.source.Locate(c.Site().Span)}
	if len(c.Args) > 1 {
		use.Package, use.Name = use.Name, c.Str(c.Args[1])
	}
	if place, spelled := c.Place(use.Name); spelled {
		use.Location = r.source.Locate(place)
	}
	r.docs = append(r.docs, use)
	return docMark + strconv.Itoa(len(r.docs)-1) + docMark
}
