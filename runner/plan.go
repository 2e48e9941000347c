package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/materialize"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// BuildPlan is what a build would do, in an order in which it could.
type BuildPlan struct {
	Assets []*PlannedAsset `json:"assets"`
	// Tests counts those that would run.
	Tests int `json:"tests"`
}

// PlannedAsset is what a build would do with one asset.
type PlannedAsset struct {
	Name         string       `json:"name"`
	ResourceType project.Kind `json:"resource_type"`
	// Action is create, replace, incremental, rebuild, none, dbt or error.
	Action string `json:"action"`
	Reason string `json:"reason"`
	Stale  bool   `json:"stale"`
	// ResolutionStatus says how far a cursor's window is known: not_applicable, resolved, deferred or no_input_rows.
	ResolutionStatus     string   `json:"resolution_status"`
	Window               string   `json:"window,omitempty"`
	EmptyInputs          []string `json:"empty_inputs"`
	WaitingOnEmptyInputs bool     `json:"waiting_on_empty_inputs"`
	Warnings             []string `json:"warnings"`
	// DeferredInputs are what it would read from the target that the build defers to.
	DeferredInputs []string  `json:"deferred_inputs,omitempty"`
	Code           diag.Code `json:"code,omitempty"`

	Diagnostics []diag.Diagnostic `json:"-"`
}

// Failed reports whether the build is certain to fail.
func (p *BuildPlan) Failed() bool {
	return slices.ContainsFunc(p.Assets, func(asset *PlannedAsset) bool { return asset.Code != "" })
}

// Plan says what Build would do with the same options. It can only read.
func Plan(ctx context.Context, s *snapshot.Snapshot, options Options) (*BuildPlan, error) {
	if err := checkProject(s); err != nil {
		return nil, err
	}
	r, err := newRun(ctx, s, options, BuildCommand)
	if err != nil {
		return nil, err
	}
	p := &planner{Run: r, unsettled: map[project.ID]bool{}, redefined: map[project.ID]bool{}, plan: BuildPlan{Assets: []*PlannedAsset{}}}
	switch err := p.open(ctx, true); {
	case errors.Is(err, engine.ErrNoDriver):
		return p.walk(ctx, p.planForDbt)
	case err != nil:
		return nil, err
	}
	defer p.Close()
	defer p.dropSession()
	return p.walk(ctx, p.planOnSession)
}

// planOnSession keeps one session from asset to asset, until a template or an error may have changed it.
func (p *planner) planOnSession(ctx context.Context, node *snapshot.Node, asset *PlannedAsset) (err error) {
	if p.session == nil {
		if p.session, err = p.DB.Session(ctx); err != nil {
			return err
		}
	}
	a := p.Attempt(p.session, node)
	if err = p.planAsset(ctx, a, asset); err != nil {
		err = a.Explain(ctx, err)
	}
	if err != nil || a.RanStatements {
		p.dropSession()
	}
	return err
}

func (p *planner) dropSession() {
	if p.session != nil {
		p.session.Close()
		p.session = nil
	}
}

type planner struct {
	*Run
	plan    BuildPlan
	session *engine.Session
	// unsettled are the nodes whose rows the build may change, and redefined the views among the others that it would replace.
	unsettled, redefined map[project.ID]bool
}

// walk plans each asset after its ancestors.
func (p *planner) walk(ctx context.Context, plan func(context.Context, *snapshot.Node, *PlannedAsset) error) (*BuildPlan, error) {
	nodes, tasks := order(p.Snapshot, p.nodes)
	var fatal error
	for i, node := range nodes {
		isSelected := i < len(p.nodes)
		tasks[i].Run = func(ctx context.Context, _ int) error {
			if how := node.Materialization(); how == project.AsEphemeral || how == project.AsView || isSelected {
				p.unsettled[node.ID] = slices.ContainsFunc(node.Parents, func(id project.ID) bool { return p.unsettled[id] || p.redefined[id] })
			}
			if isSelected && node.Kind.IsTest() {
				p.plan.Tests++
			}
			if !isSelected || !node.IsWritten() {
				return nil
			}
			asset := &PlannedAsset{Name: node.DisplayName(), ResourceType: node.Kind, ResolutionStatus: "not_applicable", EmptyInputs: []string{}, Warnings: []string{}}
			p.plan.Assets = append(p.plan.Assets, asset)
			err := cmp.Or(attempt.CheckCompiles(p.Snapshot, node), plan(ctx, node, asset))
			if failure, isFailure := errors.AsType[*outcome.Failure](err); isFailure {
				asset.Action, asset.Code, asset.Reason, asset.Diagnostics = "error", failure.Code, failure.Message, failure.Diagnostics
				p.unsettled[node.ID], err = true, nil
			}
			return err
		}
	}
	schedule.Run(ctx, tasks, schedule.Options{FailFast: true, OnEnd: func(_ int, ended schedule.Outcome) { fatal = cmp.Or(fatal, ended.Err) }})
	return &p.plan, fatal
}

func (p *planner) planAsset(ctx context.Context, try *attempt.Attempt, asset *PlannedAsset) error {
	node, how := try.Node, try.Node.Materialization()
	if what := p.needsDbt(node); what != "" {
		asset.Action, asset.Reason = "dbt", "Runnel does not support "+what+", so your dbt builds it"
		asset.Stale, p.unsettled[node.ID] = p.Stale(ctx, node) != "", true
		return p.checkForDbt(node)
	}
	a, err := p.builder.Asset(try)
	if err != nil {
		return err
	}
	if err := p.checkTableIsOwn(node); err != nil {
		return err
	}
	if err := a.CheckKeepsHistory(ctx); err != nil {
		return err
	}
	for _, input := range p.DeferredInputs(node) {
		asset.DeferredInputs = append(asset.DeferredInputs, input.DisplayName())
	}
	kind, _ := p.kindAtStart(node)
	_, recorded := p.lastBuilt(node)
	stale := p.Stale(ctx, node)
	asset.Action, asset.Reason, asset.Stale = "replace", cmp.Or(stale, "it is selected, and has not changed"), stale != ""
	if kind == engine.Missing {
		asset.Action, asset.Reason = "create", "it is not built yet"
	} else if !recorded {
		asset.Reason = "it exists with no record of a build, and is adopted"
	}
	same := recorded && stale == ""
	if how == project.AsView {
		p.redefined[node.ID] = !same
	} else {
		p.unsettled[node.ID] = !same || how != project.AsSeed && how != project.AsImport
	}
	switch how {
	case project.AsIncremental:
		return p.planIncremental(ctx, a, asset)
	case project.AsSnapshot, project.AsImport:
		amends, err := a.ImportsOnto(ctx)
		if amends || how == project.AsSnapshot && kind == engine.Table && !a.FromNothing {
			asset.Action = "incremental"
		}
		return err
	}
	return nil
}

// rowsToCome is what follows FROM to read the rows that an input will have, or "" when only the build can tell.
func (p *planner) rowsToCome(ctx context.Context, a *materialize.Asset, input *snapshot.Node) (string, error) {
	switch {
	case p.unsettled[input.ID]:
		return "", nil
	case !p.redefined[input.ID]:
		return a.RelationSQL(ctx, input)
	}
	query, err := a.SubqueryOf(ctx, input)
	if err == nil {
		_, err = a.Session.Describe(ctx, "select * from "+query+" runnel_input")
	}
	if errors.Is(err, engine.ErrNoRelation) {
		return "", nil // A hook may create what the view reads.
	}
	return query, err
}

func (p *planner) planIncremental(ctx context.Context, a *materialize.Asset, asset *PlannedAsset) error {
	recipe := a.Recipe
	c, err := a.ChooseCourse(ctx)
	if err != nil {
		return err
	}
	if c.Rebuild {
		asset.Action = "rebuild"
	} else if c.Exists {
		asset.Action = "incremental"
	}
	asset.Reason, asset.Warnings = cmp.Or(c.Because, asset.Reason), append(asset.Warnings, c.AllWarnings()...)
	if recipe.Cursor == nil {
		return nil
	}
	sources := map[*snapshot.Node]string{}
	for _, input := range recipe.Cursor.Watermarks(p.options.Cursor) {
		node := recipe.Inputs[input.Name]
		if sources[node], err = p.rowsToCome(ctx, a, node); err != nil {
			return err
		} else if sources[node] == "" {
			asset.ResolutionStatus, asset.Reason = "deferred", asset.Reason+"; its window is decided once "+input.Name+" is built"
			return nil
		}
	}
	err = a.DecideWindow(ctx, c, func(_ context.Context, input *snapshot.Node) (string, error) { return sources[input], nil })
	asset.ResolutionStatus, asset.EmptyInputs = "resolved", append(asset.EmptyInputs, c.EmptyInputs...)
	if len(c.EmptyInputs) > 0 {
		asset.ResolutionStatus = "no_input_rows"
	}
	if err != nil {
		return err
	}
	asset.Warnings, asset.WaitingOnEmptyInputs = append([]string{}, c.AllWarnings()...), c.Waiting
	if len(c.Batches) > 0 {
		asset.Window = recipe.Cursor.Scale.Describe(c.Window)
		return nil
	}
	asset.Reason = c.Describe(recipe)
	if c.Exists {
		asset.Action, p.unsettled[a.Node.ID] = "none", false
	}
	return nil
}
