package setup

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Connection is a target as a layout's files give it, under the keys of a dbt profile.
type Connection struct {
	Profile, Name string
	// File is the file of profiles that was read.
	File string
	// Targets has the profile's targets under their names, and Default is the one that it picks.
	Targets *yamldoc.Node
	Default string
	// Wanted says that the project asks for a profile by name.
	Wanted bool
	// Settings are nil when the files give no connection.
	Settings data.Map
	// Shown are the same, with a data.Unknown for whatever came from a secret variable.
	Shown data.Map
	// Problem says why the connection that the user means can't be had.
	Problem string
}

// publicKeys are the settings that templates may see. They are listed, since an adapter may call a secret anything.
var publicKeys = strings.Fields(`database dbname catalog project schema dataset host port user account role warehouse path
	location region region_name cluster cluster_id method execution_project priority http_path http_scheme query_tag search_path
	sslmode external_root s3_staging_dir s3_data_dir s3_data_naming s3_tmp_table_dir work_group timeout_seconds
	job_execution_timeout_seconds maximum_bytes_billed ra3_node disable_transactions`)

// UseTarget sets the project's target, dialect and default quoting. The project's name must be set.
func (l *Loader) UseTarget(c Connection) {
	p := l.project
	target := project.Target{Profile: c.Profile, File: c.File, Name: cmp.Or(c.Name, "dev"), Problem: c.Problem, Implicit: c.Settings == nil}
	if target.Implicit {
		target.Elsewhere = c.Wanted
		c.Settings = data.Map{{Key: "type", Value: duckdb.Dialect.Name}, {Key: "path", Value: EmbeddedFile(p.Name)}}
		c.Shown = c.Settings
	}
	target.Connection, target.Adapter = c.Settings, strings.ToLower(c.Shown.String("type"))
	target.Names, target.Default = keysIn(c.Targets), c.Default
	target.Secrets = render.Secrets(p.Options.ProfileEnv())
	l.useDialect(&target)
	target.Threads = int(max(c.Settings.Int("threads", defaultThreads), 1))
	target.Public = public(target, c.Shown)
	target.Schema = target.Public.String("schema")
	if !target.Facts().NoDatabases {
		target.Database = target.Public.String("database")
	}
	p.Target, p.Quoting = target, target.DefaultQuoting()
}

const defaultThreads = 4

// useDialect lets a dialect that the user names decide the adapter too, since macros write SQL for the adapter.
func (l *Loader) useDialect(target *project.Target) {
	p := l.project
	connected, _ := dialects.ByName(target.Adapter)
	name, at := strings.ToLower(p.Options.Dialect), text.Location{}
	if name == "" && target.Implicit {
		name, at = strings.ToLower(l.dialect.String()), l.dialect.Location()
	}
	if name == "" {
		if !target.Implicit {
			p.Dialect = connected
		}
		p.InfersDialect = target.Implicit
		return
	}
	named, known := dialects.ByName(name)
	if !known {
		l.Report(diag.Errorf(diag.BadValue, at, "Unknown dialect '%s'", name).Suggest(name, at.Span, slices.Values(dialects.Names())).
			WithHelp("Use one of: " + strings.Join(dialects.Names(), ", ") + "."))
	}
	if p.Dialect = named; !named.IsUnion() && named != connected {
		target.Adapter = cmp.Or(dialects.Adapter(name).Name, name)
		target.Problem = cmp.Or(target.Problem, fmt.Sprintf("the dialect is %s, and no profile gives a connection to it", named.Title))
	}
}

func public(target project.Target, shown data.Map) data.Map {
	visible := slices.DeleteFunc(slices.Clone(shown), func(e data.Entry) bool { return !slices.Contains(publicKeys, e.Key) })
	if file, isText := visible.Get("path").(string); isText {
		file, _, _ = strings.Cut(file, "?") // MotherDuck's token may follow.
		visible = visible.With("path", file)
	}
	database := firstOf(visible, "database", "dbname", "catalog", "project")
	schema := firstOf(visible, "schema", "dataset")
	databaseAt := dialects.Adapter(shown.String("type")).DatabaseAt
	if database == nil && databaseAt != nil {
		database = databaseAt(visible.Get("path"))
	}
	if schema == nil {
		schema = "main"
	}
	names := data.Map{{Key: "database", Value: database}, {Key: "schema", Value: schema}}
	adapter := target.Facts()
	names = names.With(cmp.Or(adapter.DatabaseKey, "database"), database).With(cmp.Or(adapter.SchemaKey, "schema"), schema)
	return Overlay(visible, names, data.Map{
		{Key: "type", Value: target.Adapter}, {Key: "threads", Value: int64(target.Threads)},
		{Key: "name", Value: target.Name}, {Key: "target_name", Value: target.Name}, {Key: "profile_name", Value: target.Profile},
	})
}

func firstOf(settings data.Map, keys ...string) any {
	for _, key := range keys {
		if value := settings.Get(key); value != nil {
			return value
		}
	}
	return nil
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]`)

// SafeName makes text fit to name a file or a database.
func SafeName(name string) string { return unsafeInName.ReplaceAllString(name, "_") }

// EmbeddedFile is the DuckDB database of a project that names none.
func EmbeddedFile(projectName string) string {
	return ".runnel/" + duckdb.DatabaseName(SafeName(projectName)) + ".duckdb"
}

// Overlay is the keys of all the maps, each with the value of the last that has it.
func Overlay(layers ...data.Map) data.Map {
	var merged data.Map
	positions := map[string]int{}
	for _, entry := range slices.Concat(layers...) {
		if at, found := positions[entry.Key]; found {
			merged[at] = entry
		} else {
			positions[entry.Key] = len(merged)
			merged = append(merged, entry)
		}
	}
	return merged
}

// KeysOf lists a mapping's keys for a message.
func KeysOf(mapping *yamldoc.Node) string { return cmp.Or(strings.Join(keysIn(mapping), ", "), "none") }

func keysIn(mapping *yamldoc.Node) (keys []string) {
	for key := range mapping.Entries {
		keys = append(keys, key.Text)
	}
	slices.Sort(keys)
	return keys
}
