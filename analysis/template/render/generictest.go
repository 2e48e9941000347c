package render

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// bareCall matches an argument that dbt evaluates though it has no braces.
var bareCall = regexp.MustCompile(`^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$`)

func isTemplate(argument string) bool {
	return jinja.HasTags(argument) || strings.Contains(argument, "(") && bareCall.MatchString(argument)
}

// testMacro finds the macro of a generic test, or says why there is none.
func (r *renderer) testMacro() (jinja.Value, []diag.Diagnostic) {
	test := r.resource.Test
	name := "test_" + test.Macro
	if macro := r.findMacro(test.Namespace, name); macro != nil {
		return macro.Macro, nil
	}
	if builtin, found := builtins()[name]; found && (test.Namespace == "" || test.Namespace == "dbt") {
		return builtin, nil
	}
	if len(r.project.MissingPackages) > 0 {
		return &jinja.Unknown{Reason: "a package is not installed", Failed: true}, nil
	}
	var tests []string
	for macro := range r.macros.names(r.resource.Package, test.Namespace) {
		if bare, isTest := strings.CutPrefix(macro, "test_"); isTest {
			tests = append(tests, bare)
		}
	}
	at, written := r.resource.Location, strings.TrimPrefix(test.Namespace+"."+test.Macro, ".")
	var place text.Span
	if at.Span.Len() == len(written) {
		place = text.Span{Start: at.Span.End - int32(len(test.Macro)), End: at.Span.End}
	}
	d := diag.Errorf(diag.UnknownMacro, at, "Unknown test '%s'", written).Suggest(test.Macro, place, slices.Values(tests))
	return &jinja.Unknown{Reason: d.Message, Failed: true}, []diag.Diagnostic{d}
}

// discoverTest finds the references and config of a generic test. Those of dbt's own have only their arguments'.
func (r *renderer) discoverTest() []diag.Diagnostic {
	macro, problems := r.testMacro()
	for _, argument := range r.resource.Test.ArgumentTexts {
		if !isTemplate(argument.Text) {
			continue
		}
		source := argument.Excerpt
		template := parseArgument(source.File, source.Text)
		out := r.run(source, template, func(s *jinja.State) jinja.Value {
			s.Tolerate()
			return s.Evaluate(template)
		})
		problems = append(problems, out.Errors...)
	}
	if custom, isCustom := macro.(*jinja.Macro); isCustom {
		r.genericTest()
		return append(problems, r.checkTestArguments(custom, false)...)
	}
	if builtin := BuiltinMacro("test_" + r.resource.Test.Macro); builtin != nil && len(problems) == 0 {
		return r.checkTestArguments(builtin.Macro, true)
	}
	return problems
}

// checkTestArguments reports an argument that a test's macro lacks. Only of dbt's own is it known which can't be left out.
func (r *renderer) checkTestArguments(macro *jinja.Macro, isBuiltin bool) []diag.Diagnostic {
	test, at := r.resource.Test, r.resource.Location
	var names, missing []string
	for _, param := range macro.Definition.Params {
		name := param.Name.Name
		_, given := test.Arguments.Lookup(name)
		given = given || name == "model" || name == "column_name" && test.Column != ""
		if names = append(names, name); !given && param.Default == nil {
			missing = append(missing, name)
		}
	}
	for _, argument := range test.Arguments {
		if !macro.Accepts(argument.Key) {
			d := diag.Errorf(diag.JinjaError, at, "The test '%s' has no argument '%s'", test.Macro, argument.Key)
			return []diag.Diagnostic{d.Suggest(argument.Key, text.Span{}, slices.Values(names))}
		}
	}
	switch {
	case test.Column != "" && !macro.Accepts("column_name"):
		return []diag.Diagnostic{diag.Errorf(diag.JinjaError, at, "The test '%s' takes no column", test.Macro).WithHelp("List it under the model.")}
	case isBuiltin && len(missing) > 0:
		return []diag.Diagnostic{diag.Errorf(diag.JinjaError, at, "The test '%s' needs the argument '%s'", test.Macro, missing[0])}
	}
	return nil
}

func parseArgument(file, argument string) *jinja.Template {
	if jinja.HasTags(argument) {
		return jinja.Parse(file, argument)
	}
	return jinja.ParseExpression(file, argument)
}

// genericTest calls a test's macro.
func (r *renderer) genericTest() *Output {
	test := r.resource.Test
	macro, _ := r.testMacro()
	return r.finish(r.run(standingFor("", r.resource.Location), &jinja.Template{}, func(s *jinja.State) jinja.Value {
		if r.pass == discovering {
			s.Tolerate()
		}
		subquery, _ := r.Global("get_where_subquery")
		kwargs := []jinja.Kwarg{{Name: "model", Value: s.Invoke(subquery, []jinja.Value{r.testSubject(s)})}}
		if test.Column != "" {
			kwargs = append(kwargs, jinja.Kwarg{Name: "column_name", Value: test.Column})
		}
		for _, argument := range test.Arguments {
			if argument.Key != "model" && (argument.Key != "column_name" || test.Column == "") {
				kwargs = append(kwargs, jinja.Kwarg{Name: argument.Key, Value: argumentValue(s, argument.Value)})
			}
		}
		return s.Str(s.Invoke(macro, nil, kwargs...))
	}))
}

// testSubject calls ref or source by name, since a project may override them.
func (r *renderer) testSubject(s *jinja.State) jinja.Value {
	subject := r.resource.Test.Subject
	name, args := "ref", []jinja.Value{subject.Name}
	if subject.Group != "" {
		name, args = "source", []jinja.Value{subject.Group, subject.Name}
	}
	if r.findMacro("", name) == nil {
		return r.refer(s, subject)
	}
	var version []jinja.Kwarg
	if subject.Version != "" {
		version = append(version, jinja.Kwarg{Name: "version", Value: subject.Version})
	}
	override, _ := r.Global(name)
	return s.Invoke(override, args, version...)
}

func argumentValue(s *jinja.State, argument any) jinja.Value {
	switch argument := argument.(type) {
	case string:
		if isTemplate(argument) {
			template := parseArgument("", argument)
			return native(s, template, s.Evaluate(template))
		}
	case []any:
		list := jinja.NewList()
		for _, item := range argument {
			list.Items = append(list.Items, argumentValue(s, item))
		}
		return list
	case data.Map:
		dict := jinja.NewDict()
		for _, entry := range argument {
			dict.Set(entry.Key, argumentValue(s, entry.Value))
		}
		return dict
	}
	return jinja.FromData(argument)
}
