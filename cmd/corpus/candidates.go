package main

import (
	"flag"
	"fmt"
	"slices"

	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
)

var candidates = flag.Bool("candidates", false, "count the resolved models with a column that is traced to several candidate open tables")

func init() { modes = append(modes, countCandidates) }

func countCandidates(projects []listed) (bool, error) {
	if !*candidates {
		return false, nil
	}
	var models, resolved, unsure int
	for _, p := range projects {
		err := p.withSnapshot(func(s *snapshot.Snapshot) error {
			summary := s.Summary()
			models, resolved = models+summary.Models, resolved+summary.Resolved
			for node := range s.All() {
				noted := slices.ContainsFunc(node.Lineage.Columns, func(c bind.ColumnLineage) bool { return c.Stop != "" && len(c.From) > 1 })
				if node.IsSQLModel() && node.Unresolved == "" && noted {
					unsure++
				}
			}
			return nil
		})
		if err != nil {
			return true, err
		}
	}
	fmt.Printf("%d of %d models are resolved (%.2f%%); %d of them have a column with several candidates (%.2f%% without those)\n",
		resolved, models, percent(resolved, models), unsure, percent(resolved-unsure, models))
	return true, nil
}
