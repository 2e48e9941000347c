// Package deferral lets a command read, in the place of the tables that its own target lacks, those of another.
package deferral

import (
	"context"
	"fmt"

	"runnel/analysis/previous"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/incremental"
)

// Options say where to defer to: a target of the profile, or else a folder with dbt's manifest.
type Options struct {
	// StateDir is absolute, or relative to the project's root.
	Target, StateDir string
	// Favor defers every node that is not selected, even one that is built here.
	Favor bool
}

// Baseline is the relations of the other target.
type Baseline struct {
	Options
	// Connection is the other target, when it is one of the profile's.
	Connection *project.Target
	// relations are by the unique id of their nodes.
	relations map[string]project.Relation
}

// Load finds the other target's relations, and opens no warehouse. It gives nil when the options name no place.
func Load(ctx context.Context, s *snapshot.Snapshot, options Options) (*Baseline, error) {
	b := &Baseline{Options: options, relations: map[string]project.Relation{}}
	switch {
	case options.Target != "":
		b.StateDir = ""
		return b, b.readTarget(ctx, s)
	case options.StateDir != "":
		folder := incremental.Artifacts(s.Root, options.StateDir)
		b.StateDir = folder.Name
		return b, b.readManifest(s, folder)
	}
	return nil, nil
}

// Name is what messages call the other target.
func (b *Baseline) Name() string {
	if b.Target != "" {
		return "the target '" + b.Target + "'"
	}
	return "the state in " + b.StateDir
}

// Of gives a node's relation in the other target, if it has one there.
func (b *Baseline) Of(node *snapshot.Node) (relation project.Relation, found bool) {
	relation, found = b.relations[node.UniqueID()]
	return relation, found
}

func (b *Baseline) readTarget(ctx context.Context, s *snapshot.Snapshot) error {
	options, own := s.Project.Options, s.Project.Target
	if b.Target == own.Name {
		return nil // One script may serve every target, and on this one nothing is elsewhere.
	}
	options.Target = b.Target
	other, err := incremental.LoadGraph(ctx, s.Root, options)
	if err != nil {
		return err
	}
	b.Connection = &other.Project.Target
	switch theirs := b.Connection; {
	case theirs.Problem != "":
		return fmt.Errorf("can't defer to %s: %s", b.Name(), theirs.Problem)
	case theirs.Implicit:
		return fmt.Errorf("can't defer to %s: the project has no profile", b.Name())
	case theirs.Adapter != own.Adapter:
		return fmt.Errorf("can't defer to %s: it is on %s, and '%s' is on %s", b.Name(), theirs.Adapter, own.Name, own.Adapter)
	}
	return b.takeRelations(s, other)
}

func (b *Baseline) takeRelations(s, other *snapshot.Snapshot) error {
	anyElsewhere := false
	for node := range other.All() {
		if !node.Enabled || !node.IsWritten() {
			continue
		}
		if render.IsUnknown(node.Relation()) {
			return fmt.Errorf("can't defer to %s: the name of the table of '%s' there rests on a value that is not known, such as an unset environment variable",
				b.Name(), node.DisplayName())
		}
		here := s.Node(node.ID)
		b.relations[node.UniqueID()], anyElsewhere = node.Relation(), anyElsewhere || here == nil || here.Relation() != node.Relation()
	}
	if !anyElsewhere && len(b.relations) > 0 {
		return fmt.Errorf("can't defer to %s: its tables have the same names as those of '%s', so a query can't tell them apart; give it another database or schema",
			b.Name(), s.Project.Target.Name)
	}
	return nil
}

func (b *Baseline) readManifest(s *snapshot.Snapshot, folder previous.Folder) error {
	manifest, err := folder.Manifest()
	if err != nil {
		return fmt.Errorf("can't defer: %w", err)
	}
	for id, node := range manifest.Nodes {
		if relation, isStored := node.Relation(s.Project.Quoting); isStored {
			b.relations[id] = relation
		}
	}
	return nil
}
