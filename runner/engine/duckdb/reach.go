package duckdb

import (
	"context"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// Reach attaches the other target's file so that nothing can write to it, under the name by which its own views know it.
func (k duck) Reach(ctx context.Context, d *engine.Database, target project.Target) error {
	other, err := readProfile(target, d.Options)
	switch {
	case err != nil || other.path == k.instance.path:
		return err
	case strings.EqualFold(other.database, d.Home.Database):
		return fmt.Errorf("both targets call their database '%s'; give one of the files another name", other.database)
	case other.path == inMemory || isMissing(other.path):
		return fmt.Errorf("there is no file %s; build that target first", other.path)
	}
	attach := "attach if not exists " + quote(other.path) + " as " + quoteName(other.database) + " (read_only)"
	session, err := connector{k.instance, []string{attach}}.Connect(ctx)
	if err != nil {
		return explainBusy(err)
	}
	return session.Close()
}
