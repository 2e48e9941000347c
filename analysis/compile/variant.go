package compile

import (
	"context"
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Variant is one rendering of a template, parsed and bound. Tree and Result are nil when the render failed.
type Variant struct {
	Output *render.Output
	Tree   *syntax.Tree
	Result *bind.Result
	// Dialect is the one that the SQL was read in: the project's, or one that was inferred.
	Dialect *dialect.Dialect

	// findings replace those of the render, the parser and the binder once judged is set.
	findings []diag.Diagnostic
	judged   bool
	// otherMacros are those that a render with no guesses looked for.
	otherMacros []string
}

func (v *Variant) judge(found []diag.Diagnostic) { v.findings, v.judged = found, true }

// release gives back the memory of a variant that nobody will read.
func (v Variant) release() {
	if v.Tree != nil {
		v.Result.Release()
		v.Tree.Release()
	}
}

// Inspect renders and binds a node again, keeping the detail that the editor needs and a snapshot drops.
// The first variant is the full build; an incremental model may have a second. A node with no SQL has none.
func Inspect(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) []Variant {
	return binding{asAnalysed(s, node), node, true}.variants(ctx)
}

// InspectText is Inspect for another text of the node's template.
func InspectText(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, template text.Excerpt) []Variant {
	changed := *node.Resource
	changed.Template = template
	return Inspect(ctx, asAnalysed(s, node), detached(s, node.ID, &changed))
}

// Inline makes a model, which is in no snapshot, of a query that may use refs.
func Inline(s *snapshot.Snapshot, query string) *snapshot.Node {
	const name = "inline_query"
	node := detached(s, name, &project.Resource{
		Kind: project.Model, Package: s.Project.Root(), Name: name, FQN: []string{s.Project.Name, name},
		Config:   project.Config{}.Merge(data.Of("materialized", "ephemeral")),
		Location: text.Location{File: name}, Template: text.Excerpt{File: name, Text: query}, Properties: &project.Properties{},
	})
	node.Analysis = Analyze(context.Background(), s, node)
	return node
}

func detached(s *snapshot.Snapshot, id project.ID, resource *project.Resource) *snapshot.Node {
	node := &snapshot.Node{ID: id, Resource: resource, Discovery: render.Discover(s.Project, s.Macros, resource), Analysis: snapshot.NoColumns}
	node.Links = Link(s, node)
	return node
}

// Query renders and binds SQL that belongs to a node without being its template, such as a cube's.
// It sees the columns of the node's parents.
func Query(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, template text.Excerpt) (Variant, []diag.Diagnostic) {
	b := binding{s, node, true}
	request := render.Request{Template: &template}
	variant := b.checked(ctx, b.render(ctx, request), request, nil)
	return variant, variant.Diagnostics()
}

type binding struct {
	snapshot *snapshot.Snapshot
	node     *snapshot.Node
	detail   bool
}

func (b binding) variants(ctx context.Context) []Variant {
	output := b.node.Discovery.Output
	if spec, isComposed := b.node.Spec.(Composed); isComposed {
		output = spec.Compose(ctx, b.snapshot, b.node)
	} else if b.node.Discovery.NeedsSecondPass || output != nil && output.ReadAdapter && b.snapshot.IsAsInferred() {
		output = b.render(ctx, render.Request{})
	}
	if output == nil {
		return nil
	}
	full := b.checked(ctx, output, render.Request{}, nil)
	if !output.AskedIncremental || b.node.Config().Materialized() != "incremental" {
		return []Variant{full}
	}
	var existing *bind.Signature
	if full.Result != nil {
		// The table may date from an older text of the model, so its columns are likely rather than certain.
		likely := *full.Result.Signature
		likely.Advisory = true
		existing = &likely
	}
	request := render.Request{Incremental: true}
	incremental := b.render(ctx, request)
	if incremental.SQL != output.SQL || len(incremental.Diagnostics) > 0 {
		return []Variant{full, b.checked(ctx, incremental, request, existing)}
	}
	return []Variant{full}
}

func (b binding) render(ctx context.Context, request render.Request) *render.Output {
	s := b.snapshot
	request.Subject, request.Graph = b.node.Entry(), s.GraphFor(b.node)
	if !b.detail {
		// The compiler drops an analysis that a keystroke interrupts, and the keystroke waits for it to end.
		request.Unwanted = ctx.Done()
	}
	return render.Render(ctx, s.Project, s.Macros, request)
}

func (b binding) bind(output *render.Output, this *bind.Signature) Variant {
	d := b.snapshot.Project.Dialect
	if output.Failed {
		return Variant{Output: output, Dialect: d}
	}
	tree := syntax.Parse(output.SQL, d.Grammar)
	if len(output.Approximations) > 0 {
		fitApproximations(tree, output)
	}
	tables := make(map[string]*render.Table, len(output.Tables))
	for i, table := range slices.Backward(output.Tables) {
		tables[table.Written] = &output.Tables[i]
	}
	return Variant{Output: output, Tree: tree, Dialect: d, Result: lint.Query(bind.Input{
		Transient: !b.node.Kind.IsRelation() || isEphemeral(b.node), Preamble: preamble(b.node.Config()),
		Tree: tree, SQL: output.SQL, Dialect: d, Holes: output.Holes, Detail: b.detail, Declared: declaredFunctions(b.snapshot, d),
		Catalog: func(written string) *bind.Table {
			if table := tables[written]; table != nil {
				return b.table(table, this)
			}
			return listedTable(b.snapshot, project.ID(written))
		},
	})}
}

// preamble is the SQL that runs before a query, and may declare variables for it.
func preamble(config project.Config) string {
	statements := config.String("sql_header")
	for _, hook := range config.Hooks("pre_hook") {
		statements += "\n" + hook.SQL
	}
	return statements
}

var (
	ownTable   = &bind.Signature{OpenBecause: "it is the model's own table"}
	notFound   = &bind.Signature{OpenBecause: "its reference is not resolved"}
	notOrdered = &bind.Signature{OpenBecause: "it is on a cycle, or is not a declared dependency"}
)

func (b binding) table(written *render.Table, this *bind.Signature) *bind.Table {
	if written.This {
		if this == nil {
			this = ownTable
		}
		return &bind.Table{Name: b.node.Name, Identifier: b.node.Relation().Identifier, Signature: this}
	}
	target := b.snapshot.Resolve(b.node.Resource, &written.Reference)
	if target == nil {
		return &bind.Table{Name: written.Reference.LookupName(), Identifier: written.Reference.Name, Signature: notFound}
	}
	table := &bind.Table{Node: target.ID, Name: target.DisplayName(), Identifier: qualifier(target), Signature: notOrdered}
	if b.node.Follows(target.ID) {
		table.Signature = target.Signature
		describeStorage(table, target)
	}
	return table
}

func qualifier(node *snapshot.Node) string {
	if isEphemeral(node) {
		return ephemeralName(node)
	}
	return node.Relation().Identifier
}

// Diagnostics are the findings of the second render, the parser and the binder, at their places in the file.
func (v Variant) Diagnostics() []diag.Diagnostic {
	if v.judged {
		return slices.Clone(v.findings)
	}
	found := slices.Clone(v.Output.Diagnostics)
	if v.Tree == nil {
		return found
	}
	for _, e := range slices.Concat(v.Tree.Errors, v.Tree.Refusals) {
		at, exact := v.Output.Locate(e.Span)
		d := diag.Diagnostic{Location: at, Code: diag.SQLSyntax, Severity: diag.Error, Message: e.Message, Help: e.Help}
		if e.Limit {
			d.Code = diag.LimitExceeded
		}
		if exact && e.Replacement != "" {
			d.Fixes = []diag.Fix{diag.ChangeTo(at.Span, e.Replacement)}
		}
		found = append(found, d)
	}
	for _, problem := range v.Result.Problems {
		if d, isShown := v.locate(problem); isShown {
			found = append(found, d)
		}
	}
	for i := range found {
		found[i].Message = v.Output.WithoutPlaceholders(found[i].Message)
	}
	return found
}

// locate leads a problem from the rendered SQL back to the file.
func (v Variant) locate(problem bind.Problem) (_ diag.Diagnostic, isShown bool) {
	at, exact := v.Output.Locate(problem.Span)
	if !exact && (problem.Severity == diag.Hint || problem.OnlyIfWritten) {
		// Nobody can tidy up from here what a macro wrote.
		return diag.Diagnostic{}, false
	}
	d := diag.Diagnostic{Location: at, Code: problem.Code, Severity: problem.Severity, Message: problem.Message, Help: problem.Help}
	if problem.Name != "" {
		fixable := at.Span
		if !exact {
			fixable = text.Span{}
		}
		d = d.Suggest(problem.Name, fixable, slices.Values(problem.Candidates))
	}
	if fixed, exact := v.Output.Locate(problem.Fix.Span); problem.Fix.Title != "" && exact && fixed.File == at.File {
		d.Fixes = append(d.Fixes, diag.Fix{Title: problem.Fix.Title, Span: fixed.Span, NewText: problem.Fix.NewText})
	}
	for _, note := range problem.Related {
		place, _ := v.Output.Locate(note.Span)
		d.Related = append(d.Related, diag.Note{Location: place, Message: note.Message, Join: note.Join})
	}
	return d, true
}
