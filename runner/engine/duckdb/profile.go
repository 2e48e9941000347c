package duckdb

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/runner/engine"
)

const inMemory = ":memory:"

var (
	quote, quoteName = duckdb.Dialect.QuoteString, duckdb.Dialect.QuoteIdent
	// remote matches a URL or a prefix such as "md:", and no drive letter.
	remote = regexp.MustCompile(`^\w\w+:`)
)

// profile is a target's settings with its paths resolved.
type profile struct {
	connection     data.Map
	options        engine.Options
	implicit       bool
	path, database string
}

func readProfile(target project.Target, options engine.Options) (*profile, error) {
	err := engine.RefuseKeys(target, "plugins", "filesystems", "module_paths", "remote", "use_credential_provider",
		"extension_repositories", "is_ducklake")
	if err != nil {
		return nil, err
	}
	p := &profile{connection: target.Connection, options: options, implicit: target.Implicit}
	path := target.Connection.String("path")
	if target.Implicit {
		path = engine.ImplicitDatabase
	}
	if remote.MatchString(path) {
		return nil, fmt.Errorf("%w: Runnel opens only local DuckDB files, not '%s'", engine.ErrNoDriver, remote.FindString(path))
	}
	p.path = p.resolve(cmp.Or(path, inMemory))
	p.database = cmp.Or(target.Database, stem(p.path))
	return p, nil
}

func stem(path string) string {
	if path == inMemory {
		return "memory"
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func (p *profile) resolve(path string) string {
	if strings.HasPrefix(path, inMemory) {
		return inMemory
	}
	return p.options.Resolve(path)
}

// instanceSetup makes the folder of the file, and lists what is to be run once.
func (p *profile) instanceSetup() ([]string, error) {
	var setup []string
	if p.options.ReadOnly {
		setup = append(setup, "set autoinstall_known_extensions = false")
	} else if err := p.makeFolder(); err != nil {
		return nil, err
	}
	for _, extension := range data.List(p.connection.Get("extensions")) {
		name, from := data.String(extension), ""
		if fields, isMap := extension.(data.Map); isMap {
			if name, from = fields.String("name"), fields.String("repo"); strings.ContainsAny(from, ":/") {
				from = quote(from)
			} else if from != "" {
				from = quoteName(from)
			}
		}
		if from != "" {
			from = " from " + from
		}
		if !builtIn[name] {
			setup = append(setup, "install "+quote(name)+from, "load "+quote(name))
		}
	}
	for i, secret := range data.List(p.connection.Get("secrets")) {
		fields, _ := secret.(data.Map)
		name := cmp.Or(fields.String("name"), fmt.Sprint("profile_secret_", i+1))
		setup = append(setup, fmt.Sprintf("create or replace secret %s (%s)", quoteName(name),
			strings.Join(optionList(fields, "name", "persistent"), ", ")))
	}
	if p.path != inMemory || p.database != "memory" {
		setup = append(setup, p.attach(p.path, p.database, nil))
	}
	for _, attachment := range data.List(p.connection.Get("attach")) {
		fields, _ := attachment.(data.Map)
		path := fields.String("path")
		if path == "" {
			return nil, errors.New("each entry of 'attach' in the profile needs a 'path'")
		}
		if !remote.MatchString(path) && !strings.Contains(path, "=") {
			path = p.resolve(path)
		}
		options := append(optionList(fields, "path", "alias", "options", "is_ducklake", "capabilities"), optionList(fields.Map("options"))...)
		setup = append(setup, p.attach(path, cmp.Or(fields.String("alias"), stem(path)), options))
	}
	return setup, nil
}

// builtIn extensions are linked into the program, so they need no download.
var builtIn = map[string]bool{"json": true, "parquet": true, "icu": true, "core_functions": true}

func (p *profile) makeFolder() error {
	if p.implicit {
		_, err := engine.MakeStateDir(p.options.Root)
		return err
	}
	if p.path == inMemory {
		return nil
	}
	return os.MkdirAll(filepath.Dir(p.path), 0o750)
}

func (p *profile) attach(path, alias string, options []string) string {
	if p.options.ReadOnly {
		if path == inMemory || filepath.IsAbs(path) && isMissing(path) {
			path, options = inMemory, nil // Looking creates no file: a database that is not there yet is empty.
		} else if !strings.Contains(strings.ToLower(strings.Join(options, " ")), "read_only") {
			options = append(options, "read_only")
		}
	}
	statement := "attach " + quote(path) + " as " + quoteName(alias)
	if len(options) > 0 {
		statement += " (" + strings.Join(options, ", ") + ")"
	}
	return statement
}

// optionList writes fields as the options of ATTACH or CREATE SECRET.
func optionList(fields data.Map, except ...string) (options []string) {
	for _, entry := range fields {
		if slices.Contains(except, entry.Key) || entry.Value == nil || entry.Key == "read_only" && entry.Value == false {
			continue
		}
		options = append(options, quoteName(entry.Key)+" "+optionValue(entry.Value))
	}
	return options
}

func optionValue(value any) string {
	var items []string
	switch value := value.(type) {
	case string:
		return quote(value)
	case []any:
		for _, item := range value {
			items = append(items, optionValue(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case data.Map:
		for _, entry := range value {
			items = append(items, quote(entry.Key)+": "+optionValue(entry.Value))
		}
		return "map {" + strings.Join(items, ", ") + "}"
	}
	return data.String(value)
}

// sessionSetup lists what each connection runs first.
func (p *profile) sessionSetup() []string {
	setup := []string{"use " + quoteName(p.database), "set file_search_path = " + quote(p.options.Root)}
	for _, entry := range p.connection.Map("settings") {
		setup = append(setup, "set "+quoteName(entry.Key)+" = "+optionValue(entry.Value))
	}
	return append(setup, "set errors_as_json = true")
}
