package lint

import (
	"fmt"
	"regexp"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(inEitherFile(checkDbtRules)) }

// checkDbtRules reports settings that Runnel could follow, but that stop dbt's parser.
func checkDbtRules(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	if !s.Project.IsDbt || node.Kind.Namespace() != project.Model && node.Kind != project.Test || diag.HasErrors(node.Discovery.Diagnostics) {
		return nil
	}
	config, how := node.Config(), node.Materialization()
	refuse := func(key, message string) {
		if _, isUnknown := data.UnknownIn(config.Get(key)); !isUnknown {
			found = append(found, diag.Errorf(diag.DbtRefuses, node.ConfigPlace(key), "%s", message))
		}
	}
	if written := config.String("materialized"); node.Kind != project.Model && written != "" && written != string(node.Kind) {
		refuse("materialized", fmt.Sprintf("A %s can't be materialized as '%s'", node.Kind, written))
	}
	if strings.Contains(node.Name, " ") && node.Test == nil && s.Project.Flags.Bool("require_resource_names_without_spaces", true) {
		found = append(found, diag.Warningf(diag.DbtRefuses, node.Location, "dbt refuses a name with a space in it: '%s'", node.Name))
	}
	found = append(found, checkLooseConfig(node)...)
	switch how {
	case project.AsIncremental:
		mode := config.String("on_schema_change")
		if config.ContractEnforced() && mode != "append_new_columns" && mode != "fail" {
			refuse("on_schema_change", "With an enforced contract, on_schema_change must be append_new_columns or fail")
		}
	case project.AsEphemeral:
		if config.String("access") == "public" {
			refuse("access", "An ephemeral model can't be public")
		}
	case project.AsSnapshot:
		columns, isText := config.Get("check_cols").(string)
		if strategy := config.String("strategy"); strategy == "check" && isText && columns != "all" {
			refuse("check_cols", "check_cols must be all, or a list")
		} else if strategy == "timestamp" && len(config.Strings("check_cols")) > 0 {
			refuse("check_cols", "A snapshot by timestamp can't have check_cols")
		}
	}
	return found
}

// checkLooseConfig warns of settings that mean nothing to a build, but that dbt refuses.
func checkLooseConfig(node *snapshot.Node) (found []diag.Diagnostic) {
	warn := func(key, message string) {
		found = append(found, diag.Warningf(diag.DbtRefuses, node.ConfigPlace(key), "%s", message))
	}
	switch config := node.Config(); node.Kind {
	case project.Seed:
		for _, key := range []string{"pre_hook", "post_hook"} {
			if hooks := config.Get(key); hooks != nil && callsReference.MatchString(fmt.Sprint(hooks)) {
				warn(key, "dbt refuses a ref() or source() in the hook of a seed")
			}
		}
	case project.Model:
		if value, isSet := config.Lookup("materialized"); isSet && value == nil {
			warn("materialized", "dbt refuses 'materialized' with no value")
		}
		if _, isText := config.Get("concurrent_batches").(string); isText && config.String("incremental_strategy") == "microbatch" {
			warn("concurrent_batches", "dbt takes 'concurrent_batches' only as true or false, not as text")
		}
		if age := config.Map.Map("freshness").Map("build_after"); (age.Get("count") == nil) != (age.Get("period") == nil) {
			warn("freshness", "dbt needs both 'count' and 'period' under 'build_after'")
		}
	}
	return found
}

// callsReference matches a hook whose first tag is such a call, so that no condition can pass over it.
var callsReference = regexp.MustCompile(`^[^{]*\{\{-?\s*(ref|source)\s*\(`)
