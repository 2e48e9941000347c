package compile

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/bind"
	"runnel/analysis/project"
	"runnel/analysis/render"
	"runnel/analysis/snapshot"
	"runnel/analysis/sqltype"
)

var notRendered = &bind.Signature{OpenBecause: "its template has an error"}

// declaredAnalysis is for a relation with no SQL of ours. Its YAML leaves it open unless a contract says otherwise.
func declaredAnalysis(s *snapshot.Snapshot, node *snapshot.Node, openBecause string) *snapshot.Analysis {
	analysis := &snapshot.Analysis{Signature: &bind.Signature{}}
	catalog := s.Project.Catalog[node.UniqueID()]
	switch {
	case node.Config().ContractEnforced() && len(node.Properties.Columns) > 0:
		analysis.Signature.Closed, catalog = true, nil
	case len(catalog) > 0:
		analysis.Signature.Closed, analysis.Signature.Advisory = true, true
	default:
		analysis.Signature.OpenBecause = openBecause
	}
	var lineage bind.ColumnLineage
	if node.Python {
		lineage.Stop = openBecause
	}
	addColumns(analysis, declaredColumns(s, slices.Concat(catalog, node.Properties.Columns)), lineage)
	return analysis
}

func declaredColumns(s *snapshot.Snapshot, declared []project.Column) []bind.Column {
	columns := make([]bind.Column, 0, len(declared))
	for _, column := range declared {
		name, isName := snapshot.PlainColumn(column.Name)
		columnType := sqltype.Parse(s.Project.Dialect, column.Type)
		switch {
		case column.Quote || column.Location.File == "":
			name = column.Name
		case !isName:
			continue
		case strings.Contains(column.Name, "."):
			// The type is that of a field of the column.
			columnType = sqltype.Type{}
		}
		columns = append(columns, bind.Column{Name: name, Exact: column.Quote, Type: columnType})
	}
	return columns
}

// addColumns appends those that the relation does not have yet.
func addColumns(analysis *snapshot.Analysis, columns []bind.Column, lineage bind.ColumnLineage) {
	signature := *analysis.Signature
	signature.Columns = slices.Clip(signature.Columns)
	have := make(map[string]bool, len(signature.Columns)+len(columns))
	for _, column := range signature.Columns {
		have[strings.ToLower(column.Name)] = true
	}
	for _, column := range columns {
		if lower := strings.ToLower(column.Name); !have[lower] {
			have[lower] = true
			signature.Columns = append(signature.Columns, column)
			analysis.Lineage.Columns = append(analysis.Lineage.Columns, lineage)
		}
	}
	analysis.Signature = &signature
}

// plainMaterializations store the query's columns and no others.
var plainMaterializations = []string{
	"view", "table", "incremental", "ephemeral", "materialized_view", "materializedview", "dynamic_table", "streaming_table",
	"external", "distributed_table", "distributed_incremental", "snapshot", "test",
}

var altersColumns = regexp.MustCompile(`(?is)\balter\s+table\b.*\b(add|rename)\b`)

// materialize turns the query's columns into the stored relation's.
func materialize(s *snapshot.Snapshot, node *snapshot.Node, analysis *snapshot.Analysis) {
	config := node.Config()
	switch {
	case node.Kind == project.Snapshot || config.Materialized() == "snapshot":
		addColumns(analysis, snapshotColumns(config), bind.ColumnLineage{})
	case !slices.Contains(plainMaterializations, config.Materialized()):
		reopen(analysis, "the materialization '"+config.Materialized()+"' may add columns")
	case slices.ContainsFunc(render.Hooks(config, "post_hook"), func(hook render.Hook) bool { return altersColumns.MatchString(hook.SQL) }):
		reopen(analysis, "a post-hook alters its table")
	case config.ContractEnforced() && !analysis.Signature.Closed && analysis.Parsed && len(node.Properties.Columns) > 0:
		var lineage bind.ColumnLineage
		if len(analysis.Lineage.Passthrough) == 0 {
			lineage.Stop = analysis.Signature.OpenBecause
		}
		known := len(analysis.Signature.Columns)
		addColumns(analysis, declaredColumns(s, node.Properties.Columns), lineage)
		analysis.Signature.Closed, analysis.Signature.OpenBecause = true, ""
		traceThroughStar(analysis, known)
	}
}

// traceThroughStar gives an origin to the columns from index first on, which a `*` over an open relation must bring.
func traceThroughStar(analysis *snapshot.Analysis, first int) {
	for i := first; i < len(analysis.Signature.Columns); i++ {
		for _, upstream := range analysis.Lineage.Passthrough {
			lineage := &analysis.Lineage.Columns[i]
			lineage.From = append(lineage.From, bind.Origin{Node: upstream, Column: analysis.Signature.Columns[i].Name})
		}
	}
}

func reopen(analysis *snapshot.Analysis, because string) {
	open := *analysis.Signature
	open.Closed, open.OpenBecause = false, because
	analysis.Signature = &open
}

func snapshotColumns(config project.Config) []bind.Column {
	names := []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}
	if config.String("hard_deletes") == "new_record" {
		names = append(names, "dbt_is_deleted")
	}
	columns := make([]bind.Column, len(names))
	for i, name := range names {
		if renamed := config.Map.Map("snapshot_meta_column_names").String(name); renamed != "" {
			name = renamed
		}
		columns[i].Name = name
	}
	return columns
}

// addIncrementalReads keeps the columns that only an incremental run reads, so that renames and impact reports see them.
func addIncrementalReads(full *bind.Lineage, incremental bind.Lineage) {
	type read struct {
		node   project.ID
		column string
	}
	conditions, reads := map[bind.Origin]bool{}, map[read]bool{}
	for _, origin := range full.Conditions {
		conditions[origin] = true
	}
	for _, origin := range incremental.Conditions {
		if !conditions[origin] {
			full.Conditions = append(full.Conditions, origin)
		}
	}
	for origin := range full.Origins() {
		reads[read{origin.Node, origin.Column}] = true
	}
	for origin := range incremental.Origins() {
		if key := (read{origin.Node, origin.Column}); !reads[key] {
			reads[key] = true
			full.Uses = append(full.Uses, origin)
		}
	}
}
