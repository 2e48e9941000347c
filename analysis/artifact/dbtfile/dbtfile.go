// Package dbtfile writes the three files in which dbt tells other programs of a project and of a run:
// manifest.json, run_results.json and sources.json. docs/dbt-artifacts.md says what is in them.
package dbtfile

import (
	"maps"
	"slices"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// The names of the files.
const (
	Manifest   = "manifest.json"
	RunResults = "run_results.json"
	Sources    = "sources.json"
)

// Options say what a run adds to the project. All may be left out for a manifest.
type Options struct {
	project.Invocation
	// Ended is when the files are written.
	Ended time.Time
	// Arguments are the command's flags, by dbt's names.
	Arguments data.Map
	Results   []*dbtnode.Result
	// Compiled gives the SQL of a node that has no result, or "". It may be nil.
	Compiled func(project.ID) string
}

// metadata opens each file. schema is the file's name and version among dbt's schemas.
func metadata(s *snapshot.Snapshot, schema string, options Options) data.Map {
	env, variables := data.Map{}, s.Project.Options.Env
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if key, found := strings.CutPrefix(name, render.MetadataPrefix); found {
			env = append(env, data.Entry{Key: key, Value: variables[name]})
		}
	}
	return data.Of(
		"dbt_schema_version", "https://schemas.getdbt.com/dbt/"+schema+".json", "dbt_version", render.DbtVersion,
		"generated_at", dbtnode.Timestamp(options.Ended), "invocation_id", options.ID,
		"invocation_started_at", dbtnode.Timestamp(options.Started), "env", env,
	)
}
