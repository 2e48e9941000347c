package compile

import (
	"runnel/analysis/contract"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
)

// checkContract reports the query's columns that an enforced contract lacks or types otherwise.
// Those that only the contract has are reported where it lists them, with the other checks of properties.
func checkContract(s *snapshot.Snapshot, node *snapshot.Node, query Variant) (found []diag.Diagnostic) {
	if len(node.Properties.Columns) == 0 {
		return []diag.Diagnostic{diag.Errorf(diag.BrokenContract, node.ConfigPlace("contract"), "The contract of '%s' is enforced, but lists no columns", node.Name)}
	}
	if len(query.Tree.Errors) > 0 {
		return nil
	}
	system, signature := s.Project.Dialect.Types, query.Result.Signature
	columns := make([]contract.Column, len(signature.Columns))
	for i, column := range signature.Columns {
		columns[i] = contract.Column{Name: column.Name, Type: contract.Type{Type: column.Type}}
	}
	for _, breach := range contract.Compare(system, node.Name, contract.Entries(system, node.Properties.Columns), columns) {
		if breach.Column < 0 {
			continue
		}
		at, _ := query.Output.Locate(query.Result.Spans[breach.Column])
		d := diag.Errorf(diag.BrokenContract, at, "%s", breach.Message)
		d.Related = []diag.Note{{Location: node.Properties.Location, Message: "the contract"}}
		if signature.Advisory {
			d.Severity = diag.Warning
		}
		if breach.Entry != nil {
			d.Related[0].Location = breach.Entry.Location
			if basis := signature.Columns[breach.Column].Basis; !basis.Certain() {
				d.Severity, d.Help = diag.Warning, "Its type "+basis.Doubt()+"."
			}
		}
		found = append(found, d)
	}
	return found
}
