package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain/facts"
)

var grainPlantings = flag.Int("grain", 0, "report how many tested keys are inferred, and plant up to this many fan-outs in each project")

func init() { modes = append(modes, measureGrain) }

// counter counts outcomes by name.
type counter map[string]int

const success = "found"

func (t counter) print(title string) {
	all := 0
	for _, count := range t {
		all += count
	}
	fmt.Printf("%s: %d of %d (%.1f%%)\n", title, t[success], all, percent(t[success], all))
	for _, outcome := range slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) }) {
		fmt.Printf("%7d  %s\n", t[outcome], outcome)
	}
}

func measureGrain(projects []listed) (bool, error) {
	if *grainPlantings == 0 {
		return false, nil
	}
	keys, related, alike := counter{}, counter{}, counter{}
	for i, p := range projects {
		err := p.withSnapshot(func(s *snapshot.Snapshot) error {
			countHiddenKeys(p, s, keys)
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			plantFanOuts(p, s, relatedPairs(s), related, random)
			plantFanOuts(p, s, alikePairs(s, random), alike, random)
			return nil
		})
		if err != nil {
			return true, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	keys.print("keys that are known without their unique test")
	related.print("fan-outs caught along a relationships test")
	alike.print("fan-outs caught between models that only share the name of an id")
	return true, nil
}

// countHiddenKeys analyses again, with one test hidden, each model that reads only other models.
func countHiddenKeys(p listed, s *snapshot.Snapshot, outcomes counter) {
	isNoModel := func(node *snapshot.Node) bool { return node.Kind != project.Model }
	for _, test := range s.Nodes() {
		if test.States == nil || test.Test == nil || test.Test.Macro != "unique" {
			continue
		}
		model, column := s.Node(test.States.About), test.States.Keys[0].Columns
		parents := s.Lookup(model.Parents)
		if !model.IsSQLModel() || len(parents) == 0 || slices.ContainsFunc(parents, isNoModel) || len(model.Lineage.HardCoded) > 0 {
			continue
		}
		draft := s.Draft()
		draft.Replace(draft.Node(test.ID), nil)
		known := compile.Analyze(context.Background(), &draft.Snapshot, model).Signature.Facts()
		outcome := success
		if !slices.ContainsFunc(known.Keys, func(key facts.Key) bool { return key.Columns.Within(column) }) {
			outcome = whyUnknown(model, parents, known)
		}
		if outcomes[outcome]++; *show != "" && outcome != success {
			fmt.Printf("%s\t%s\t%s\t%s\t%v\n", p.Name, model.File(), column, outcome, known.Smallest())
		}
	}
}

func whyUnknown(model *snapshot.Node, parents []*snapshot.Node, known *facts.Facts) string {
	hasKey := func(node *snapshot.Node) bool { return len(node.Signature.Facts().Keys) > 0 }
	switch {
	case model.Materialization() == project.AsIncremental:
		return "it is incremental, and does not merge on that key"
	case len(known.Keys) > 0:
		return "only another key follows from the SQL"
	case !slices.ContainsFunc(parents, hasKey):
		return "no parent has a known key"
	case strings.Contains(strings.ToLower(model.Template.Text), "union"):
		return "it has a union"
	case slices.ContainsFunc(parents, func(node *snapshot.Node) bool { return !hasKey(node) }):
		return "some parent has no known key"
	}
	return "its joins, unnests or expressions do not keep a key"
}

// fanOutShapes each sum a column of the first model over a join to the second, on the key of the first.
var fanOutShapes = []string{
	"select sum(one.%[3]s) as total from %[1]s as one join %[2]s as many on many.%[5]s = one.%[4]s",
	"select one.%[4]s, avg(one.%[3]s) as mean from %[1]s as one left join %[2]s as many on one.%[4]s = many.%[5]s group by one.%[4]s",
	"with joined as (select one.%[3]s as amount from %[2]s as many join %[1]s as one on one.%[4]s = many.%[5]s) select sum(amount) as total from joined",
}

// pair is two nodes with known keys. The column of many is none of its keys, and holds the key of one.
type pair struct {
	one, many   *snapshot.Node
	key, column string
}

func (p pair) mayRepeat(s *snapshot.Snapshot) bool {
	isKey := func(node *snapshot.Node, column string) bool {
		return slices.ContainsFunc(node.Signature.Facts().Keys, func(key facts.Key) bool { return key.Columns.Within(facts.Names{column}) })
	}
	_, has := p.many.Signature.Find(s.Dialect(), p.column)
	return has && p.one != p.many && isKey(p.one, p.key) && len(p.many.Signature.Facts().Keys) > 0 && !isKey(p.many, p.column)
}

func relatedPairs(s *snapshot.Snapshot) (pairs []pair) {
	for _, test := range s.Nodes() {
		if test.Test != nil && test.Test.Macro == "relationships" && len(test.Edges) == 2 {
			pairs = append(pairs, pair{s.Node(test.Edges[1].Target), s.Node(test.Edges[0].Target), test.Test.Arguments.String("field"), test.Test.Column})
		}
	}
	return pairs
}

func alikePairs(s *snapshot.Snapshot, random *rand.Rand) (pairs []pair) {
	models := slices.DeleteFunc(s.Nodes(), func(node *snapshot.Node) bool { return !node.IsSQLModel() || len(node.Signature.Facts().Keys) == 0 })
	for tries := 0; tries < 1000**grainPlantings && len(models) > 0; tries++ {
		one, many := models[random.IntN(len(models))], models[random.IntN(len(models))]
		if key := one.Signature.Facts().Smallest()[0].Columns; len(key) == 1 && strings.HasSuffix(strings.ToLower(key[0]), "_id") {
			pairs = append(pairs, pair{one, many, key[0], key[0]})
		}
	}
	return pairs
}

func plantFanOuts(p listed, s *snapshot.Snapshot, pairs []pair, outcomes counter, random *rand.Rand) {
	left, tried := *grainPlantings, map[pair]bool{}
	for _, joined := range pairs {
		if left == 0 || tried[joined] || !joined.mayRepeat(s) {
			continue
		}
		tried[joined] = true
		one, many := joined.one, joined.many
		summed := slices.DeleteFunc(slices.Clone(one.Signature.Columns), func(c bind.Column) bool {
			return c.Type.Known() && !c.Type.IsNumber() || c.Exact || facts.Same(c.Name, joined.key)
		})
		if len(summed) == 0 {
			continue
		}
		call := s.Project.Authoring.Call
		query := fmt.Sprintf(fanOutShapes[left%len(fanOutShapes)], call(one.Resource), call(many.Resource), summed[random.IntN(len(summed))].Name, joined.key, joined.column)
		found := compile.Inline(s, query).AnalysisDiagnostics
		if diag.HasErrors(found) {
			continue
		}
		outcome := success
		if !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.FanOut }) {
			outcome = "missed"
		}
		if outcomes[outcome]++; *show != "" && outcome != success {
			fmt.Printf("%s\tmissed\t%s\t%v %t\n", p.Name, query, many.Signature.Facts().Smallest(), many.Signature.Facts().MayBeCoarser)
		}
		left--
	}
}
