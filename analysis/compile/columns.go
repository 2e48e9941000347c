package compile

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
)

var (
	notRendered = &bind.Signature{OpenBecause: "its template has an error"}
	notQuery    = &bind.Signature{OpenBecause: "its text is not a query"}
)

// declaredAnalysis is for a relation with no SQL of ours. Its YAML leaves it open unless a contract says otherwise.
func declaredAnalysis(s *snapshot.Snapshot, node *snapshot.Node, openBecause string) *snapshot.Analysis {
	analysis := &snapshot.Analysis{Signature: &bind.Signature{}}
	var lineage bind.ColumnLineage
	if node.Python {
		lineage.Stop = openBecause
	}
	isEnforced, basis := node.Config().ContractEnforced(), types.FromYAML
	if isEnforced {
		basis = 0
	}
	declared := declaredColumns(s, node.Properties.Columns, basis)
	if isEnforced && len(declared) > 0 {
		analysis.Signature.Closed = true
	} else if likely := likelyColumns(s, node); len(likely) > 0 {
		analysis.Signature.Closed, analysis.Signature.Advisory = true, true
		addColumns(analysis, likely, lineage)
		// A column that only YAML lists may be newer than the catalog: it is not in `*`, but reading it is no fault.
		for _, column := range lacking(analysis.Signature, declared) {
			analysis.Signature.Tolerated = append(analysis.Signature.Tolerated, column.Name)
		}
		analysis.Signature.Tolerated = append(analysis.Signature.Tolerated, maybeQuoted(s, s.Project.Catalog[node.UniqueID()])...)
		return analysis
	} else {
		analysis.Signature.OpenBecause = openBecause
	}
	addColumns(analysis, declared, lineage)
	return analysis
}

// likelyColumns are those of a catalog or, for a source, of the seed that the project loads into its table.
func likelyColumns(s *snapshot.Snapshot, node *snapshot.Node) []bind.Column {
	if catalog := s.Project.Catalog[node.UniqueID()]; len(catalog) > 0 || node.Kind != project.Source {
		return catalogColumns(s, catalog)
	}
	for _, seed := range s.Twins(node) {
		if signature := analyzeSeed(s, seed).Signature; signature.Closed {
			return withGuessedTypes(signature.Columns)
		}
	}
	return nil
}

// withGuessedTypes are the same columns, with types that are no longer certain.
func withGuessedTypes(columns []bind.Column) []bind.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Basis |= types.Guessed
	}
	return columns
}

func declaredColumns(s *snapshot.Snapshot, declared []project.Column, basis types.Basis) []bind.Column {
	columns := make([]bind.Column, 0, len(declared))
	for _, column := range declared {
		name, isName := snapshot.PlainColumn(column.Name)
		columnType := s.Project.Dialect.Types.Parse(column.Type)
		switch {
		case column.Quote || column.Location.File == "":
			name = column.Name
		case !isName:
			continue
		case strings.Contains(column.Name, "."):
			// The type is that of a field of the column.
			columnType = types.Type{}
		}
		columns = append(columns, bind.Column{Name: name, Exact: column.Quote, Type: columnType, Basis: basis})
	}
	return columns
}

// addColumns appends those that the relation does not have yet.
func addColumns(analysis *snapshot.Analysis, columns []bind.Column, lineage bind.ColumnLineage) {
	signature, added := *analysis.Signature, lacking(analysis.Signature, columns)
	signature.Columns = slices.Concat(signature.Columns, added)
	analysis.Lineage.Columns = append(analysis.Lineage.Columns, slices.Repeat([]bind.ColumnLineage{lineage}, len(added))...)
	analysis.Signature = &signature
}

func lacking(signature *bind.Signature, columns []bind.Column) []bind.Column {
	have := make(map[string]bool, len(signature.Columns)+len(columns))
	for _, column := range signature.Columns {
		have[strings.ToLower(column.Name)] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(column bind.Column) bool {
		lower := strings.ToLower(column.Name)
		had := have[lower]
		have[lower] = true
		return had
	})
}

// plainMaterializations store the query's columns and no others.
var plainMaterializations = []string{
	"view", "table", "incremental", "ephemeral", "materialized_view", "materializedview", "dynamic_table", "streaming_table",
	"external", "distributed_table", "distributed_incremental", "snapshot", "test",
}

var altersTypes = regexp.MustCompile(`(?is)\balter\s+table\b.*\b(alter|modify|change)\b`)

// materialize turns the query's columns into the stored relation's.
func materialize(s *snapshot.Snapshot, node *snapshot.Node, analysis *snapshot.Analysis) {
	config := node.Config()
	switch {
	case node.Kind == project.Snapshot || config.Materialized() == "snapshot":
		addColumns(analysis, snapshotColumns(config), bind.ColumnLineage{})
	case !slices.Contains(plainMaterializations, config.Materialized()):
		reopen(analysis, "the materialization '"+config.Materialized()+"' may add columns")
	case s.Macros.PostHookAddsColumns(config, node.Discovery.MacroNames):
		reopen(analysis, "a post-hook alters its table")
	case config.ContractEnforced() && !analysis.Signature.Closed && analysis.Parsed && len(node.Properties.Columns) > 0:
		var lineage bind.ColumnLineage
		if len(analysis.Lineage.Passthrough) == 0 {
			lineage.Stop = analysis.Signature.OpenBecause
		}
		known := len(analysis.Signature.Columns)
		addColumns(analysis, declaredColumns(s, node.Properties.Columns, 0), lineage)
		analysis.Signature.Closed, analysis.Signature.OpenBecause = true, ""
		traceThroughStar(analysis, known)
	}
	if config.ContractEnforced() {
		takePromisedTypes(analysis, declaredColumns(s, node.Properties.Columns, 0))
	}
	if hasPostHook(config, altersTypes) {
		retyped := *analysis.Signature
		retyped.Columns = withGuessedTypes(retyped.Columns)
		analysis.Signature = &retyped
	}
}

func hasPostHook(config project.Config, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(config.Hooks("post_hook"), func(hook project.Hook) bool { return pattern.MatchString(hook.SQL) })
}

// takePromisedTypes gives the types of an enforced contract to the columns whose own are unknown or in doubt.
func takePromisedTypes(analysis *snapshot.Analysis, promised []bind.Column) {
	typeOf := make(map[string]types.Type, len(promised))
	for _, column := range promised {
		typeOf[strings.ToLower(column.Name)] = column.Type
	}
	signature := *analysis.Signature
	signature.Columns = slices.Clone(signature.Columns)
	for i, column := range signature.Columns {
		isSure := column.Type.Known() && column.Basis.Certain()
		if t := typeOf[strings.ToLower(column.Name)]; t.Known() && !isSure {
			signature.Columns[i].Type, signature.Columns[i].Basis = t, column.Basis&types.Nulls
		}
	}
	analysis.Signature = &signature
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
	full.HardCoded = slices.Compact(slices.Sorted(slices.Values(append(full.HardCoded, incremental.HardCoded...))))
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
