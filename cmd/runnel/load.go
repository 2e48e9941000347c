package main

import (
	"cmp"
	"fmt"

	"runnel/analysis/lineage"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// load gives the project with every node analysed.
func (f *projectFlags) load() (*snapshot.Snapshot, error) {
	return f.loadAs((*incremental.Loader).Whole)
}

// loadGraph gives the project's names, config and links, and no columns.
func (f *projectFlags) loadGraph() (*snapshot.Snapshot, error) {
	return f.loadAs((*incremental.Loader).Graph)
}

func (f *projectFlags) loadAs(take func(*incremental.Loader) *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	root, options, err := f.locate()
	if err != nil {
		return nil, err
	}
	if f.loader, err = incremental.NewLoader(f.cmd.Context(), root, options); err != nil {
		return nil, err
	}
	s := take(f.loader)
	return s, cmp.Or(f.cmd.Context().Err(), applyDefaults(f.cmd, s.Project))
}

// withColumns gives a snapshot in which some nodes of s are analysed, with all that they come from.
func (f *projectFlags) withColumns(s *snapshot.Snapshot, nodes ...*snapshot.Node) (*snapshot.Snapshot, error) {
	if s.Finish == nil {
		return s, nil
	}
	return f.loader.Upstream(nodes), f.cmd.Context().Err()
}

// findTraced reads NODE or NODE.COLUMN, and gives a snapshot in which its columns can be traced to their sources.
func (f *projectFlags) findTraced(graph *snapshot.Snapshot, written string) (s *snapshot.Snapshot, node *snapshot.Node, column string, err error) {
	if named, _, _ := lineage.FindPlain(graph, written); named != nil {
		if s, err = f.withColumns(graph, named); err != nil {
			return s, nil, "", err
		}
		if node, column, found := lineage.FindPlain(s, written); found {
			return s, node, column, nil
		}
	}
	s = graph.Whole()
	if node, column, err = lineage.Find(s, written); err != nil {
		err = usageError{err}
	}
	return s, node, column, cmp.Or(f.cmd.Context().Err(), err)
}

// loadRevision analyses the project as a git revision has it.
func (f *projectFlags) loadRevision(gitRef string) (*snapshot.Snapshot, error) {
	root, options, err := f.locate()
	if err != nil {
		return nil, err
	}
	var s *snapshot.Snapshot
	if f.loader != nil {
		s, err = f.loader.Revision(gitRef)
	} else {
		s, err = incremental.LoadRevision(f.cmd.Context(), root, gitRef, options)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the project at %s: %w", gitRef, err)
	}
	return s, applyDefaults(f.cmd, s.Project)
}
