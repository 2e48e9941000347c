package selection

import (
	"maps"
	"slices"

	"runnel/analysis/lineage"
	"runnel/analysis/modified"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// set is never changed once it is part of a choice.
type set map[*snapshot.Node]bool

// choice is the value of an expression. Its pending tests have some parents selected, and may yet have all.
type choice struct{ direct, pending set }

// everything is the expression of a request that selects nothing in particular.
type everything struct{}

type evaluator struct {
	snapshot *snapshot.Snapshot
	nodes    []*snapshot.Node
	indirect Indirect
	earlier  Earlier
	// comparison is made when a state: method first needs it.
	comparison *modified.Comparison
	// saved holds nil for a selector that is being evaluated.
	saved map[string]*choice
	// dotted caches each node's FQN as one string.
	dotted   map[*snapshot.Node]string
	warnings []string
	// misspelling is the first warning about a name that does not exist.
	misspelling string
}

func newEvaluator(s *snapshot.Snapshot, indirect Indirect) *evaluator {
	return &evaluator{snapshot: s, nodes: s.Nodes(), indirect: indirect, saved: map[string]*choice{}, dotted: map[*snapshot.Node]string{}}
}

func (e *evaluator) warn(message string) {
	if !slices.Contains(e.warnings, message) {
		e.warnings = append(e.warnings, message)
	}
}

func (e *evaluator) evaluate(x expression) (choice, error) {
	switch x := x.(type) {
	case *term:
		return e.term(x)
	case *group:
		return e.group(x)
	}
	return choice{direct: e.matching(func(*snapshot.Node) bool { return true })}, nil
}

func (e *evaluator) matching(matches predicate) set {
	found := set{}
	for _, node := range e.nodes {
		if matches(node) {
			found[node] = true
		}
	}
	return found
}

func (e *evaluator) term(t *term) (choice, error) {
	switch t.method {
	case "column":
		return e.column(t)
	case "selector":
		chosen, err := e.savedSelector(t.value)
		if err != nil || t.up == 0 && t.down == 0 && !t.feeders {
			return chosen, err
		}
		return e.withTests(e.withRelatives(chosen.direct, t), t.indirect), nil
	}
	matches, err := e.predicate(t)
	if err != nil {
		return choice{}, err
	}
	found := e.matching(matches)
	if len(found) == 0 && t.method == "fqn" {
		found = e.matching(e.byID(t.value))
	}
	if len(found) == 0 {
		e.explainEmpty(t, matches)
	}
	return e.withTests(e.withRelatives(found, t), t.indirect), nil
}

// column follows one column's lineage rather than the graph's edges.
func (e *evaluator) column(t *term) (choice, error) {
	whole := e.snapshot.Whole()
	node, column, err := lineage.Find(whole, t.value)
	if err != nil {
		return choice{}, err
	}
	if column == "" {
		return choice{}, errNoColumn(t)
	}
	down := t.down
	if t.feeders {
		down = unbounded
	}
	tracer, found := lineage.New(whole), set{e.snapshot.Node(node.ID): true}
	for _, step := range slices.Concat(
		lineage.Within(tracer.Upstream(node, column), t.up),
		lineage.Within(tracer.Downstream(node, column), down),
	) {
		found[e.snapshot.Node(step.Node.ID)] = true
	}
	delete(found, nil) // A table outside the project is no node.
	if t.feeders {
		found = e.reach(found, unbounded, parents)
	}
	return e.withTests(found, t.indirect), nil
}

func (e *evaluator) withRelatives(found set, t *term) set {
	if t.feeders {
		return e.reach(e.reach(found, unbounded, e.children), unbounded, parents)
	}
	return combine(union, []set{e.reach(found, t.up, parents), e.reach(found, t.down, e.children)})
}

func parents(node *snapshot.Node) []project.ID { return node.Parents }

func (e *evaluator) children(node *snapshot.Node) []project.ID { return e.snapshot.Children(node.ID) }

// reach returns from and the enabled nodes within depth edges of it.
func (e *evaluator) reach(from set, depth int, next func(*snapshot.Node) []project.ID) set {
	if depth == 0 {
		return from
	}
	reached := maps.Clone(from)
	for layer := slices.Collect(maps.Keys(from)); len(layer) > 0 && depth != 0; depth-- {
		var beyond []*snapshot.Node
		for _, node := range layer {
			for _, id := range next(node) {
				if relative := e.snapshot.Node(id); relative != nil && relative.Enabled && !reached[relative] {
					reached[relative] = true
					beyond = append(beyond, relative)
				}
			}
		}
		layer = beyond
	}
	return reached
}

// withTests adds the tests of the selected nodes.
func (e *evaluator) withTests(selected set, indirect Indirect) choice {
	if indirect == Empty {
		return choice{direct: selected}
	}
	chosen := choice{direct: maps.Clone(selected), pending: set{}}
	available := e.available(selected, indirect)
	ready := func(parent *snapshot.Node) bool {
		return indirect == Eager || available[parent] || indirect == Buildable && parent.Kind == project.Source
	}
	for test := range e.reach(selected, 1, e.children) {
		switch {
		case test.Kind != project.Test && test.Kind != project.UnitTest:
		case e.allParents(test, ready):
			chosen.direct[test] = true
		default:
			chosen.pending[test] = true
		}
	}
	return chosen
}

// available are the nodes that a test may read without being held back.
func (e *evaluator) available(selected set, indirect Indirect) set {
	if indirect == Buildable {
		return e.reach(selected, unbounded, parents)
	}
	return selected
}

func (e *evaluator) allParents(node *snapshot.Node, ready predicate) bool {
	return !slices.ContainsFunc(node.Parents, func(id project.ID) bool { return !ready(e.snapshot.Node(id)) })
}

func (e *evaluator) group(g *group) (choice, error) {
	var direct, possible []set
	for _, part := range g.parts {
		chosen, err := e.evaluate(part)
		if err != nil {
			return choice{}, err
		}
		direct = append(direct, chosen.direct)
		if len(chosen.pending) > 0 {
			chosen.direct = combine(union, []set{chosen.direct, chosen.pending})
		}
		possible = append(possible, chosen.direct)
	}
	chosen := choice{direct: combine(g.operator, direct), pending: combine(g.operator, possible)}
	maps.DeleteFunc(chosen.pending, func(node *snapshot.Node, _ bool) bool { return chosen.direct[node] })
	if len(chosen.pending) > 0 && (g.indirect == Cautious || g.indirect == Buildable) {
		available := e.available(chosen.direct, g.indirect)
		for test := range chosen.pending {
			if e.allParents(test, func(parent *snapshot.Node) bool { return available[parent] }) {
				chosen.direct[test] = true
			}
		}
	}
	return chosen, nil
}

// combine always makes a new set.
func combine(operator operator, sets []set) set {
	result := set{}
	for i, other := range sets {
		if i == 0 || operator == union {
			maps.Copy(result, other)
		} else {
			maps.DeleteFunc(result, func(node *snapshot.Node, _ bool) bool { return other[node] == (operator == difference) })
		}
	}
	return result
}
