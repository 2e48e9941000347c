package dbt

import (
	"regexp"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// pythonToken matches comments and strings, so that the calls and brackets it also matches are outside them.
var pythonToken = regexp.MustCompile(`#[^\n]*|(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\bdbt\.(?:ref|source|config)\s*\(|[()]`)

var modelFunction = regexp.MustCompile(`\bdef\s+model\s*\(`)

// readPython declares a Python model. dbt too finds its references and config in the text, so they must be literals.
func (f *fileReader) readPython(file text.Excerpt) {
	model := f.declareFile(project.Model)
	model.Python, model.Config = true, materialized("table") // In dbt this beats the project file.
	code := []byte(file.Text)
	start, depth := 0, 0
	for _, at := range pythonToken.FindAllStringIndex(file.Text, -1) {
		switch token := file.Text[at[0]:at[1]]; {
		case token[0] == '#':
			copy(code[at[0]:], strings.Repeat(" ", len(token)))
		case token[0] == 'd' && depth == 0:
			start, depth = at[0], 1
		case depth > 0 && strings.HasSuffix(token, "("):
			depth++
		case depth > 0 && token == ")":
			if depth--; depth == 0 {
				span := text.SpanOf(start, at[1])
				f.readPythonCall(model, text.Excerpt{File: file.File, Text: string(code[start:at[1]]), Pieces: []text.Piece{{From: span}}})
			}
		}
	}
	if strings.TrimSpace(string(code)) != "" && !modelFunction.Match(code) {
		f.report(diag.Warningf(diag.DbtRefuses, model.Location, "dbt refuses a Python model with no function model(dbt, session)").
			WithHelp("If the file is no model, list it in .dbtignore."))
	}
}

func (f *fileReader) readPythonCall(model *project.Resource, call text.Excerpt) {
	if arguments, isConfig := strings.CutPrefix(call.Text, "dbt.config"); isConfig {
		// Python's literals are Jinja's too. What is no literal fails, and is left for dbt to refuse.
		value, _ := render.Expand(f.Scope, text.Excerpt{Text: "{{ dict" + arguments + " | as_native }}"})
		settings, _ := value.(data.Map)
		model.Overrides, model.Written.Calls = model.Overrides.Merge(settings), append(model.Written.Calls, settings)
	} else if reference, found := project.ParseCall(call); found {
		model.References = append(model.References, reference)
	}
}
