package lint

import (
	"fmt"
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
