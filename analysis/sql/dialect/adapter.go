package dialect

import "runnel/analysis/data"

// Dbt is how an engine shows in a dbt project.
type Dbt struct {
	// Adapters reach the engine. The first stands for each of the dialect's other names that has no entry.
	Adapters []*Adapter
	// Macros is Jinja: Runnel's versions of the macros that the adapters supply.
	Macros string
	// SeedTypes name the types of a seed's columns, where they are not the standard ones.
	SeedTypes SeedTypes
	// CopiesSeeds says that dbt loads seeds with the engine's own CSV reader, unless their config turns `fast` off.
	CopiesSeeds bool
	// ConfigKeys and Packages are of use with this engine alone, so they tell the dialect of a project with no profile.
	ConfigKeys, Packages []string
	// ShownByConfig, if set, describes a value in a model's config that only this engine takes, or returns "".
	ShownByConfig func(config data.Map) string
}

// SeedTypes are types by the kind of value that they hold. HugeInteger has up to 38 digits.
type SeedTypes struct{ Text, Integer, BigInteger, HugeInteger, Float, Boolean, Date, Timestamp string }

// Adapter is what a profile's type changes for templates and settings. The zero value is dbt's base adapter.
type Adapter struct {
	// Name is the profile's type.
	Name string
	// Parents are the adapters whose macros dispatch tries after this one's, in order.
	Parents []string
	// MacrosOf names another adapter whose built-in macros serve this one too, though dispatch does not try its prefix.
	MacrosOf string
	// UnsupportedMacros names the adapter's macros that Runnel lacks, with spaces between them.
	UnsupportedMacros string

	// BuiltByRunnel says that Runnel has an engine for it. Elsewhere dbt builds, and so reads the seeds.
	BuiltByRunnel bool
	// Materializations are those that Runnel builds here and not on every engine.
	Materializations []string
	// AppendsByDefault says that an incremental model that names no strategy only adds rows, even with a unique_key.
	AppendsByDefault bool
	// MergesByDefault says that such a model merges on its unique_key.
	MergesByDefault bool
	// DoubleFloatsFlag names the project flag under which a seed's column that is declared `float` is a double.
	DoubleFloatsFlag string
	// NoDatabases says that a relation's name has two parts at most.
	NoDatabases bool
	// UnquotedRelations and UnquotedSeedColumns say what gets no quotes unless the project asks for them.
	UnquotedRelations, UnquotedSeedColumns bool
	// InformationSchemaPerSchema says that each schema has an INFORMATION_SCHEMA of its own.
	InformationSchemaPerSchema bool
	// ExternalSources says that a source's external_location is read in place of its table.
	ExternalSources bool

	// DatabaseKey and SchemaKey are other names under which `target` shows the database and the schema.
	DatabaseKey, SchemaKey string
	// DatabaseAt, if set, names the database of a profile that gives only its path.
	DatabaseAt func(path any) any
	// WithFile, if set, gives a profile's keys to settings that name a file as their `database`, or else mean fallback.
	WithFile func(settings data.Map, fallback string) data.Map

	// TypeLabels are the answers of Column.translate_type, by upper-case name.
	TypeLabels map[string]string
	// NumericType replaces the name that Column.numeric_type is given, and UnsizedNumerics leaves out its size.
	NumericType     string
	UnsizedNumerics bool
	// SizedDtypes says that a column's dtype keeps its size, as in DECIMAL(9,2).
	SizedDtypes bool
	// NestedColumns says that a Column lists the fields of its struct.
	NestedColumns bool
	// TextDataType, if set, is the data_type of a text column that has no length.
	TextDataType string
}
