package compile

import (
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
)

// checkContract reports the query's columns that an enforced contract lacks or types otherwise.
// Those that only the contract has are reported where it lists them, with the other checks of properties.
func checkContract(s *snapshot.Snapshot, node *snapshot.Node, query Variant) []diag.Diagnostic {
	promised := map[string]*project.Column{}
	for i := range node.Properties.Columns {
		column := &node.Properties.Columns[i]
		name, _ := snapshot.PlainColumn(column.Name)
		if column.Quote {
			name = column.Name
		}
		if lower := strings.ToLower(name); promised[lower] == nil || name == column.Name {
			promised[lower] = column
		}
	}
	if len(promised) == 0 {
		return []diag.Diagnostic{diag.Errorf(diag.BrokenContract, node.ConfigPlace("contract"), "The contract of '%s' is enforced, but lists no columns", node.Name)}
	}
	var found []diag.Diagnostic
	for i, column := range query.Result.Signature.Columns {
		at, _ := query.Output.Locate(query.Result.Spans[i])
		var d diag.Diagnostic
		switch declared := promised[strings.ToLower(column.Name)]; {
		case column.Name == "" || len(query.Tree.Errors) > 0:
			continue
		case declared == nil:
			d = diag.Errorf(diag.BrokenContract, at, "The column '%s' is not in the contract of '%s'", column.Name, node.Name)
			d.Related = []diag.Note{{Location: node.Properties.Location, Message: "the contract"}}
		case !strings.Contains(declared.Name, ".") && types.Differ(column.Type, s.Project.Dialect.Types.Parse(declared.Type)):
			d = diag.Errorf(diag.BrokenContract, at, "The column '%s' is %s, but its contract says %s", column.Name, column.Type, declared.Type)
			d.Related = []diag.Note{{Location: declared.Location, Message: "the contract"}}
		default:
			continue
		}
		if query.Result.Signature.Advisory {
			d.Severity = diag.Warning
		}
		found = append(found, d)
	}
	return found
}
