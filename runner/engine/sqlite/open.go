// Package sqlite is the embedded SQLite engine, configured like dbt-sqlite: each schema is a file.
package sqlite

import (
	"cmp"
	"context"
	"crypto/md5"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mattn/go-sqlite3"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Open connects to the target's files.
func Open(_ context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	files := &files{options: options, declared: map[string]string{}}
	for _, entry := range target.Connection.Map("schemas_and_paths") {
		files.declared[strings.ToLower(entry.Key)] = options.Resolve(data.String(entry.Value))
	}
	if files.declared["main"] == "" {
		return nil, errors.New("a sqlite profile needs 'schemas_and_paths' with a file for 'main'")
	}
	files.dir = filepath.Dir(files.declared["main"])
	if dir := target.Connection.String("schema_directory"); dir != "" {
		files.dir = options.Resolve(dir)
	}
	for _, extension := range target.Connection.Strings("extensions") {
		files.driver.Extensions = append(files.driver.Extensions, options.Resolve(extension))
	}
	target.Database, target.Schema = "", cmp.Or(target.Schema, "main")
	return engine.New(sql.OpenDB(files), lite{files: files}, traits, target, options), nil
}

// files are the schemas of a target, and the connector of its sessions.
type files struct {
	options engine.Options
	// declared is schemas_and_paths. Every other NAME.db in dir is a schema too.
	declared map[string]string
	dir      string
	driver   sqlite3.SQLiteDriver
	// changes counts the schemas that were created or dropped, so that every session follows.
	changes atomic.Int64
}

// schemas gives the file of each schema.
func (f *files) schemas() map[string]string {
	paths, taken := maps.Clone(f.declared), slices.Collect(maps.Values(f.declared))
	entries, _ := os.ReadDir(f.dir) // A folder that is not there yet holds no schema.
	for _, entry := range entries {
		name, isSchema := strings.CutSuffix(strings.ToLower(entry.Name()), ".db")
		if path := filepath.Join(f.dir, entry.Name()); isSchema && paths[name] == "" && !slices.Contains(taken, path) {
			paths[name] = path
		}
	}
	return paths
}

// uri names a file for opening or attaching. Looking creates no file: one that is not there yet is empty.
func (f *files) uri(path string) (string, error) {
	escaped := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	if !f.options.ReadOnly {
		return escaped + "?mode=rwc", os.MkdirAll(filepath.Dir(path), 0o750)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return escaped + "?mode=memory", nil
	}
	// Not mode=ro, which could not undo what a killed writer left; query_only and the authorizer refuse writes.
	return escaped + "?mode=rw", nil
}

func (f *files) Driver() driver.Driver { return &f.driver }

func (f *files) Connect(ctx context.Context) (driver.Conn, error) {
	const busyMilliseconds = 10_000
	uri, err := f.uri(f.declared["main"])
	if err != nil {
		return nil, err
	}
	opened, err := f.driver.Open(fmt.Sprintf("%s&_busy_timeout=%d&_query_only=%t", uri, busyMilliseconds, f.options.ReadOnly))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.declared["main"], err)
	}
	c := &conn{SQLiteConn: opened.(*sqlite3.SQLiteConn), files: f, attached: map[string]bool{"main": true}, seen: -1}
	// In the legacy mode, renaming a table leaves views alone, so they find its successor by name.
	if _, err := c.ExecContext(ctx, "pragma legacy_alter_table = on", nil); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if err := c.RegisterFunc("md5", md5Text, true); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if f.options.ReadOnly {
		c.RegisterAuthorizer(authorizeReading)
	}
	return c, nil
}

// md5Text is the md5 of other engines, on which snapshots and dbt's hash macro rest.
func md5Text(value any) any {
	content, isBytes := value.([]byte)
	if !isBytes {
		content = []byte(engine.Format(value, types.Text))
	} else if content == nil {
		return nil // The driver passes null so.
	}
	return fmt.Sprintf("%x", md5.Sum(content))
}

// authorizeReading refuses what query_only lets through: ATTACH, on which VACUUM INTO also rests, creates files.
func authorizeReading(action int, _, _, _ string) int {
	if action == sqlite3.SQLITE_ATTACH {
		return sqlite3.SQLITE_DENY
	}
	return sqlite3.SQLITE_OK
}

// conn keeps a connection's attached schemas up to date, and turns off the driver's guessing at values.
type conn struct {
	*sqlite3.SQLiteConn
	files    *files
	attached map[string]bool
	seen     int64
}

func (c *conn) follow(ctx context.Context) error {
	changes := c.files.changes.Load()
	if changes == c.seen {
		return nil
	}
	schemas := c.files.schemas()
	for name := range c.attached {
		if schemas[name] == "" {
			if _, err := c.SQLiteConn.ExecContext(ctx, "detach "+quoteName(name), nil); err != nil {
				return err
			}
			delete(c.attached, name)
		}
	}
	for name, path := range schemas {
		if c.attached[name] {
			continue
		}
		uri, err := c.files.uri(path)
		if err == nil {
			_, err = c.SQLiteConn.ExecContext(ctx, "attach "+quote(uri)+" as "+quoteName(name), nil)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		c.attached[name] = true
	}
	c.seen = changes
	return nil
}

func (c *conn) ExecContext(ctx context.Context, statements string, args []driver.NamedValue) (driver.Result, error) {
	if err := c.follow(ctx); err != nil {
		return nil, err
	}
	defer c.interruptWhenDone(ctx)()
	return c.SQLiteConn.ExecContext(ctx, statements, args)
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if err := c.follow(ctx); err != nil {
		return nil, err
	}
	stop := c.interruptWhenDone(ctx)
	started, err := c.SQLiteConn.QueryContext(ctx, query, args)
	if err != nil {
		stop()
		return nil, err
	}
	r := rows{started.(*sqlite3.SQLiteRows), stop}
	// The driver reads whatever is no time in a column declared as one as year 1. Value converts instead.
	clear(r.DeclTypes())
	return r, nil
}

type rows struct {
	*sqlite3.SQLiteRows
	stop func()
}

func (r rows) Close() error {
	r.stop()
	return r.SQLiteRows.Close()
}
