package dbtfile

import (
	"io"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/snapshot"
)

func timestamp(at time.Time) any { return dbtnode.Timestamp(at) }

// WriteRunResults writes the results of the nodes and hooks that a run was asked for, but not those of freshness.
func WriteRunResults(w io.Writer, s *snapshot.Snapshot, options Options) error {
	var records []data.Map
	view := s.Dbt()
	for _, result := range options.Results {
		if result.Freshness != nil {
			continue
		}
		for node := range view.All(result.Entry) {
			record := runResult(node, result)
			if options.Command == "run-operation" {
				record = record.With("unique_id", "macro."+node.Resource.Package.Name+"."+node.Resource.Name)
			}
			records = append(records, record)
		}
	}
	out := writeResults(w, s, "run-results/v6", records, options)
	out.named("args", append(data.Of("which", options.Command), options.Arguments...))
	return out.finish()
}

func runResult(node *dbtnode.Node, result *dbtnode.Result) data.Map {
	var isCompiled, sql, relationName any
	if node.HasSQL() {
		isCompiled = result.SQL != ""
		sql = dbtnode.Compiled(result.SQL).Get("compiled_code")
		relationName, _ = node.Field("relation_name")
	}
	return append(result.Fields(timestamp), data.Of(
		"unique_id", node.UniqueID(), "compiled", isCompiled, "compiled_code", sql, "relation_name", relationName)...)
}

// WriteSources writes the results of freshness.
func WriteSources(w io.Writer, s *snapshot.Snapshot, options Options) error {
	var records []data.Map
	view := s.Dbt()
	for _, result := range options.Results {
		// The schema has no place for a source that was not checked, unless that was an error.
		if age := result.Freshness; age != nil && (!age.At.IsZero() || result.Status == dbtnode.RuntimeError) {
			records = append(records, sourceResult(view.Of(result.Entry), result))
		}
	}
	return writeResults(w, s, "sources/v3", records, options).finish()
}

func sourceResult(source *dbtnode.Node, result *dbtnode.Result) data.Map {
	if result.Freshness.At.IsZero() {
		return data.Of("unique_id", source.UniqueID(), "error", result.Message, "status", result.Status)
	}
	fields := result.Fields(timestamp)
	record := data.Of("unique_id", source.UniqueID(), "max_loaded_at_time_ago_in_s", fields.Get("age"), "criteria", source.Setting("freshness"))
	for _, key := range [...]string{"max_loaded_at", "snapshotted_at", "status", "adapter_response", "timing", "thread_id", "execution_time"} {
		record = append(record, data.Entry{Key: key, Value: fields.Get(key)})
	}
	return record
}

func writeResults(w io.Writer, s *snapshot.Snapshot, schema string, records []data.Map, options Options) *writer {
	out := newWriter(w, s.Project)
	out.namedRecord("metadata", metadata(s, schema, options))
	out.namedRecords("results", records)
	out.named("elapsed_time", options.Ended.Sub(options.Started).Seconds())
	return out
}
