// Package survey asks a warehouse for the columns of the tables that a project only reads, and saves them as its catalog.
// It can only read the warehouse.
package survey

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"runnel/analysis/project"
	"runnel/analysis/reader/catalog"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
)

// table is a source or a hard-coded table, and what was found out about it. With no columns and no failure, it does not exist.
type table struct {
	// source is nil for a hard-coded table.
	source   *snapshot.Node
	relation project.Relation
	// key is that of its entry in the catalog.
	key     string
	columns []project.Column
	failure error
}

// Save fetches the columns of the sources among some nodes, and of the hard-coded tables that the others read.
// It keeps the file's entries for the tables that were not asked for, that this target lacks, or that failed.
func Save(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, nodes []*snapshot.Node, notice func(string)) (*Report, error) {
	invocation, err := attempt.NewInvocation(ctx, s, "catalog", false)
	if err != nil {
		return nil, err
	}
	s, invocation.Notice = invocation.Snapshot, notice
	saved, err := readSaved(s)
	if err != nil {
		return nil, err
	}
	tables := tablesOf(s, invocation.Current(nodes))
	if err = askDriver(ctx, invocation, open, tables); errors.Is(err, engine.ErrNoDriver) {
		err = askDbt(ctx, invocation, tables, err)
	}
	if err != nil {
		return nil, err
	}
	report := &Report{File: catalog.FileName, Sources: []Entry{}, Tables: []Entry{}}
	for _, t := range tables {
		if report.add(t, saved[t.key]); len(t.columns) > 0 {
			saved[t.key] = t.columns
		}
	}
	return report, atomic.WriteFile(filepath.Join(s.Root, catalog.FileName), bytes.NewReader(catalog.Marshal(saved)))
}

// tablesOf lists each table once: the sources, and then the hard-coded ones.
func tablesOf(s *snapshot.Snapshot, nodes []*snapshot.Node) (tables []*table) {
	hardCoded := map[string]*table{}
	for _, node := range slices.SortedFunc(slices.Values(nodes), snapshot.Compare) {
		if node.Kind == project.Source {
			tables = append(tables, &table{source: node, relation: node.Relation(), key: node.UniqueID()})
		}
		for _, id := range node.Lineage.HardCoded {
			// What the project builds has the columns of its SQL, which a catalog would soon contradict.
			if key, relation, listable := s.CatalogPlace(id); listable && hardCoded[key] == nil && !s.Origin(id).IsWritten() {
				hardCoded[key] = &table{relation: relation, key: key}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(hardCoded)) {
		tables = append(tables, hardCoded[key])
	}
	return tables
}

// readSaved gives the saved entries of the tables that the project still has.
func readSaved(s *snapshot.Snapshot) (catalog.Columns, error) {
	kept := catalog.Columns{}
	content, err := s.Files.Read(catalog.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	} else if err != nil {
		return nil, err
	}
	saved, problems := catalog.Parse(content)
	if saved == nil {
		return nil, fmt.Errorf("%s can't be read, so mend or delete it first: %s", catalog.FileName, problems[0].Message)
	}
	keep := func(key string) {
		if columns := saved[key]; columns != nil {
			kept[key] = columns
		}
	}
	for node := range s.All() {
		keep(node.UniqueID())
		for _, id := range node.Lineage.HardCoded {
			key, _, _ := s.CatalogPlace(id)
			keep(key)
		}
	}
	return kept, nil
}
