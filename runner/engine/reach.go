package engine

import (
	"context"

	"runnel/analysis/project"
)

// reacher is a Driver whose targets are files, which must be opened to be read. A server needs no such step.
type reacher interface {
	Reach(ctx context.Context, d *Database, other project.Target) error
}

// Reach makes the relations of another target of the profile readable.
func (d *Database) Reach(ctx context.Context, other project.Target) error {
	if driver, hasFiles := d.driver.(reacher); hasFiles {
		return driver.Reach(ctx, d, other)
	}
	return nil
}
