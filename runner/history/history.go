// Package history is the local log of builds, in SQLite under .runnel/. It informs users and never decides a build.
package history

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/mattn/go-sqlite3" // The driver.

	"runnel/runner/engine"
)

// Version is the format of the file, kept as SQLite's user_version.
const Version = 1

// KeptRuns is how many runs keep all their results. The last attempt and success of each node are kept for good.
const KeptRuns = 200

const schema = `
create table if not exists runs (id integer primary key, invocation text, command text, target text, started_at integer);
create table if not exists results (
	run integer, node text, status text, message text, started_at integer, duration integer, rows integer, fingerprint text);
create index if not exists results_by_run on results (run);
create table if not exists latest (
	target text, node text, built integer, status text, message text, started_at integer, duration integer, rows integer,
	fingerprint text, primary key (target, node, built));
create table if not exists metrics (run integer, name text, labels text, value real);
`

// Run is one command that wrote to a target.
type Run struct {
	Invocation, Command, Target string
	Started                     time.Time
	Entries                     []Entry
	Metrics                     []Metric
}

// Entry is how the work on one node ended.
type Entry struct {
	// Node is the node's unique id, or any other key.
	Node, Status, Message string
	Started               time.Time
	Duration              time.Duration
	Rows                  int64
	// Fingerprint is set when the node's table or view was written.
	Fingerprint string
}

// Metric is one measurement. Labels is a JSON object.
type Metric struct {
	Name, Labels string
	Value        float64
}

// Latest is the last attempt at a node, and the last that wrote it, which is nil when none did.
type Latest struct{ Attempt, Built *Entry }

// Path is where a project's history is.
func Path(root string) string { return filepath.Join(root, engine.StateDir, "history.sqlite") }

func open(ctx context.Context, root, mode string) (db *sql.DB, version int, err error) {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(Path(root)), "/")
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_busy_timeout=10000&_txlock=immediate&mode=" + mode}
	if db, err = sql.Open("sqlite3", address.String()); err != nil {
		return nil, 0, err
	}
	if err = db.QueryRowContext(ctx, "pragma user_version").Scan(&version); err == nil && version > Version {
		err = fmt.Errorf("a newer Runnel wrote it (format %d)", version)
	}
	if err != nil {
		return nil, 0, errors.Join(fmt.Errorf("%s: %w; it is only a log, and may be deleted", Path(root), err), db.Close())
	}
	return db, version, nil
}

// Append adds a run to a project's history, which it creates if need be.
func Append(ctx context.Context, root string, run Run) error {
	if _, err := engine.MakeStateDir(root); err != nil {
		return err
	}
	db, _, err := open(ctx, root, "rwc")
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := write(ctx, tx, run); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func write(ctx context.Context, tx *sql.Tx, run Run) error {
	var err error
	exec := func(statement string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, statement, args...)
		}
	}
	const thisRun = "(select max(id) from runs)"
	exec(fmt.Sprintf("%s pragma user_version = %d", schema, Version))
	exec("insert into runs values (null, ?, ?, ?, ?)", run.Invocation, run.Command, run.Target, run.Started.UnixMicro())
	for _, e := range run.Entries {
		exec("insert into results values ("+thisRun+", ?, ?, ?, ?, ?, ?, ?)",
			e.Node, e.Status, e.Message, e.Started.UnixMicro(), e.Duration.Microseconds(), e.Rows, e.Fingerprint)
	}
	for _, metric := range run.Metrics {
		exec("insert into metrics values ("+thisRun+", ?, ?, ?)", metric.Name, metric.Labels, metric.Value)
	}
	exec(`insert or replace into latest select ?, node, fingerprint <> '', status, message, started_at, duration, rows, fingerprint
		from results where run = `+thisRun, run.Target)
	for _, old := range []string{"results where run", "metrics where run", "runs where id"} {
		exec("delete from "+old+" <= "+thisRun+" - ?", KeptRuns)
	}
	return err
}

// Read gives the latest entries of every node for a target. It creates nothing: with no history there are none.
func Read(ctx context.Context, root, target string) (map[string]Latest, error) {
	if _, err := os.Stat(Path(root)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, version, err := open(ctx, root, "ro")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if version == 0 {
		return nil, nil
	}
	rows, err := db.QueryContext(ctx,
		"select node, status, message, started_at, duration, rows, fingerprint from latest where target = ? order by rowid", target)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	nodes := map[string]Latest{}
	for rows.Next() {
		var e Entry
		var started, duration int64
		if err := rows.Scan(&e.Node, &e.Status, &e.Message, &started, &duration, &e.Rows, &e.Fingerprint); err != nil {
			return nil, err
		}
		e.Started, e.Duration = time.UnixMicro(started), time.Duration(duration)*time.Microsecond
		latest := nodes[e.Node]
		if latest.Attempt = &e; e.Fingerprint != "" {
			latest.Built = &e
		}
		nodes[e.Node] = latest
	}
	return nodes, rows.Err()
}
