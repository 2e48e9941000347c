package compile

import (
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

// declaredFunctions is bind.Input.Declared for a project. It is nil if the project has no functions of its own.
func declaredFunctions(s *snapshot.Snapshot, d *dialect.Dialect) func(string) (types.Type, bool) {
	if len(s.Functions()) == 0 {
		return nil
	}
	return func(name string) (types.Type, bool) {
		function, found := s.Function(name)
		return d.Types.Parse(function.Returns), found
	}
}
