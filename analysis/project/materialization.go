package project

// Materialization is a way to build a node: one of dbt's, a project's own, or ours for sources.
type Materialization string

// The materializations that Runnel knows.
const (
	AsView        Materialization = "view"
	AsTable       Materialization = "table"
	AsIncremental Materialization = "incremental"
	AsEphemeral   Materialization = "ephemeral"
	AsSnapshot    Materialization = "snapshot"
	AsSeed        Materialization = "seed"
	AsImport      Materialization = "import"
)

// IsTest reports whether the kind is a data test or a unit test.
func (k Kind) IsTest() bool { return k == Test || k == UnitTest }
