package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/incremental"
)

var (
	plantings   = flag.Int("plant", 0, "make this many changes of each kind in each project, and let an engine say which are mistakes")
	judgeEngine = flag.String("engine", "duckdb", "the engine for -plant: duckdb, or postgres when run by .ci/real/postgres")
)

func init() { modes = append(modes, plant) }

// outcomes counts the changes of one kind by what the engine and Runnel said of them.
type outcomes struct {
	mistakes, caught, harmless, falseErrors, falseWarnings int
}

func (o outcomes) print(name string) {
	fmt.Printf("%-28v %9v %7v %9v %13v %15v\n", name, o.mistakes, o.caught, o.harmless, o.falseErrors, o.falseWarnings)
}

func sumOf(counts []outcomes) (all outcomes) {
	for _, own := range counts {
		all = outcomes{
			all.mistakes + own.mistakes, all.caught + own.caught, all.harmless + own.harmless,
			all.falseErrors + own.falseErrors, all.falseWarnings + own.falseWarnings,
		}
	}
	return all
}

// plant renders each project for the engine, whatever its own is, and changes the models that the engine then takes.
func plant(projects []listed) (bool, error) {
	if *plantings == 0 {
		return false, nil
	}
	counts := make([]outcomes, len(changeKinds))
	for i, p := range projects {
		p.Dialect = *judgeEngine
		err := p.withOptions(func(options project.Options) error {
			return plantIn(p, options, counts, rand.New(rand.NewPCG(*seed, uint64(i))))
		})
		if err != nil {
			return true, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	fmt.Printf("%-28v %9v %7v %9v %13v %15v\n", "change", "mistakes", "caught", "harmless", "false errors", "false warnings")
	for i, own := range counts {
		own.print(changeKinds[i].name)
	}
	all := sumOf(counts)
	all.print("all")
	fmt.Printf("%.1f%% of the mistakes were caught\n", percent(all.caught, all.mistakes))
	return true, nil
}

func plantIn(p listed, options project.Options, counts []outcomes, random *rand.Rand) error {
	ctx := context.Background()
	workspace := incremental.Open(p.root, options, func(incremental.Update) {})
	defer workspace.Stop()
	compiled, err := workspace.Snapshot(ctx)
	if err != nil {
		return err
	}
	j, err := openJudge(ctx, *judgeEngine)
	if err != nil {
		return err
	}
	defer j.close()
	models := j.createAll(ctx, compiled)
	fmt.Printf("%s: %d models run on %s, with their types known\n", p.Name, len(models), *judgeEngine)
	for i, kind := range changeKinds {
		made := 0
		// Going round the models keeps a long one from deciding the result.
		for round := 0; round < *plantings && made < *plantings; round++ {
			for _, at := range random.Perm(len(models)) {
				m := models[at]
				edits := slices.DeleteFunc(kind.find(m, random), func(e edit) bool { return m.tried[e] })
				if len(edits) > 0 && made < *plantings {
					counts[i].add(ctx, j, m, kind.name, edits[random.IntN(len(edits))])
					made++
				}
			}
		}
	}
	return nil
}

func (o *outcomes) add(ctx context.Context, j *judge, m *model, kind string, e edit) {
	m.tried[e] = true
	changed := m.SQL[:e.span.Start] + e.text + m.SQL[e.span.End:]
	severity, message := m.check(changed)
	refusal := j.refusal(ctx, m, changed, severity != 0)
	show := func(what, why string) {
		line, _, _ := strings.Cut(why, "\n")
		fmt.Printf("    %s (%s) in %s: %.100q for %.60q: %.200s\n", what, kind, m.name, e.text, m.text(e.span), line)
	}
	switch {
	case errors.Is(refusal, errNoRows):
		show("not counted, as no row tries it", message)
		return
	case refusal != nil && severity != 0:
		o.mistakes, o.caught = o.mistakes+1, o.caught+1
		return
	case refusal != nil:
		o.mistakes++
		show("missed", refusal.Error())
		return
	case severity == diag.Error:
		o.falseErrors++
		show("false error", message)
	case severity == diag.Warning:
		o.falseWarnings++
		show("false warning", message)
	}
	o.harmless++
}

// check gives the worst that Runnel says of another text of the model, or 0 if that is less than a warning.
func (m *model) check(sql string) (worst diag.Severity, message string) {
	in := *m.Input
	in.SQL, in.Tree, in.Detail = sql, syntax.Parse(sql, in.Dialect.Grammar), false
	if faults := slices.Concat(in.Tree.Errors, in.Tree.Refusals); len(faults) > 0 {
		return diag.Error, faults[0].Message
	}
	for _, problem := range lint.Query(in).Problems {
		if problem.Severity == diag.Error || problem.Severity == diag.Warning && worst == 0 {
			worst, message = problem.Severity, problem.Message
		}
	}
	return worst, message
}
