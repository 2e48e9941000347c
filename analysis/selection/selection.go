// Package selection picks nodes with dbt's selection syntax. Every command uses it.
package selection

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Request is a selection as a user gives it. The zero value selects the default selector's nodes, or else all.
type Request struct {
	// Select and Exclude hold command-line syntax; each string may have several terms.
	Select, Exclude []string
	// Selector names an entry of selectors.yml.
	Selector string
	// Kinds, when given, are the only kinds of node to keep. ExcludeKinds are dropped.
	Kinds, ExcludeKinds []project.Kind
	Indirect            Indirect
	Earlier             Earlier
}

// Narrows reports whether the request names anything to keep or drop.
func (r Request) Narrows() bool {
	return len(r.Select)+len(r.Exclude)+len(r.Kinds)+len(r.ExcludeKinds) > 0 || r.Selector != ""
}

// Result is what a request selected.
type Result struct {
	// Nodes are enabled, in the order of Kinds and then by name.
	Nodes []*snapshot.Node
	// Warnings name the terms that matched nothing.
	Warnings []string
}

// Indirect says when a test is selected because what it tests is.
type Indirect uint8

const (
	// Eager selects a test when any of its parents is selected.
	Eager Indirect = iota
	// Cautious selects it when all are.
	Cautious
	// Buildable selects it when each is selected or an ancestor of what is.
	Buildable
	// Empty selects only tests that are named.
	Empty
)

// IndirectNames are the spellings of Indirect, in order.
var IndirectNames = []string{"eager", "cautious", "buildable", "empty"}

// ParseIndirect reads one of IndirectNames.
func ParseIndirect(name string) (Indirect, error) {
	index := slices.Index(IndirectNames, strings.ToLower(name))
	if index < 0 {
		return Eager, unknown("indirect selection", name, IndirectNames)
	}
	return Indirect(index), nil
}

// DefaultIndirect is the mode that the environment or the project's flags set, and otherwise Eager.
func DefaultIndirect(p *project.Project) Indirect {
	indirect, _ := ParseIndirect(cmp.Or(p.Options.Variable("INDIRECT_SELECTION"), p.Flags.String("indirect_selection")))
	return indirect
}

// Kinds are all the kinds of node that can be selected.
var Kinds = []project.Kind{
	project.Model, project.Seed, project.Snapshot, project.Source, project.Test, project.UnitTest, project.Exposure,
	project.Cube, project.Metric, project.SemanticModel, project.SavedQuery, project.Analysis, project.Operation, project.JobTarget, project.Job,
}

// ListedKinds are those that `ls` shows unless it is asked for others.
var ListedKinds = Kinds[:slices.Index(Kinds, project.Analysis)]

// ParseKinds reads resource types, and dbt's words "all" and "default".
func ParseKinds(arguments []string) ([]project.Kind, error) {
	var kinds []project.Kind
	for _, name := range strings.Fields(strings.ReplaceAll(strings.Join(arguments, " "), ",", " ")) {
		switch kind := project.Kind(strings.ToLower(name)); {
		case kind == "all":
			kinds = append(kinds, Kinds...)
		case kind == "default":
			kinds = append(kinds, ListedKinds...)
		case slices.Contains(Kinds, kind):
			kinds = append(kinds, kind)
		default:
			return nil, unknown("resource type", name, Kinds)
		}
	}
	return kinds, nil
}

// Select evaluates a request. An error is the user's: bad syntax, an unknown method or selector,
// or a name that does not exist when nothing else was selected either.
func Select(s *snapshot.Snapshot, request Request) (Result, error) {
	e := newEvaluator(s, request.Indirect)
	e.earlier = request.Earlier
	whole, err := e.parse(request)
	if err != nil {
		return Result{}, err
	}
	chosen, err := e.evaluate(whole)
	if err != nil {
		return Result{}, err
	}
	if len(chosen.direct) == 0 && e.misspelling != "" {
		return Result{}, errors.New(e.misspelling)
	}
	result := Result{Warnings: e.warnings}
	for _, node := range e.nodes {
		wanted := len(request.Kinds) == 0 || slices.Contains(request.Kinds, node.Kind)
		if chosen.direct[node] && wanted && !slices.Contains(request.ExcludeKinds, node.Kind) {
			result.Nodes = append(result.Nodes, node)
		}
	}
	slices.SortStableFunc(result.Nodes, func(a, b *snapshot.Node) int { return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind) })
	return result, nil
}

func (e *evaluator) parse(request Request) (expression, error) {
	if request.Selector != "" && len(request.Select) > 0 {
		return nil, errors.New("give --selector or --select, not both")
	}
	included, includeErr := parseUnion(request.Select, request.Indirect)
	excluded, excludeErr := parseUnion(request.Exclude, request.Indirect)
	if err := errors.Join(includeErr, excludeErr); err != nil {
		return nil, err
	}
	switch name := cmp.Or(request.Selector, e.defaultSelector(request)); {
	case name != "":
		included = &group{parts: []expression{&term{written: name, method: "selector", value: name}}}
	case len(request.Select) == 0:
		included.parts = []expression{everything{}}
	case len(included.parts) == 0:
		// A script whose list came out empty must not build the whole project.
		e.warn("the selection is empty")
	}
	return &group{operator: difference, parts: []expression{included, excluded}}, nil
}

func (e *evaluator) defaultSelector(request Request) string {
	for _, entry := range e.snapshot.Project.Selectors {
		if keys, _ := entry.Value.(data.Map); keys.Bool("default", false) && len(request.Select)+len(request.Exclude) == 0 {
			return entry.Key
		}
	}
	return ""
}

// savedSelector evaluates an entry of selectors.yml, once.
func (e *evaluator) savedSelector(name string) (choice, error) {
	if known, started := e.saved[name]; started {
		if known == nil {
			return choice{}, fmt.Errorf("selector '%s' is defined by itself", name)
		}
		return *known, nil
	}
	selectors := e.snapshot.Project.Selectors
	if selectors.Get(name) == nil {
		names := make([]string, len(selectors))
		for i, entry := range selectors {
			names[i] = entry.Key
		}
		return choice{}, unknown("selector", name, names)
	}
	definition, err := parseDefinition(selectors.Map(name).Get("definition"), e.indirect)
	if err != nil {
		return choice{}, fmt.Errorf("selector '%s': %w", name, err)
	}
	e.saved[name] = nil
	chosen, err := e.evaluate(definition)
	e.saved[name] = &chosen
	return chosen, err
}

// unknown refuses a word, with the nearest choice or else all of them.
func unknown[Name ~string](what, word string, choices []Name) error {
	names := map[string]bool{}
	for _, choice := range choices {
		names[string(choice)] = true
	}
	if hint := diag.DidYouMean(word, maps.Keys(names)); hint != "" || len(names) == 0 {
		return fmt.Errorf("unknown %s '%s'%s", what, word, hint)
	}
	return fmt.Errorf("unknown %s '%s'; use one of %s", what, word, strings.Join(slices.Sorted(maps.Keys(names)), ", "))
}
