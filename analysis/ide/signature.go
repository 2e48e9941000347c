package ide

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// Signature is how a macro or a function is called.
type Signature struct {
	Name string
	// Params may have defaults, as in "places=2". They are nil for what is not called.
	Params      []string
	Description string
}

// Label is the signature as it is written.
func (s Signature) Label() string {
	if s.Params == nil {
		return s.Name
	}
	return s.Name + "(" + strings.Join(s.Params, ", ") + ")"
}

func paramName(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

// Help is the ways to call what is being called at a cursor.
type Help struct {
	Ways []Way
	// Best is the index of the likeliest way.
	Best int
}

// Way is one signature in a Help.
type Way struct {
	Signature
	// Text is the signature as it is shown, and Active the index of the parameter that is being given.
	Text   string
	Active int
}

// SignatureAt finds the call around a cursor. It gives no ways if there is none, or it isn't known.
func (v *View) SignatureAt(path string, offset int) Help {
	file := v.File(path)
	if file == nil {
		return Help{}
	}
	c := v.cursorAt(file, offset)
	call := c.call()
	switch c.place {
	case inJinjaTag, inJinjaString:
		if signature, found := v.jinjaSignature(v.packageOf(file), call.callee); found {
			return Help{Ways: []Way{{signature, signature.Label(), signature.paramFor(call)}}}
		}
	case inSQLText, inSQLString:
		if function := v.function(call.callee); function != nil {
			return c.functionHelp(function, call)
		}
		if own, found := v.ownFunction(call.callee); found && own.Params != nil {
			return Help{Ways: []Way{{Signature{own.Name, own.Params, own.Description}, ownLabel(own), call.argument}}}
		}
	}
	return Help{}
}

func (s Signature) paramFor(call openCall) int {
	if named := slices.IndexFunc(s.Params, func(param string) bool { return paramName(param) == call.keyword }); named >= 0 {
		return named
	}
	if last := len(s.Params) - 1; last >= 0 && strings.HasSuffix(s.Params[last], "...") {
		return min(call.argument, last)
	}
	return call.argument
}

func (v *View) jinjaSignature(from *project.Package, callee string) (Signature, bool) {
	namespace, name, qualified := strings.Cut(callee, ".")
	if !qualified {
		namespace, name = "", callee
	}
	if global, found := findGlobal(callee); found {
		return global, true
	}
	if macro := v.findMacro(from, namespace, name); macro != nil {
		return macroSignature(macro), true
	}
	return Signature{}, false
}

func macroSignature(macro *render.Macro) Signature {
	return Signature{Name: macroName(macro), Params: append([]string{}, macro.Parameters()...)}
}

// macroName is what a template calls a macro. Of dbt's own we hold the version that others override.
func macroName(macro *render.Macro) string {
	if macro.Package == nil {
		return strings.TrimPrefix(macro.Name, "default__")
	}
	return macro.Name
}

// findMacro also finds dbt's own macros.
func (v *View) findMacro(from *project.Package, namespace, name string) *render.Macro {
	macro := v.Macros.Find(from, namespace, name)
	if macro == nil && (namespace == "" || namespace == "dbt") {
		return render.BuiltinMacro(name)
	}
	return macro
}

func findGlobal(name string) (Signature, bool) {
	if at := slices.IndexFunc(globals, func(global Signature) bool { return global.Name == name }); at >= 0 {
		return globals[at], true
	}
	return Signature{}, false
}

// globals are the names of dbt's context that people write.
var globals = []Signature{
	{"ref", []string{"name", "version=none"}, "The table of a model, seed or snapshot. A package's name may come first."},
	{"source", []string{"source_name", "table_name"}, "A table that a source declares."},
	{"config", []string{"settings..."}, "Says how this model is built."},
	{"var", []string{"name", "default=none"}, "A variable of the project."},
	{"env_var", []string{"name", "default=none"}, "A variable of the environment or of the .env file."},
	{"doc", []string{"name"}, "The text of a docs block, in a description."},
	{"is_incremental", []string{}, "True when this build adds to a table that exists."},
	{"run_query", []string{"sql"}, "Runs a query in a build. Analysis never runs it."},
	{"log", []string{"message", "info=false"}, "Writes a message to the build's log."},
	{"return", []string{"value"}, "Ends a macro with a value."},
	{"tojson", []string{"value"}, "A value as JSON text."},
	{"fromjson", []string{"text"}, "The value of JSON text."},
	{"adapter.get_columns_in_relation", []string{"relation"}, "A table's columns. Analysis answers with those that it inferred."},
	{"adapter.get_relation", []string{"database", "schema", "identifier"}, "A table or view, or none if it doesn't exist."},
	{"adapter.dispatch", []string{"macro_name", "macro_namespace=none"}, "The version of a macro for the target's engine."},
	{"adapter.quote", []string{"name"}, "A name in the engine's quotes."},
	{"exceptions.raise_compiler_error", []string{"message"}, "Stops with an error."},
	{"exceptions.warn", []string{"message"}, "Reports a warning."},
	{"adapter", nil, "The connection's helpers."},
	{"exceptions", nil, "Reports errors and warnings."},
	{"this", nil, "This model's own table."},
	{"target", nil, "The connection: its name, type, database and schema."},
	{"execute", nil, "False while refs and config are being found, and true afterwards."},
	{"model", nil, "This model's node."},
	{"graph", nil, "Every node of the project."},
	{"invocation_id", nil, "The id of this run."},
	{"run_started_at", nil, "When this run began."},
}
