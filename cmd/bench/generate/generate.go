// Package generate writes projects of any size for benchmarks and tests. They check clean and build on DuckDB.
package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Shape is what a project has much of.
type Shape string

// The shapes. Layered is the realistic one; each of the others pushes one thing to an extreme.
const (
	Layered Shape = "layered"
	// Chain has each model read the one before it.
	Chain Shape = "chain"
	// FanOut has every model read the first.
	FanOut Shape = "fan-out"
	// Wide has 500 columns in a model.
	Wide Shape = "wide"
	// Macros writes most columns through nested macros and loops.
	Macros Shape = "macros"
	// OneYAML describes all models in one file.
	OneYAML Shape = "one-yaml"
	// GraphInRef has a ref of its own, which looks its target up in `graph`.
	GraphInRef Shape = "graph-in-ref"
	// Settings has each model ask a macro for the project's settings, which it works out anew.
	Settings Shape = "settings"
)

// Shapes lists them all.
var Shapes = []Shape{Layered, Chain, FanOut, Wide, Macros, OneYAML, GraphInRef, Settings}

// Spec says which project to make. The same Spec always gives the same files.
type Spec struct {
	Models int
	// Shape is Layered and Columns is about 30 unless they are set.
	Shape   Shape
	Columns int
	// SQLBuild asks for that layout instead of dbt's.
	SQLBuild bool
	Seed     uint64
}

// Project is the generated files, and the facts about them that a benchmark needs.
type Project struct {
	Files  map[string]string
	Models []*Model
	seeds  []*Model
}

// Model is a generated model, or a seed.
type Model struct {
	Name, Path string
	Columns    []Column
	// Main gives the model its rows, and Joined, if any, is summed up and joined to them. A seed has neither.
	Main, Joined *Model
}

// Column is a generated column. The first of a model is its key, "id".
type Column struct {
	Name string
	Type string
}

const (
	modelsInFolder = 20
	layers         = 8
)

// New generates a project.
func New(spec Spec) *Project {
	spec.Shape = cmp.Or(spec.Shape, Layered)
	if spec.Shape == Wide {
		spec.Columns = cmp.Or(spec.Columns, 500)
	}
	spec.Columns = cmp.Or(spec.Columns, 30)
	g := &generator{Spec: spec, Project: &Project{Files: map[string]string{}}, random: rand.New(rand.NewPCG(spec.Seed, 0)), layout: dbtLayout{}}
	if spec.SQLBuild {
		g.layout = sqlbuildLayout{}
	}
	for i := range spec.Models/modelsInFolder + 1 {
		g.addSeed(i)
	}
	for i := range spec.Models {
		g.addModel(i)
	}
	g.layout.finish(g)
	maps.Copy(g.Files, habits[spec.Shape].files)
	return g.Project
}

// Write puts the files in a folder.
func (p *Project) Write(dir string) error {
	for path, content := range p.Files {
		file := filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

type generator struct {
	Spec
	*Project
	random *rand.Rand
	layout layout
}

func pick[T any](g *generator, from []T) T { return from[g.random.IntN(len(from))] }

func (g *generator) addModel(index int) {
	model := &Model{Name: fmt.Sprintf("%s_%s_%d", pick(g, subjects), pick(g, grains), index)}
	model.Path = fmt.Sprintf("models/area_%d/%s.sql", index/modelsInFolder, model.Name)
	built, layerSize := g.Project.Models, max(g.Spec.Models/layers, 1)
	switch layerStart := index / layerSize * layerSize; {
	case index > 0 && g.Shape == Chain:
		model.Main, model.Joined = built[index-1], pick(g, g.seeds)
	case index > 0 && g.Shape == FanOut:
		model.Main, model.Joined = built[0], pick(g, g.seeds)
	case layerStart == 0:
		model.Main = pick(g, g.seeds)
	default:
		model.Main, model.Joined = pick(g, built[layerStart-layerSize:layerStart]), pick(g, built[:layerStart])
	}
	g.Files[model.Path] = habits[g.Shape].inModel + g.layout.model(model, g.query(model), g.random.IntN(4) == 0)
	g.Project.Models = append(g.Project.Models, model)
}
