package diag

// Code is a diagnostic's stable name. Each has a page under pages/.
type Code string

// Names that do not resolve.
const (
	UnknownRef      Code = "unknown-ref"
	HiddenRef       Code = "hidden-ref"
	UnknownSource   Code = "unknown-source"
	UnknownMacro    Code = "unknown-macro"
	UnknownVar      Code = "unknown-var"
	UnknownDoc      Code = "unknown-doc"
	UnknownColumn   Code = "unknown-column"
	UnknownFunction Code = "unknown-function"
	UnknownTable    Code = "unknown-table"
	AmbiguousColumn Code = "ambiguous-column"
	PrivateRef      Code = "private-ref"
	DuplicateName   Code = "duplicate-name"
	MissingPackage  Code = "missing-package"
	Cycle           Code = "cycle"
)

// Text that does not parse or run.
const (
	JinjaSyntax    Code = "jinja-syntax"
	JinjaError     Code = "jinja-error"
	SQLSyntax      Code = "sql-syntax"
	YAMLSyntax     Code = "yaml-syntax"
	TOMLSyntax     Code = "toml-syntax"
	HeaderSyntax   Code = "header-syntax"
	LimitExceeded  Code = "limit-exceeded"
	UnreadableFile Code = "unreadable-file"
	InternalError  Code = "internal-error"
)

// Queries that parse but are wrong or untidy.
const (
	DuplicateColumn    Code = "duplicate-column"
	SetWidth           Code = "set-width"
	UngroupedColumn    Code = "ungrouped-column"
	WrongWidth         Code = "wrong-width"
	MisplacedAggregate Code = "misplaced-aggregate"
	BadWindow          Code = "bad-window"
	BadPosition        Code = "bad-position"
	DistinctOrder      Code = "distinct-order"
	BrokenContract     Code = "broken-contract"
	TypeMismatch       Code = "type-mismatch"
	UnknownType        Code = "unknown-type"
	WrongArguments     Code = "wrong-arguments"
	UnknownField       Code = "unknown-field"
	UnusedCTE          Code = "unused-cte"
)

// Queries that run, and are probably wrong.
const (
	FanOut            Code = "fan-out"
	ArbitraryRow      Code = "arbitrary-row"
	NullComparison    Code = "null-comparison"
	SelfComparison    Code = "self-comparison"
	NullableNotIn     Code = "nullable-not-in"
	UndefinedVariable Code = "undefined-variable"
	HardCodedTable    Code = "hard-coded-table"
)

// Settings, properties and seeds.
const (
	UnknownKey      Code = "unknown-key"
	BadValue        Code = "bad-value"
	DbtRefuses      Code = "dbt-refuses"
	IgnoredKey      Code = "ignored-key"
	StaleColumn     Code = "stale-column"
	StaleProperties Code = "stale-properties"
	EmptySeed       Code = "empty-seed"
	SeedFormat      Code = "seed-format"
	// CursorWithoutInputs keeps SQLBuild's name.
	CursorWithoutInputs Code = "P011"
)

// Cubes, metrics and jobs.
const (
	UnknownCube   Code = "unknown-cube"
	UnknownMember Code = "unknown-member"
	MeasureType   Code = "measure-type"
	UnknownKind   Code = "unknown-kind"
	UnknownTarget Code = "unknown-target"
)

// What a build reports.
const (
	BuildError      Code = "build-error"
	MissingUpstream Code = "missing-upstream"
	TestFailed      Code = "test-failed"
	Unsupported     Code = "unsupported"
	// EmptyRebuild keeps SQLBuild's name.
	EmptyRebuild Code = "S302"
)
