package render

import (
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// Many projects work out their settings in a macro that every model calls. If such a macro takes no arguments and reads
// nothing of the model, analysis runs it once: in a trial, where any other name than those below spoils the result.

var sameForEveryResource = strings.Fields(`var env_var target execute project_name dbt_version context builtins log print
	tojson fromjson toyaml fromyaml set set_strict zip zip_strict local_md5 modules exceptions`)

// constantKey is all that the result of a constant macro depends on, besides the macros and the settings.
type constantKey struct {
	macro     *jinja.Macro
	from      *project.Package
	pass      pass
	noGuesses bool
}

// constantCall is a macro's result, and the marks that the call leaves on its render.
type constantCall struct {
	value                       jinja.Value
	holes                       []jinja.Hole
	steps                       int
	macroNames                  []string
	needsSecondPass, readTarget bool
	readAdapter                 bool
	guesses                     Guesses
}

// leastRememberedSteps is the work from which copying a result beats making it again.
const leastRememberedSteps = 200

// Remembered implements jinja.Rememberer.
func (r *renderer) Remembered(s *jinja.State, macro *jinja.Macro) (jinja.Value, bool) {
	if r.pass == expanding || r.Run != nil || r.trial != nil || r.resource.Kind == project.Operation {
		return nil, false
	}
	key := constantKey{macro, r.resource.Package, r.pass, r.NoGuesses}
	stored, tried := r.macros.constants.Load(key)
	if !tried {
		stored, _ = r.macros.constants.LoadOrStore(key, r.tryAsConstant(macro))
	}
	call := stored.(*constantCall)
	if call == nil || call.readTarget && jinja.WasChanged(r.values["target"].value) {
		return nil, false
	}
	for _, name := range call.macroNames {
		r.lookedFor(name)
	}
	r.needsSecondPass, r.readTarget = r.needsSecondPass || call.needsSecondPass, r.readTarget || call.readTarget
	r.out.ReadAdapter, r.out.Guesses = r.out.ReadAdapter || call.readAdapter, r.out.Guesses|call.guesses
	s.Spend(call.steps)
	return s.Adopt(call.value, call.holes), true
}

// tryAsConstant returns nil for a macro that is no constant, or is not worth remembering.
func (r *renderer) tryAsConstant(macro *jinja.Macro) *constantCall {
	apart := newRenderer(r.project, r.macros, r.pass, &Entry{Resource: &project.Resource{Package: r.resource.Package}})
	apart.NoGuesses = r.NoGuesses
	var steps int
	result := apart.run(text.Excerpt{}, &jinja.Template{}, func(s *jinja.State) jinja.Value {
		apart.trial = s
		value := s.Invoke(macro, nil)
		steps = s.Steps()
		return value
	})
	target, out := apart.values["target"].value, apart.out
	differsByRender := apart.readInvocation || apart.metUnsetVar || out.Volatile || out.AskedIncremental
	switch {
	case steps < leastRememberedSteps || steps > jinja.MaxSteps || len(result.Errors) > 0:
	case slices.ContainsFunc(result.Holes, func(hole jinja.Hole) bool { return !jinja.IsPlainData(hole.Unknown) }):
	case differsByRender || len(out.Approximations) > 0:
	case jinja.WasChanged(target) || !jinja.IsPlainData(result.Value, target):
	default:
		return &constantCall{
			value: result.Value, holes: result.Holes, steps: steps, macroNames: apart.macroNames, needsSecondPass: apart.needsSecondPass,
			readTarget: apart.readTarget, readAdapter: out.ReadAdapter, guesses: out.Guesses,
		}
	}
	return nil
}

// spoilTrial ends a trial, by using up its steps.
func (r *renderer) spoilTrial() jinja.Value {
	r.trial.Spend(jinja.MaxSteps + 1)
	return &jinja.Unknown{Reason: "it may differ between resources"}
}
