package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/cube"
	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
)

// MaxTerms is how many measures, metrics and members one query may name, counting each use inside a metric or a member.
const MaxTerms = 10_000

// planner gathers what a query needs. After a failure it goes on with harmless values, and the first error is the result.
type planner struct {
	ctx      context.Context
	snapshot *snapshot.Snapshot
	dialect  *dialect.Dialect
	err      error
	terms    int

	views      map[string]*cube.View
	dimensions []*field
	// axis is the time dimension along which periods are compared or summed, if any are.
	axis *field
	// conditions apply to the rows of every measure.
	conditions []condition
	groups     []*group
	// aggregates counts the values of all groups, and totals are the running totals over them.
	aggregates int
	totals     []total
	// sources are the cubes whose rows the query reads.
	sources  []project.ID
	examined map[project.ID]bool
	edges    map[*cube.View][]edge
}

// field is a member as a request names it.
type field struct {
	written string
	cube    *cube.View
	cube.Owned[*cube.Member]
	grain string
	// added says that the request did not name it, but a metric needs it.
	added bool
}

// output is a column of the result.
type output struct{ name, sql string }

// Compile writes the query for a request, or says why it can't be answered with certainty.
func Compile(ctx context.Context, s *snapshot.Snapshot, request Request) (*Query, error) {
	if len(request.Metrics) == 0 {
		return nil, ErrNoMetrics
	}
	p := &planner{ctx: ctx, snapshot: s, dialect: s.Project.Engine(), views: map[string]*cube.View{}, examined: map[project.ID]bool{}}
	for _, name := range request.By {
		if dimension := p.field(name, cube.Dimension); dimension != nil {
			dimension.grain = cmp.Or(dimension.grain, p.defaultGrain(dimension, request.Metrics))
			p.dimensions = append(p.dimensions, dimension)
		}
	}
	for _, name := range request.Segments {
		if segment := p.field(name, cube.Segment); segment != nil {
			p.conditions = append(p.conditions, condition{sql: func(g *groupWriter) string { return g.value(segment) }})
		}
	}
	var metrics []output
	for _, name := range request.Metrics {
		metrics = append(metrics, output{name, p.named(name)})
	}
	having := p.filters(request.Filters)
	if p.err != nil {
		return nil, p.err
	}
	query := p.write(metrics, having, request)
	if p.err != nil {
		return nil, p.err
	}
	return query, nil
}

// failed is the SQL of a part that could not be written.
const failed = "null"

func (p *planner) failf(format string, args ...any) string {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	return failed
}

// spend counts one more term, and reports whether planning goes on.
func (p *planner) spend() bool {
	if p.terms++; p.terms > MaxTerms {
		p.failf("%s: the query expands to more than %d terms", diag.LimitExceeded, MaxTerms)
	}
	return p.err == nil
}

// sound reports whether a node has no error, which would make its SQL unreliable.
func (p *planner) sound(node *snapshot.Node) bool {
	if p.examined[node.ID] {
		return p.err == nil
	}
	p.examined[node.ID] = true
	for _, d := range slices.Concat(cube.ReadErrors(p.snapshot, node), lint.Node(p.snapshot, node)) {
		if d.Severity == diag.Error {
			p.failf("the %s '%s' in %s has an error: %s", node.Kind, node.Name, node.File(), d.Message)
		}
	}
	return p.err == nil
}

// view finds a cube, or returns nil.
func (p *planner) view(name string) *cube.View {
	if p.views[name] == nil {
		p.views[name] = cube.ViewNamed(p.snapshot, name)
	}
	return p.views[name]
}

func (p *planner) cubeNames() []string { return slices.Sorted(p.snapshot.Names(project.Cube)) }

// lookup finds cube.member or a bare member, and returns the parts that are left. It reports no error.
func (p *planner) lookup(written string) (found []*field, rest []string) {
	rest = strings.Split(strings.TrimSpace(written), ".")
	cubes := rest[:1]
	if len(rest) > 1 && p.view(rest[0]) != nil {
		rest = rest[1:]
	} else {
		cubes = p.cubeNames()
	}
	for _, name := range cubes {
		if member, has := p.view(name).Member(rest[0]); has {
			found = append(found, &field{written: written, cube: p.view(name), Owned: member})
		}
	}
	return found, rest[1:]
}

// field finds a member with one of the roles, or fails and returns nil.
func (p *planner) field(written string, roles ...cube.Role) *field {
	found, rest := p.lookup(written)
	switch {
	case len(found) == 0:
		p.unknown(written, roles)
	case len(found) > 1:
		p.failf("both '%s' and '%s' have a member '%s'; write the cube before it", found[0].cube.Name, found[1].cube.Name, found[0].Part.Name.Text)
	case !slices.Contains(roles, found[0].Part.Role):
		p.failf("'%s' is a %s, but a %s is needed there", written, found[0].Part.Role, roles[0])
	case len(rest) == 0 || p.setGrain(found[0], strings.Join(rest, ".")):
		return found[0]
	}
	return nil
}

func (p *planner) unknown(written string, roles []cube.Role) {
	var candidates []string
	what := string(roles[0])
	if slices.Contains(roles, cube.Measure) {
		what, candidates = what+" or metric", slices.Collect(p.snapshot.Names(project.Metric))
	}
	for _, name := range p.cubeNames() {
		for _, member := range p.view(name).Names(roles...) {
			candidates = append(candidates, name+"."+member)
		}
	}
	if parts := strings.Split(written, "."); len(parts) > 2 {
		written = parts[0] + "." + parts[1]
	}
	p.failf("unknown %s '%s'%s", what, written, choices(written, candidates))
}

func (p *planner) setGrain(f *field, grain string) bool {
	offered := cube.Grains
	if len(f.Part.Grains) > 0 {
		offered = f.Part.Grains
	}
	switch f.grain = strings.ToLower(grain); {
	case f.Part.Type != cube.Time:
		p.failf("'%s' is no time dimension, so it has no grain '%s'", f.Part.Name.Text, grain)
	case !slices.Contains(offered, f.grain):
		p.failf("'%s' has no grain '%s'%s", f.Part.Name.Text, grain, choices(grain, offered))
	}
	return p.err == nil
}

// defaultGrain is the time_grain on which the requested metrics agree.
func (p *planner) defaultGrain(dimension *field, names []string) (grain string) {
	for _, name := range names {
		node := cube.Find(p.snapshot, project.Metric, name)
		if node == nil || dimension.Part.Type != cube.Time {
			continue
		}
		if metric, ours := node.Spec.(*cube.Metric); ours && metric.Grain != "" {
			if grain != "" && grain != metric.Grain {
				p.failf("the metrics have different time grains; choose one, as in %s.%s", dimension.written, grain)
			}
			grain = metric.Grain
		}
	}
	return grain
}

// named is the value of a metric or a measure that the request names.
func (p *planner) named(written string) string {
	if node := cube.Find(p.snapshot, project.Metric, written); node != nil {
		return p.metric(node, scope{})
	}
	if measure := p.field(written, cube.Measure); measure != nil {
		return p.measure(measure, scope{})
	}
	return failed
}

// filters adds the conditions on dimensions, and returns those on measures and metrics.
func (p *planner) filters(filters []Filter) (having []string) {
	for _, filter := range filters {
		found, _ := p.lookup(filter.Member)
		if cube.Find(p.snapshot, project.Metric, filter.Member) != nil || len(found) == 1 && found[0].Part.Role == cube.Measure {
			having = append(having, p.test(filter, p.named(filter.Member), cube.Number, ""))
		} else if dimension := p.field(filter.Member, cube.Dimension); dimension != nil {
			write := func(g *groupWriter) string { return g.filter(dimension, filter) }
			p.conditions = append(p.conditions, condition{on: dimension, filter: filter, sql: write})
		}
	}
	return having
}
