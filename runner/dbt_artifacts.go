package runner

import (
	"errors"
	"maps"
	"slices"
	"time"

	"runnel/analysis/artifact/dbtfile"
	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/incremental/output"
	"runnel/runner/outcome"
)

// WriteDbtArtifacts writes dbt's three files for a run that has ended. One that the run has nothing for is left
// as an earlier run wrote it, so that a build and a check of freshness can share a folder.
func WriteDbtArtifacts(folder *output.Folder, report *outcome.Report, options Options) error {
	run := dbtOptions(report, options)
	var failures []error
	for name, isOfThisRun := range map[string]bool{
		dbtfile.Manifest:   true,
		dbtfile.RunResults: run.Command != FreshnessCommand,
		dbtfile.Sources:    run.Command == FreshnessCommand || hasFreshness(run),
	} {
		if _, err := folder.Stat(name); isOfThisRun || err != nil {
			failures = append(failures, folder.WriteDbt(name, report.Snapshot, run))
		}
	}
	return errors.Join(failures...)
}

func dbtOptions(report *outcome.Report, options Options) dbtfile.Options {
	run := dbtfile.Options{Invocation: report.Invocation, Ended: time.Now(), Arguments: dbtArguments(options.Arguments)}
	run.Arguments = run.Arguments.With("vars", append(data.Map{}, report.Snapshot.Project.Options.Vars...))
	for _, result := range report.Results {
		run.Results = append(run.Results, result.ForDbt())
	}
	return run
}

func hasFreshness(run dbtfile.Options) bool {
	return slices.ContainsFunc(run.Results, func(result *dbtnode.Result) bool { return result.Freshness != nil })
}

// dbtArguments are a command's flags as data values.
func dbtArguments(given map[string]any) (arguments data.Map) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		if texts, isList := value.([]string); isList {
			value = data.ListOf(texts)
		}
		arguments = append(arguments, data.Entry{Key: name, Value: value})
	}
	return arguments
}
