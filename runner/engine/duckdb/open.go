// Package duckdb is the embedded DuckDB engine, configured like dbt-duckdb. Nothing else imports DuckDB's driver.
package duckdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	godb "github.com/duckdb/duckdb-go/v2"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
)

const (
	// busyWait is how long Open waits for another process to let go of the file, which a preview soon does.
	busyWait = 3 * time.Second
	// scratchMemory keeps the conversion of files small; what is larger spills to disk.
	scratchMemory = "512MB"
)

// Open connects to the target's file.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	profile, err := readProfile(target, options)
	if err != nil {
		return nil, err
	}
	shared, err := acquire(ctx, profile)
	for deadline := time.Now().Add(busyWait); errors.Is(err, engine.ErrBusy) && time.Now().Before(deadline) && ctx.Err() == nil; {
		time.Sleep(busyWait / 30)
		shared, err = acquire(ctx, profile)
	}
	if err != nil {
		return nil, err
	}
	target.Database, target.Schema = profile.database, cmp.Or(target.Schema, "main")
	pool := sql.OpenDB(connector{shared, profile.sessionSetup()})
	db := engine.New(pool, duck{instance: shared, externalRoot: cmp.Or(target.Connection.String("external_root"), ".")}, traits, target, options)
	db.InMemory = profile.path == inMemory
	return db, nil
}

// Scratch opens a private database in an empty folder.
func Scratch(ctx context.Context, dir string) (*engine.Database, error) {
	settings := data.Map{{Key: "memory_limit", Value: scratchMemory}, {Key: "threads", Value: "1"}, {Key: "TimeZone", Value: "UTC"}}
	connection := data.Map{{Key: "path", Value: "scratch.duckdb"}, {Key: "settings", Value: settings}}
	return Open(ctx, project.Target{Connection: connection}, engine.Options{Root: dir})
}

// instance is a running DuckDB with the target's file attached. The file is attached, not opened, because the
// driver reads a path as a URL.
type instance struct {
	*godb.Connector
	path     string
	readOnly bool
	// users is guarded by instances.
	users int
	// building is the lock between runs of this process; DuckDB's own keeps other processes out.
	building sync.Mutex
}

// instances holds one instance for each open file. DuckDB's file lock belongs to the process, so it would not stop
// a second instance of ours from writing over the first.
var instances = struct {
	sync.Mutex
	byPath map[string]*instance
}{byPath: map[string]*instance{}}

func acquire(ctx context.Context, p *profile) (*instance, error) {
	instances.Lock()
	defer instances.Unlock()
	shared := instances.byPath[p.path]
	if shared != nil && shared.readOnly && !p.options.ReadOnly {
		return nil, fmt.Errorf("%w: a preview is reading %s", engine.ErrBusy, p.path)
	}
	if shared == nil {
		var err error
		if shared, err = start(ctx, p); err != nil {
			return nil, err
		}
		if p.path != inMemory {
			instances.byPath[p.path] = shared
		}
	}
	shared.users++
	return shared, nil
}

var restrictions = []string{"allowed_directories", "allowed_paths", "enable_external_access", "disabled_filesystems"}

func start(ctx context.Context, p *profile) (*instance, error) {
	setup, err := p.instanceSetup()
	if err != nil {
		return nil, err
	}
	config, spill := defaultOptions(), p.path+".tmp"
	if p.options.ReadOnly || p.path == inMemory {
		spill = filepath.Join(os.TempDir(), "runnel-"+rand.Text())
	}
	setup = append([]string{"set temp_directory = " + quote(spill)}, setup...)
	for _, entry := range p.connection.Map("config_options") {
		switch {
		case slices.Contains(restrictions, entry.Key):
			// These come last, since they would stop the file itself from being attached.
		case entry.Key == "temp_directory":
			setup[0] = "set temp_directory = " + optionValue(entry.Value)
		default:
			config.Set(entry.Key, data.String(entry.Value))
		}
	}
	for _, key := range restrictions {
		if value := p.connection.Map("config_options").Get(key); value != nil {
			setup = append(setup, "set "+key+" = "+optionValue(value))
		}
	}
	setup = append(setup, p.confinement()...)
	db, err := godb.NewConnector("?"+config.Encode(), nil)
	if err != nil {
		return nil, err
	}
	started := &instance{Connector: db, path: p.path, readOnly: p.options.ReadOnly}
	first, err := connector{started, setup}.Connect(ctx)
	if err != nil {
		return nil, errors.Join(explainBusy(err), db.Close())
	}
	if err := errors.Join(p.keepMeaning(ctx, first.(conn).Conn), first.Close()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return started, nil
}

func explainBusy(err error) error {
	for _, sign := range []string{"Could not set lock on file", "being used by another process"} {
		if strings.Contains(err.Error(), sign) {
			detail, _, _ := strings.Cut(err.Error(), ". See also")
			return fmt.Errorf("%w. DuckDB lets one process write at a time: close the other one, or wait for it to end (%s)",
				engine.ErrBusy, strings.TrimPrefix(detail, "IO Error: "))
		}
	}
	return err
}

// connector makes the sessions of one Open.
type connector struct {
	*instance
	setup []string
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.instance.Connect(ctx)
	if err != nil {
		return nil, err
	}
	session := conn{opened.(*godb.Conn)}
	for _, statement := range c.setup {
		if _, err := session.ExecContext(ctx, statement, nil); err != nil {
			// DuckDB quotes the statement, cut off at any point, and a part of a secret can't be told for one.
			message, _, _ := strings.Cut(err.Error(), "\n\nLINE ")
			return nil, errors.Join(errors.New(message), session.Close())
		}
	}
	return session, nil
}

// Close is called by the pool's. The last user lets go of the file.
func (c connector) Close() error {
	instances.Lock()
	defer instances.Unlock()
	if c.users--; c.users > 0 {
		return nil
	}
	delete(instances.byPath, c.path)
	return c.instance.Close()
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
