package jobspec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

var noRelation = &bind.Signature{OpenBecause: "it is no relation"}

// Analyze checks a target or a job against the rest of the project.
func Analyze(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) *snapshot.Analysis {
	c := &checker{ctx: ctx, snapshot: s, node: node, Spec: SpecOf(node.Resource), analysis: &snapshot.Analysis{Signature: noRelation}}
	if node.Kind == project.Job {
		c.analysis.ReadGraph = true
		c.checkJob(Resolve(s, node))
	} else {
		c.checkTarget()
	}
	return c.analysis
}

type checker struct {
	ctx      context.Context
	snapshot *snapshot.Snapshot
	node     *snapshot.Node
	*Spec
	analysis *snapshot.Analysis
}

func (c *checker) report(found ...diag.Diagnostic) {
	c.analysis.AnalysisDiagnostics = append(c.analysis.AnalysisDiagnostics, found...)
}

func (c *checker) refuse(at *y.Node, format string, args ...any) {
	c.report(badValue(cmp.Or(at.Head(), c.node.Location), fmt.Errorf(format, args...)))
}

// badValue makes a sentence of an error that a run would give.
func badValue(at text.Location, err error) diag.Diagnostic {
	message := err.Error()
	return diag.Errorf(diag.BadValue, at, "%s", strings.ToUpper(message[:1])+message[1:])
}

func (c *checker) checkJob(j *Job) {
	s := c.snapshot
	for _, entry := range c.Fields.Get("targets").Items() {
		if !entry.Is(y.Scalar) || Find(s, project.JobTarget, entry.Text) != nil {
			continue
		}
		if model := FindRelation(s, c.node, entry.Text); model == nil {
			names := slices.AppendSeq(slices.Collect(s.Names(project.JobTarget)), s.Names(project.Model))
			c.report(diag.Errorf(diag.UnknownTarget, entry.Location(), "Unknown target '%s'", entry.Text).Suggest(entry.Text, entry.Span, slices.Values(names)))
		} else if !IsBuilt(model) {
			c.refuse(entry, "'%s' is never built, so it can't be a target", entry.Text)
		}
	}
	// Each parameter stands for itself, so that two paths which use it are seen to be the same.
	symbols := Arguments{}
	for _, parameter := range j.Parameters {
		symbols[parameter.Name] = Argument{"<" + parameter.Name + ">", "string"}
	}
	steps := j.Steps(symbols)
	for _, step := range steps {
		var unknown UnknownVariable
		if errors.As(step.Problem, &unknown) && c.lists(step) {
			// A job that extends this one may set it.
			c.report(diag.Warningf(diag.UnknownVar, step.entry.Location(), "Target '%s' uses $%s, which this job does not set", step.Name, unknown.Name).
				Suggest(unknown.Name, text.Span{}, slices.Values(j.parameterNames())))
		}
	}
	for _, cycle := range Cycles(steps) {
		c.reportCycle(steps, cycle)
	}
}

func (c *checker) lists(step *Step) bool {
	return step.entry != nil && step.entry.Location().File == c.node.File() && c.Fields.Span.Contains(step.entry.Span)
}

// reportCycle blames a `before` or `after` in the job's file, or else the job's entry. A cycle that has none of the
// job's own entries is reported elsewhere: at the job that it extends, or at the models.
func (c *checker) reportCycle(steps []*Step, cycle []int) {
	var entry, written *y.Node
	var names []string
	onlyModels := true
	for i, index := range cycle {
		step, next := steps[index], steps[cycle[(i+1)%len(cycle)]]
		names = append(names, step.Name)
		if c.lists(step) {
			entry = cmp.Or(entry, step.entry)
		}
		for _, name := range slices.Concat(naming(step.after, next), naming(next.before, step)) {
			if onlyModels = false; name.Location().File == c.node.File() {
				written = cmp.Or(written, name)
			}
		}
		onlyModels = onlyModels && step.Model != nil
	}
	if entry != nil && !onlyModels {
		c.report(diag.Errorf(diag.Cycle, cmp.Or(written, entry).Location(), "These targets wait for each other: %s", strings.Join(append(names, names[0]), " -> ")).
			WithHelp("A target waits for those that write what it reads, and as 'before' and 'after' say."))
	}
}

func naming(names []*y.Node, step *Step) []*y.Node {
	return slices.DeleteFunc(slices.Clone(names), func(name *y.Node) bool { return name.Text != step.Name })
}

func (c *checker) checkTarget() {
	c.report(checkEnvironment(c.Fields)...)
	visit(targetSchema, c.Fields, func(role role, value *y.Node) {
		switch {
		case role == isSQL:
			c.checkSQL(value.Excerpt())
		case role.isRows():
			c.checkDataset(role, value)
		case role.isPath() && strings.TrimSpace(value.Text) == "":
			c.refuse(value, "the path is empty")
		}
	})
	rows := c.relation(rowsIn(c.Fields))
	c.checkColumns(rows, ColumnsIn(c.Fields)...)
	for _, assertion := range Assertions(c.Fields) {
		c.checkAssertion(assertion.Fields)
	}
	switch mode := strings.ToLower(c.Fields.Get("mode").String()); c.Kind {
	case "merge":
		c.checkMerge(rows)
	case "stream":
		c.checkStream(rows)
	case "deltaVacuum":
		c.checkDuration(c.Fields.Get("retentionTime"))
	case "relation", "copy":
		if LacksKey(mode, c.Fields) {
			c.refuse(c.Fields.Get("mode"), "this mode needs 'mergeKey'")
		}
		if given := c.Fields.Get("mapping"); c.Kind == "relation" && c.Fields.Get("relation") == nil && (given == nil || nameIn(given) == nil) {
			c.refuse(c.Fields, "this entry needs 'relation'")
		}
	case "sftpUpload":
		c.checkConnection(c.Fields.Get("connection"))
	}
}

// relation gives the node that a dataset names for certain, or nil.
func (c *checker) relation(dataset *y.Node) *snapshot.Node {
	if node := namedBy(c.snapshot, c.node, dataset); node != nil && c.node.Follows(node.ID) {
		return node
	}
	return nil
}

func (c *checker) checkDataset(role role, dataset *y.Node) {
	node, isFile := c.relation(dataset), cmp.Or(dataset.Get("file"), dataset.Get("location")) != nil
	switch isTable := nameIn(dataset) != nil || dataset.Get("table") != nil; {
	case !isTable && !isFile && dataset.Get("sql") == nil && dataset.Get("records") == nil:
		c.refuse(dataset, "%v", errEmptyDataset)
	case role == readsRows && c.Kind != "deltaVacuum":
	case !isTable && (!isFile || c.Kind != "copy"):
		c.refuse(dataset, "this must be a table")
	case node != nil && node.Kind == project.Model && !IsBuilt(node):
		c.refuse(dataset, "'%s' is ephemeral, so it has no table", node.Name)
	case node != nil && node.Kind == project.Source && role == namesRows:
		c.refuse(dataset, "'%s' is a source, which a job never truncates or drops", node.DisplayName())
	}
}

func (c *checker) checkSQL(source text.Excerpt) {
	variant, found := compile.Query(c.ctx, c.snapshot, c.node, parameterize(source, notIn(c.snapshot.Project.Root().Vars)))
	c.analysis.SecondPassMacros = append(c.analysis.SecondPassMacros, variant.Output.MacroNames...)
	c.analysis.ReadGraph = c.analysis.ReadGraph || variant.Output.ReadGraph
	c.report(found...)
}

// checkCondition checks an expression over relations, each given with its alias.
func (c *checker) checkCondition(condition *y.Node, aliases map[string]*snapshot.Node) {
	var from []string
	for alias, node := range aliases {
		if node == nil {
			return
		}
		from = append(from, Call(node)+" "+alias)
	}
	if condition.Is(y.String) {
		slices.Sort(from)
		start := text.Span{Start: condition.Span.Start, End: condition.Span.Start}
		head := text.Excerpt{Text: "select 1 from " + strings.Join(from, ", ") + " where", Pieces: []text.Piece{{From: start}}}
		c.checkSQL(join(c.node.File(), " ", head, condition.Excerpt()))
	}
}

// Call is the Jinja that selects from a node.
func Call(node *snapshot.Node) string {
	switch {
	case node.Kind == project.Source:
		return fmt.Sprintf("{{ source(%q, %q) }}", node.Group, node.Name)
	case node.Version != "":
		return fmt.Sprintf("{{ ref(%q, %q, v=%q) }}", node.Package.Name, node.Name, node.Version)
	}
	return fmt.Sprintf("{{ ref(%q, %q) }}", node.Package.Name, node.Name)
}

func (c *checker) checkColumns(of *snapshot.Node, written ...*y.Node) {
	if of == nil || !of.Signature.Closed {
		return
	}
	var names []string
	for _, column := range of.Signature.Columns {
		names = append(names, column.Name)
	}
	for _, name := range written {
		if _, found := of.Signature.Find(c.snapshot.Project.Dialect, name.Text); found {
			continue
		}
		missing := diag.Errorf(diag.UnknownColumn, name.Location(), "'%s' has no column '%s'", of.DisplayName(), name.Text)
		if of.Signature.Advisory {
			missing.Severity = diag.Warning
		}
		c.report(missing.Suggest(name.Text, name.Span, slices.Values(names)))
	}
}

func (c *checker) checkMerge(source *snapshot.Node) {
	if c.Fields.Get("mergeKey") == nil && c.Fields.Get("condition") == nil {
		c.refuse(c.Fields, "a merge needs 'mergeKey' or 'condition'")
	}
	aliases := map[string]*snapshot.Node{"source": source, "target": c.relation(c.Fields.Get("relation"))}
	c.checkCondition(c.Fields.Get("condition"), aliases)
	for _, clause := range c.Fields.Get("clauses").Items() {
		c.checkCondition(clause.Get("condition"), aliases)
		for column, value := range clause.Get("columns").Entries {
			c.checkColumns(aliases["target"], column)
			c.checkCondition(value, aliases)
		}
	}
}

func (c *checker) checkStream(mapped *snapshot.Node) {
	written := cmp.Or(c.Fields.Get("relation"), c.Fields.Get("mapping"))
	switch model := c.relation(written); {
	case written == nil:
		c.refuse(c.Fields, "this entry needs 'relation'")
	case model != nil && model.Config().Materialized() != "incremental" && ImportedFile(model) == "":
		c.refuse(written, "a stream runs a cursor model, and '%s' is not incremental", model.DisplayName())
	case model != nil && mapped != nil && mapped != model:
		c.report(diag.Warningf(diag.IgnoredKey, c.Fields.Key("mapping").Location(), "The rows of a stream come from its model's own query, so 'mapping' is ignored"))
	}
	if trigger := c.Fields.Get("trigger"); !strings.EqualFold(trigger.String(), "once") {
		c.checkDuration(trigger)
	}
}

func (c *checker) checkDuration(written *y.Node) {
	if _, err := ParseDuration(written.String()); err != nil && written.Is(y.Scalar) && !hasVariables(written.Text) {
		c.refuse(written, "%v", err)
	}
}

func (c *checker) checkConnection(name *y.Node) {
	connections := c.snapshot.Project.Settings.Map("connections")
	if !name.Is(y.Scalar) || hasVariables(name.Text) || connections.Get(name.Text) != nil {
		return
	}
	var names []string
	for _, entry := range connections {
		names = append(names, entry.Key)
	}
	c.report(diag.Errorf(diag.BadValue, name.Location(), "The connection '%s' is not in runnel.yml", name.Text).Suggest(name.Text, name.Span, slices.Values(names)))
}

func (c *checker) checkAssertion(fields *y.Node) {
	rows := c.relation(fields.Get("mapping"))
	c.checkColumns(rows, ColumnsIn(fields)...)
	for _, expected := range fields.Get("expected").Items() {
		switch strings.ToLower(fields.Get("kind").String()) {
		case "expression":
			c.checkCondition(expected, map[string]*snapshot.Node{"": rows})
		case "columns":
			if _, err := ParseColumnTest(expected.Text); err != nil {
				c.refuse(expected, "%v", err)
			}
		}
	}
}
