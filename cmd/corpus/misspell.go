package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
	"runnel/incremental"
)

var (
	misspellings = flag.Int("misspell", 0, "misspell this many refs and column uses, one at a time, and count those that are reported")
	seed         = flag.Uint64("seed", 1, "the seed that picks the places for -misspell")
)

func init() { modes = append(modes, misspell) }

// place is a name in a template that can be misspelt.
type place struct {
	text.Location
	kind placeKind
}

type placeKind uint8

const (
	refPlace placeKind = iota
	closedPlace
	openPlace
)

// tally counts, by kind of place, the misspellings made and those reported at their exact range.
type tally struct {
	made, reported [3]int
	// warnings counts those reported as less than an error.
	warnings int
}

func (t tally) print(name string) {
	ratio := func(kind placeKind) string { return fmt.Sprintf("%d/%d", t.reported[kind], t.made[kind]) }
	fmt.Printf("%-20v %10v %16v %14v\n", name, ratio(refPlace), ratio(closedPlace), ratio(openPlace))
}

// misspell gives each project an equal share, so that the largest don't decide the result. One place in four is a ref.
func misspell(projects []listed) (bool, error) {
	if *misspellings == 0 {
		return false, nil
	}
	fmt.Printf("%-20v %10v %16v %14v\n", "reported/made", "refs", "closed columns", "open columns")
	var total tally
	for i, p := range projects {
		share := (i+1)**misspellings/len(projects) - i**misspellings/len(projects)
		err := p.withOptions(func(options project.Options) error {
			workspace := incremental.Open(p.root, options, func(incremental.Update) {})
			defer workspace.Stop()
			counts, err := misspellIn(workspace, share, rand.New(rand.NewPCG(*seed, uint64(i))))
			counts.print(p.Name)
			total.warnings += counts.warnings
			for kind := range counts.made {
				total.made[kind] += counts.made[kind]
				total.reported[kind] += counts.reported[kind]
			}
			return err
		})
		if err != nil {
			return true, err
		}
	}
	total.print("all")
	fmt.Printf("%d were reported as warnings, the others as errors\n", total.warnings)
	fmt.Printf("%.1f%% of the columns were in a closed scope\n", percent(total.made[closedPlace], total.made[closedPlace]+total.made[openPlace]))
	return true, nil
}

func misspellIn(workspace *incremental.Workspace, count int, random *rand.Rand) (counts tally, err error) {
	ctx := context.Background()
	clean, err := workspace.Snapshot(ctx)
	if err != nil {
		return counts, err
	}
	models := slices.DeleteFunc(clean.Nodes(), func(node *snapshot.Node) bool { return !node.IsSQLModel() || !node.Parsed })
	const triesForEach = 200
	for made, try := 0, 0; made < count && try < count*triesForEach && len(models) > 0; try++ {
		node := models[random.IntN(len(models))]
		find := columnPlaces
		if made%4 == 0 {
			find = refPlaces
		}
		places := find(clean, node)
		if len(places) == 0 {
			continue
		}
		at := places[random.IntN(len(places))]
		content := clean.File(at.File).Content
		cut := int(at.Span.Start) + 1 + random.IntN(at.Span.Len())
		if strings.ContainsAny(at.Span.In(content), "\"`") {
			cut = int(at.Span.End) - 1
		}
		const slip = "zq"
		workspace.Edit(at.File, content[:cut]+slip+content[cut:], int32(made))
		edited, err := workspace.SnapshotOf(ctx, at.File)
		if err != nil {
			return counts, err
		}
		at.Span.End += int32(len(slip))
		counts.add(at, edited)
		workspace.CloseFile(at.File)
		made++
	}
	return counts, nil
}

func (t *tally) add(at place, edited *snapshot.Snapshot) {
	t.made[at.kind]++
	diagnostics := lint.File(edited, at.File)
	found := slices.IndexFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Span == at.Span && (d.Code == diag.UnknownRef || d.Code == diag.UnknownColumn)
	})
	if found >= 0 {
		t.reported[at.kind]++
		if diagnostics[found].Severity != diag.Error {
			t.warnings++
		}
	} else if at.kind != openPlace {
		file := edited.File(at.File)
		fmt.Printf("    missed %s at %s:%d\n", at.Span.In(file.Content), at.File, file.Lines().Position(int(at.Span.Start), text.Runes).Line+1)
	}
}

func refPlaces(_ *snapshot.Snapshot, node *snapshot.Node) []place {
	var places []place
	for _, edge := range node.Edges {
		if edge.Kind == project.Model && edge.NameSpan.Len() > 0 && edge.Location.File == node.File() {
			places = append(places, place{text.Location{File: node.File(), Span: edge.NameSpan}, refPlace})
		}
	}
	return places
}

// columnPlaces are the names in expressions that the template writes itself and that mean a column.
func columnPlaces(s *snapshot.Snapshot, node *snapshot.Node) []place {
	variant := compile.Inspect(context.Background(), s, node)[0]
	if variant.Tree == nil || variant.Tree.Query == nil {
		return nil
	}
	var places []place
	detail := variant.Result.Detail
	syntax.Walk(variant.Tree.Query, func(n syntax.Node) bool {
		written, isName := n.(*syntax.Name)
		for i := 0; isName && i < len(written.Parts); i++ {
			span := written.Parts[i].Span
			use, found := detail.At(int(span.Start))
			if !found || use.Symbol.Kind != bind.ColumnSymbol {
				continue
			}
			at, exact := variant.Output.Locate(span)
			// A string that a macro writes twice may define the column as well as use it.
			defines := slices.ContainsFunc(variant.Output.Offsets(int(at.Span.Start)), func(offset int) bool {
				other, _ := detail.At(offset)
				return other.Role == bind.Defines
			})
			if exact && !defines && at.File == node.File() && i == len(written.Parts)-1 {
				places = append(places, place{at, scopeKind(detail, written, i)})
			}
			break
		}
		return true
	})
	return places
}

// scopeKind says whether every relation that could have a name's column is closed.
func scopeKind(detail *bind.Detail, written *syntax.Name, part int) placeKind {
	relations := detail.ScopeAt(int(written.Span.Start)).Relations
	if part > 0 {
		if table, found := detail.At(int(written.Parts[part-1].Span.Start)); found && table.Symbol.Relation != nil {
			relations = []*bind.Relation{table.Symbol.Relation}
		}
	}
	if slices.ContainsFunc(relations, func(r *bind.Relation) bool { return r.OpenBecause != "" }) {
		return openPlace
	}
	return closedPlace
}
