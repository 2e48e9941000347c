// Package project is the one model of a project. A Reader for each layout fills it,
// and nothing after the reader asks which layout a resource came from.
package project

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/yamldoc"
)

// Options are the choices that a user makes outside the project's files.
type Options struct {
	ProfilesDir string
	Profile     string
	Target      string
	Dialect     string
	// TargetPath replaces the output folder.
	TargetPath string
	// Vars beat every file's.
	Vars data.Map
	// Env is the process's environment over the project's .env file.
	Env map[string]string
	// ForPublishing keeps the variables that PublicEnv does not name out of Env, and so from every template. They go in
	// Withheld, where only dbt's own settings are looked up.
	ForPublishing bool
	PublicEnv     []string
	Withheld      map[string]string
	// ProfileSeesAll lets the profile read the withheld variables too, so that it can connect.
	ProfileSeesAll bool
	// Home is the user's home folder, where dbt keeps profiles by default.
	Home string
	// Invocation is set when the project is compiled for one run. Otherwise what a run would give is unknown.
	Invocation *Invocation
}

// LookupVariable finds one of dbt's own environment variables, such as TARGET, under its newer name or else its older.
func (o *Options) LookupVariable(suffix string) (name, value string) {
	for _, name = range []string{"DBT_ENGINE_" + suffix, "DBT_" + suffix} {
		if value = cmp.Or(o.Env[name], o.Withheld[name]); value != "" {
			break
		}
	}
	return name, value
}

// Variable is the value that LookupVariable finds, or "".
func (o *Options) Variable(suffix string) string {
	_, value := o.LookupVariable(suffix)
	return value
}

// IsOn reads one of dbt's variables as a switch.
func (o *Options) IsOn(suffix string) bool {
	return slices.Contains([]string{"1", "true", "t", "yes", "y", "on"}, strings.ToLower(strings.TrimSpace(o.Variable(suffix))))
}

// Invocation is what each run of a command has anew.
type Invocation struct {
	// Command is what templates are told is running, and ID tells this run from all others.
	Command, ID string
	// Started is also the time that `modules.datetime` tells.
	Started     time.Time
	FullRefresh bool
	// Empty has queries read their inputs with no rows.
	Empty bool
}

// Project holds the settings that apply to every file. It never changes: an edit to them opens the project anew.
type Project struct {
	Name string
	// Layout is "dbt", "sqlbuild" or "olytix", to tell users. No code branches on it.
	Layout string
	// IsDbt says that dbt reads the project too, so that its rules hold.
	IsDbt   bool
	Options Options
	// Packages has the project itself first, then what is installed, by name.
	Packages []*Package
	// MissingPackages are declared but not installed. While there are any, a name that doesn't resolve may be theirs.
	MissingPackages []string
	// UpstreamProjects are other projects whose public models may be referenced, as in dbt Mesh. None of their files are here.
	UpstreamProjects []string
	Target           Target
	Dialect          *dialect.Dialect
	// InfersDialect says that nothing names the dialect, so that analysis looks for signs of one. Signs are those
	// that the reader found in files which are not the project's own, such as a sample profile.
	InfersDialect bool
	Signs         []Sign
	// EnabledReadsTarget says that a settings file decides some `enabled` by the target, so another target may differ.
	EnabledReadsTarget bool
	// ReadsInvocation says that a settings file may read the clock or the command, and so differ from run to run.
	ReadsInvocation bool
	// Dispatch is the search order of packages for each macro namespace.
	Dispatch map[string][]string
	Quoting  Quoting
	// ConfigSchema describes the arguments of config(). It is nil in a layout that has no such call.
	ConfigSchema *yamldoc.Schema
	// Flags are dbt's behaviour flags.
	Flags data.Map
	// OutputDir is where compile and build write: relative to the root, unless the user gave another.
	OutputDir string
	// DatabaseFiles has, for every target in the file of profiles, the settings that name local files.
	DatabaseFiles []data.Map
	// PackagesDir is where packages are installed, relative to the root.
	PackagesDir string
	// Selectors are the saved selections, by name, each as its file gives it.
	Selectors data.Map
	// Settings is runnel.yml.
	Settings data.Map
	// ProfileVariables are the environment variables that the file of profiles names.
	ProfileVariables []string
	Severities       Severities
	// Catalog holds the columns that a warehouse last reported, by Resource.UniqueID. It may be old.
	Catalog   map[string][]Column
	Authoring Authoring
}

// Engine is the dialect to write SQL in. With no profile it is DuckDB's, while Dialect reads that of any engine.
func (p *Project) Engine() *dialect.Dialect {
	if connected, known := dialects.ByName(p.Target.Adapter); known {
		return connected
	}
	return p.Dialect
}

// Root is the project's own package.
func (p *Project) Root() *Package { return p.Packages[0] }

// Package finds a package by name, or returns nil.
func (p *Project) Package(name string) *Package {
	for _, pkg := range p.Packages {
		if pkg.Name == name {
			return pkg
		}
	}
	return nil
}

// Package is the project itself or one that it installs.
type Package struct {
	// Version is as its project file gives it, or "".
	Name, Version string
	// Dir is relative to the root, with links resolved: "." for the project, and maybe ".." for a local package.
	Dir string
	// Downloaded is false for the user's own code: the project and its local packages.
	Downloaded bool
	// RestrictsAccess keeps other packages from the models that are not public.
	RestrictsAccess bool
	// Vars are those that this package's templates see, scoping and the command line applied.
	// Strings may still hold Jinja, which is rendered where the var is used.
	Vars data.Map
}

// Target is the connection that builds use. Analysis never opens it.
type Target struct {
	Profile string
	Name    string
	// File is the profiles.yml that the profile was looked for in, or "".
	File string
	// Names are those of all the profile's targets, and Default is the one that it picks.
	Names   []string
	Default string
	// Adapter is the profile's type, such as "duckdb" or "snowflake".
	Adapter  string
	Database string
	Schema   string
	Threads  int
	// Implicit says that no profile was found, so builds use the embedded DuckDB under .runnel/.
	Implicit bool
	// Elsewhere says that the project asks for a profile which is not here, so it has a warehouse that we can't see.
	Elsewhere bool
	// Problem, if not empty, says why no command may connect: an unknown target, say. Analysis goes on regardless.
	Problem string
	// Public is what templates see as `target`. It holds no secret.
	Public data.Map
	// Connection is the whole profile entry, secrets included. Only an engine may read it.
	// A value that needs an unset variable is a data.Unknown.
	Connection data.Map `json:"-"`
	// Secrets are the values of the environment's secret variables, which no message may show.
	Secrets []string `json:"-"`
}

// Facts are what the target's adapter changes for templates and settings.
func (t *Target) Facts() *dialect.Adapter { return dialects.Adapter(t.Adapter) }

// HasDialect reports whether Runnel knows the adapter's SQL.
func (t *Target) HasDialect() bool {
	_, known := dialects.ByName(t.Adapter)
	return known
}

// DefaultQuoting is what the adapter quotes unless told otherwise.
func (t *Target) DefaultQuoting() Quoting {
	quoted := !t.Facts().UnquotedRelations
	return Quoting{Database: quoted, Schema: quoted, Identifier: quoted}
}

// Quoting says which parts of a relation's name are quoted.
type Quoting struct{ Database, Schema, Identifier bool }

// Relation is the name of a table or view in the warehouse. Empty parts are left out.
type Relation struct {
	Database, Schema, Identifier string
	Quoting                      Quoting
}

// SQL writes the name as dbt does.
func (r Relation) SQL(d *dialect.Dialect) string {
	var name string
	for _, part := range [...]struct {
		text   string
		quoted bool
	}{{r.Database, r.Quoting.Database}, {r.Schema, r.Quoting.Schema}, {r.Identifier, r.Quoting.Identifier}} {
		if part.text == "" {
			continue
		}
		if name != "" {
			name += "."
		}
		if part.quoted {
			part.text = d.QuoteIdent(part.text)
		}
		name += part.text
	}
	return name
}
