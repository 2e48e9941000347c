// Package all chooses the engine of a target. It links every driver, so only commands and their tests import it.
package all

import (
	"cmp"
	"context"
	"fmt"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/duckdb"
	"runnel/runner/engine/postgres"
	"runnel/runner/engine/sqlite"
	"runnel/runner/engine/trino"
)

var engines = map[string]engine.Opener{"duckdb": duckdb.Open, "sqlite": sqlite.Open, "postgres": postgres.Open, "trino": trino.Open}

var warehouses = map[string]engine.Opener{}

// AddWarehouse adds the driver of a warehouse that Runnel only reads. Those are large, so only the program that wants
// them links them, and adds them as it starts.
func AddWarehouse(adapter string, open engine.Opener) { warehouses[adapter] = open }

// Open is the engine.Opener of every engine.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	open := engines[target.Adapter]
	if open == nil && options.ReadOnly && !options.ForBuild {
		open = warehouses[target.Adapter]
	}
	if open == nil {
		return nil, fmt.Errorf("%w: %s", engine.ErrNoDriver, target.Adapter)
	}
	// A setting that is missing must not fall back to a default, which could be another database.
	if err := checkKnown("", target.Connection); err != nil {
		return nil, fmt.Errorf("target '%s': %w", target.Name, err)
	}
	options.Scratch = duckdb.Scratch
	db, err := open(ctx, target, options)
	if err != nil {
		return nil, engine.Redact(fmt.Errorf("target '%s': %w", target.Name, err), target.Connection, target.Secrets...)
	}
	return db, nil
}

func checkKnown(key string, value any) (err error) {
	switch value := value.(type) {
	case data.Unknown:
		return fmt.Errorf("'%s' in the profile has no value: %s", key, value.Reason)
	case data.Map:
		for _, entry := range value {
			err = cmp.Or(err, checkKnown(entry.Key, entry.Value))
		}
	case []any:
		for _, item := range value {
			err = cmp.Or(err, checkKnown(key, item))
		}
	}
	return err
}
