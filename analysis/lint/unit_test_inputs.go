package lint

import (
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{Node: checkUnitTestInputs}) }

// checkUnitTestInputs reports a unit test of what is no model, and a fixture that no file holds.
func checkUnitTestInputs(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	spec, isUnitTest := node.Spec.(*project.UnitTestSpec)
	if !isUnitTest {
		return nil
	}
	if tested := s.Resolve(node.Resource, &spec.Model); tested != nil && tested.Kind == project.Seed {
		found = append(found, diag.Errorf(diag.BadValue, spec.Model.Location, "'%s' is a seed, and has no SQL to test", tested.Name))
	}
	checkFixture := func(rows project.Rows) {
		if _, exists := s.Fixture(node.Package, rows.Fixture); rows.Fixture != "" && !exists {
			found = append(found, diag.Errorf(diag.BadValue, rows.Location, "There is no fixture called '%s'", rows.Fixture).
				WithHelp("A fixture is a CSV or SQL file under tests/fixtures, named without its extension."))
		}
	}
	for _, given := range spec.Given {
		checkFixture(given.Rows)
	}
	checkFixture(spec.Expect)
	return found
}
