package jinja

import (
	"fmt"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

// Limits on one render. Past one it stops with a limit-exceeded error.
const (
	// MaxSteps bounds statements, loop turns and calls, and the work of operations on long values.
	MaxSteps = 25_000_000
	// MaxCallDepth bounds macros calling macros, and the nesting of values.
	MaxCallDepth = 250
	// MaxOutput bounds the rendered text and any one string, in bytes.
	MaxOutput = 32 << 20
	// MaxRange is the longest range(), as in Jinja's sandbox.
	MaxRange = 100_000

	maxIntegerBits = 1 << 14
	// bulk is how many items cost one step to visit. Text costs a step for every eight bytes made.
	bulk = 4
	// keptSteps is the cost of a value that is kept, so that the limit on steps bounds memory too.
	keptSteps = 8
	// reportSteps is the cost of a diagnostic, with its search for a near miss.
	reportSteps = 1000
)

// Host supplies what a template does not define itself.
type Host interface {
	// Global returns the value of a name.
	Global(name string) (Value, bool)
	// Missing answers a call of something undefined, normally with an error.
	Missing(c *Call, callee *Undefined) Value
}

// flow says why statements are being skipped.
type flow uint8

const (
	running flow = iota
	continuing
	breaking
	returning
	// raising unwinds to the root template's statement, or to a branch that may not run.
	raising
	aborting
)

// State is one render in progress. It belongs to one goroutine.
type State struct {
	host Host
	root *Template
	out  output
	frame
	// site is the innermost call in the root template that is being evaluated, while a macro runs.
	site text.Span
	// lastUser is the innermost call made from a named file, while a built-in macro runs.
	lastUser text.Location

	flow flow
	// carried is the value being returned or raised.
	carried Value
	// unsure is the Unknown that the running operation has depended on.
	unsure *Unknown
	doubts
	errors []diag.Diagnostic
	// failed holds after a runtime error: dbt would have stopped there, so later ones may be its echoes.
	failed bool
	// tolerant makes runtime errors Unknown. printing holds while a {{ }} turns its own value into text.
	tolerant, printing bool
	// insistent makes it an error to branch on an Unknown or to call one.
	insistent bool

	// unwanted, and the limit on steps, are looked at again once the steps pass nextLook.
	unwanted <-chan struct{}
	nextLook int

	steps, depth int
	calls        []*Call
	callCount    int
	freeScopes   []*scope
}

// frame is the part of the state that a macro call replaces.
type frame struct {
	template *Template
	scope    *scope
	// at is the node being evaluated.
	at   text.Span
	loop *loop
	// mayHaveReturned is set after a return in a branch that may not run; early is what it returned.
	mayHaveReturned *Unknown
	early           Value
}

// Output is what a render produced.
type Output struct {
	Text string
	// Value is what the work given to Run returned. Text and Map are set when it is a string.
	Value  Value
	Map    SourceMap
	Holes  []Hole
	Errors []diag.Diagnostic
}

var states = sync.Pool{New: func() any { return new(State) }}

// Run gives work a State whose errors and source map point into root. The result of work, as text, is the output.
func Run(root *Template, host Host, work func(s *State) Value) Output {
	s := states.Get().(*State)
	s.host, s.root, s.template = host, root, root
	value := work(s)
	result := Output{Value: value}
	if rendered, isString := value.(string); isString {
		result.Text, result.Map = rendered, s.mapOf(rendered)
	}
	result.Holes, result.Errors = s.holes, s.errors
	*s = State{out: s.out.emptied(), calls: s.calls, freeScopes: s.freeScopes}
	states.Put(s)
	return result
}

// Host is what was given to Run.
func (s *State) Host() Host { return s.host }

// Include renders a template in a scope of its own and returns its text.
// After an error in the root template it goes on with the next statement, leaving a hole.
func (s *State) Include(t *Template) Value {
	if len(t.Errors) > 0 && t != s.root {
		return s.Fail("%s", t.Errors[0].Message)
	}
	if s.failed = s.failed || len(t.Errors) > 0; s.failed && s.insistent {
		return skipped
	}
	return s.activate(t, nil, func() {
		// A return at the top has no macro to leave.
		if s.exec(t.Body); s.flow == returning {
			s.flow = running
		}
	})
}

// Evaluate is Include, except that a template of one {{ }} gives that expression's value rather than its text.
func (s *State) Evaluate(t *Template) Value {
	if len(t.Body) == 1 && len(t.Errors) == 0 {
		if only, isPrint := t.Body[0].(*Print); isPrint {
			return s.activate(t, nil, func() { s.Return(s.eval(only.Value)) })
		}
	}
	return s.Include(t)
}

// Return leaves the running macro with a value, as dbt's return() does.
func (s *State) Return(v Value) Value {
	if s.flow == running {
		s.flow, s.carried = returning, v
	}
	return skipped
}

// skipped is the value of expressions that are evaluated only to unwind.
var skipped = &Unknown{Reason: "not evaluated", Failed: true}

// Site is the place in the root template that is being evaluated: the call itself, or the call of the macro that makes it.
func (s *State) Site() text.Location {
	if s.template == s.root {
		return text.Location{File: s.root.File, Span: s.at}
	}
	return text.Location{File: s.root.File, Span: s.site}
}

// Here is the innermost place being evaluated that is in a file.
func (s *State) Here() text.Location {
	if s.template.File == "" && s.template != s.root {
		return s.lastUser
	}
	return text.Location{File: s.template.File, Span: s.at}
}

// InRoot reports whether the root template's own text is being evaluated, rather than a macro from another file.
func (s *State) InRoot() bool { return s.template == s.root }

// Report records a diagnostic at Site, with a note at the macro's line, unless the running code may not run at all.
func (s *State) Report(d diag.Diagnostic) {
	s.steps += reportSteps
	if s.Doubt() != nil || s.flow != running || len(s.errors) >= maxErrors {
		return
	}
	if here := s.Here(); !s.InRoot() && here.File != "" && here != s.Site() {
		d.Related = append(d.Related, diag.Note{Location: here, Message: "in this macro"})
	}
	if s.errors = append(s.errors, d); s.insistent {
		s.flow, s.carried = aborting, &Unknown{Reason: d.Message, Failed: true}
	}
}

// Fail is a runtime error. In code that may not run, it only makes the result Unknown.
func (s *State) Fail(format string, args ...any) Value {
	if s.unsure != nil {
		return s.unsure
	}
	if doubt := s.Doubt(); doubt != nil {
		return s.dependOn(doubt)
	}
	if s.tolerant {
		return s.dependOn(&Unknown{Reason: fmt.Sprintf(format, args...), Failed: true})
	}
	return s.Raise(diag.Errorf(diag.JinjaError, s.Site(), format, args...))
}

// Tolerate makes later runtime errors give Unknown and go on, as they mostly do while dbt parses a project.
func (s *State) Tolerate() { s.tolerant = true }

// Insist makes it an error to branch on an Unknown or to call one, and stops at the first error. It is for renders
// with effects, which must neither run code in doubt nor skip it in silence.
func (s *State) Insist() { s.insistent = true }

// refuses raises that error, if the render insists.
func (s *State) refuses(why *Unknown) bool {
	if s.insistent {
		s.Report(diag.Errorf(diag.JinjaError, s.Site(), "The template can't go on, because %s", why.Reason))
	}
	return s.insistent
}

// Printing tells a Printer that its text goes straight to the output, rather than into a string that may be examined.
func (s *State) Printing() bool { return s.printing }

// Raise reports an error and abandons the statement of the root template, or the branch that may not run, that led to it.
func (s *State) Raise(d diag.Diagnostic) Value {
	failure := &Unknown{Reason: d.Message, Failed: true}
	if s.flow == running {
		if s.failed {
			s.steps += reportSteps
		} else {
			s.Report(d)
		}
		s.failed = s.failed || s.Doubt() == nil
		s.flow, s.carried = max(s.flow, raising), failure
	}
	return s.dependOn(failure)
}

// Spend counts steps, and reports whether the render may go on.
func (s *State) Spend(steps int) bool {
	if s.steps += steps; s.steps > s.nextLook {
		s.lookAtLimits()
	}
	return s.flow != aborting
}

func (s *State) lookAtLimits() {
	const stepsBetweenLooks = 2000
	s.nextLook = min(s.steps+stepsBetweenLooks, MaxSteps)
	if s.steps > MaxSteps {
		s.Exceed("Rendering takes more than %d steps", MaxSteps)
	}
	select {
	case <-s.unwanted:
		s.flow, s.carried = aborting, &Unknown{Reason: "the render was given up", Failed: true}
	default:
	}
}

// GiveUpWhen ends the render soon after a channel is closed. Its output then means nothing.
func (s *State) GiveUpWhen(unwanted <-chan struct{}) { s.unwanted = unwanted }

// Afford reports whether a string of that many bytes may be made.
func (s *State) Afford(bytes int) bool {
	if bytes > MaxOutput {
		s.Exceed("Rendering makes more than %d MiB of text", MaxOutput>>20)
	}
	return s.Spend(min(bytes, MaxOutput) / 8)
}

// Exceed stops the render, because it has passed a limit.
func (s *State) Exceed(format string, limit int) {
	if s.flow == aborting {
		return
	}
	failure := &Unknown{Reason: fmt.Sprintf(format, limit), Failed: true}
	// Recursion that only an unknown value would have ended is no fault of the template's.
	if doubt := s.Doubt(); doubt != nil {
		failure = doubt
	} else {
		s.errors = append(s.errors, diag.Errorf(diag.LimitExceeded, s.Site(), "%s", failure.Reason))
	}
	s.flow, s.carried = aborting, failure
}

// descend counts a level of macro calls or of nested values. If it succeeds, ascend must follow.
func (s *State) descend() bool {
	if s.depth >= MaxCallDepth {
		s.Exceed("Macros or values are nested more than %d deep", MaxCallDepth)
	}
	if !s.Spend(1) {
		return false
	}
	s.depth++
	return true
}

func (s *State) ascend() { s.depth-- }

// scope holds variables. They are few, so a linear search beats a map.
type scope struct {
	parent *scope
	vars   []Kwarg
	// kept says that a macro refers to the scope, so it can't be reused.
	kept bool
}

func (s *State) pushScope(parent *scope) {
	if last := len(s.freeScopes) - 1; last >= 0 {
		s.scope, s.freeScopes = s.freeScopes[last], s.freeScopes[:last]
	} else {
		s.scope = new(scope)
	}
	s.scope.parent = parent
}

func (s *State) popScope() {
	done := s.scope
	if s.scope = done.parent; !done.kept {
		clear(done.vars)
		done.parent, done.vars = nil, done.vars[:0]
		s.freeScopes = append(s.freeScopes, done)
	}
}

func (sc *scope) keep() *scope {
	for outer := sc; outer != nil && !outer.kept; outer = outer.parent {
		outer.kept = true
	}
	return sc
}

func (sc *scope) set(name string, v Value) {
	for i := range sc.vars {
		if sc.vars[i].Name == name {
			sc.vars[i].Value = v
			return
		}
	}
	sc.vars = append(sc.vars, Kwarg{name, v})
}

func (sc *scope) get(name string) (Value, bool) {
	for ; sc != nil; sc = sc.parent {
		for i := range sc.vars {
			if sc.vars[i].Name == name {
				return sc.vars[i].Value, true
			}
		}
	}
	return nil, false
}

func (s *State) lookup(name string) Value {
	s.steps += len(s.scope.vars) / (16 * bulk)
	if v, found := s.scope.get(name); found {
		return v
	}
	if v, found := s.host.Global(name); found {
		return v
	}
	if v, found := globals[name]; found {
		return v
	}
	return &Undefined{Name: name, IsName: true}
}
