package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/handoff"
	"runnel/runner/outcome"
)

// OperationCommand is what templates are told is running in RunOperation.
const OperationCommand = "run-operation"

// Operation is a call of one macro.
type Operation struct {
	// Macro is "name" or "package.name".
	Macro     string
	Arguments data.Map
	// Print is given each line that the macro logs or prints.
	Print func(line string)
}

// RunOperation calls a macro with the warehouse at hand. As in dbt, what the macro returns or writes is not run.
func RunOperation(ctx context.Context, s *snapshot.Snapshot, options Options, operation Operation) (*outcome.Report, error) {
	if err := checkProject(s); err != nil {
		return nil, err
	}
	r, err := newRun(ctx, s, options, OperationCommand)
	if err != nil {
		return nil, err
	}
	node, call, err := findOperation(r.Snapshot, operation.Macro)
	if err != nil {
		return nil, err
	}
	r.total = 1
	if show := operation.Print; show != nil {
		operation.Print = func(line string) { show(text.Mask(line, r.Snapshot.Project.Target.Secrets)) }
	}
	switch err = r.open(ctx, false); {
	case errors.Is(err, engine.ErrNoDriver):
		var result *outcome.Result
		if result, err = handoff.RunOperation(ctx, r.Invocation, node, operation.Macro, operation.Arguments, operation.Print); err == nil {
			r.end(result)
		}
	case err == nil:
		err = errors.Join(r.callMacro(ctx, node, call, operation), r.Close())
	}
	if len(r.report.Results) == 0 {
		return nil, err
	}
	return r.wrapUp(ctx, err), nil
}

func (r *Run) callMacro(ctx context.Context, node *snapshot.Node, call string, operation Operation) error {
	ctx, release := r.options.WithinRunLimit(ctx)
	defer release()
	return r.WithSession(ctx, func(session *engine.Session) error {
		a := r.Attempt(session, node)
		r.end(a.Settle(ctx, func(ctx context.Context) error {
			_, err := a.Render(ctx, attempt.Rendering{
				Template:  &text.Excerpt{File: node.File(), Text: "{% do " + call + "(**runnel_arguments) %}", Pieces: []text.Piece{{From: node.Location.Span}}},
				Variables: map[string]any{"runnel_arguments": append(data.Map{}, operation.Arguments...)}, Log: operation.Print,
			})
			return err
		}))
		return nil
	})
}

// findOperation gives a node that stands for a macro, and the macro's name in a template. A bare name is looked for
// in the project, then in its packages, and then among dbt's own.
func findOperation(s *snapshot.Snapshot, written string) (node *snapshot.Node, call string, err error) {
	packageName, name, isQualified := strings.Cut(written, ".")
	if !isQualified {
		packageName, name = "", written
	}
	for _, pkg := range s.Project.Packages {
		if macro := s.Macros.Find(nil, pkg.Name, name); macro != nil && (!isQualified || pkg.Name == packageName) {
			return compile.Operation(s, pkg, name, macro.Location), pkg.Name + "." + name, nil
		}
	}
	if (!isQualified || packageName == "dbt") && render.BuiltinMacro(name) != nil {
		return compile.Operation(s, s.Project.Root(), name, text.Location{File: string(project.Operation)}), "dbt." + name, nil
	}
	var names []string
	for macro := range s.Macros.All() {
		names = append(names, macro.Name, macro.Package.Name+"."+macro.Name)
	}
	return nil, "", fmt.Errorf("there is no macro '%s'%s", written, diag.DidYouMean(written, slices.Values(names)))
}
