package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
)

// Status says how a table compares with its saved entry.
type Status string

// The statuses. A table that is Missing or Failed keeps its entry.
const (
	Added     Status = "added"
	Changed   Status = "changed"
	Unchanged Status = "unchanged"
	Missing   Status = "missing"
	Failed    Status = "failed"
)

// Entry is what the warehouse said about one table.
type Entry struct {
	Name    string `json:"name"`
	Columns int    `json:"columns"`
	Status  Status `json:"status"`
	// Changes are those of a Changed table, such as "+ total NUMBER", "- price" and "~ id TEXT -> NUMBER".
	Changes []string `json:"changes,omitempty"`
	Error   string   `json:"error,omitempty"`
}

// Report is what Save found. Tables are the hard-coded ones.
type Report struct {
	File    string  `json:"file"`
	Sources []Entry `json:"sources"`
	Tables  []Entry `json:"tables"`
}

func (r *Report) add(t *table, before []project.Column) {
	entry := Entry{Columns: len(t.columns), Status: Unchanged}
	switch {
	case t.failure != nil:
		entry.Status, entry.Error = Failed, t.failure.Error()
	case len(t.columns) == 0:
		entry.Status = Missing
	case len(before) == 0:
		entry.Status = Added
	default:
		if entry.Changes = changes(before, t.columns); len(entry.Changes) > 0 {
			entry.Status = Changed
		}
	}
	if t.source != nil {
		entry.Name = t.source.DisplayName()
		r.Sources = append(r.Sources, entry)
	} else {
		entry.Name = strings.TrimPrefix(t.key, snapshot.HardCodedPrefix)
		r.Tables = append(r.Tables, entry)
	}
}

func changes(before, after []project.Column) (found []string) {
	gone := make(map[string]string, len(before))
	for _, column := range before {
		gone[column.Name] = column.Type
	}
	for _, column := range after {
		if oldType, existed := gone[column.Name]; !existed {
			found = append(found, "+ "+column.Name+" "+column.Type)
		} else if oldType != column.Type {
			found = append(found, "~ "+column.Name+" "+oldType+" -> "+column.Type)
		}
		delete(gone, column.Name)
	}
	for _, column := range before {
		if _, isGone := gone[column.Name]; isGone {
			found = append(found, "- "+column.Name)
		}
	}
	if len(found) == 0 && !slices.EqualFunc(before, after, func(a, b project.Column) bool { return a.Name == b.Name }) {
		return []string{"the order of the columns"}
	}
	return found
}

// With lists the sources and tables that have a status.
func (r *Report) With(status Status) []Entry {
	return slices.DeleteFunc(slices.Concat(r.Sources, r.Tables), func(entry Entry) bool { return entry.Status != status })
}

// Summary is one sentence about what was written.
func (r *Report) Summary() string {
	found := func(entries []Entry) int {
		return len(slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return entry.Columns == 0 }))
	}
	written := report.Count(found(r.Sources), "source table")
	if tables := found(r.Tables); tables > 0 {
		written += " and " + report.Count(tables, "hard-coded table")
	}
	var counts []string
	for _, status := range []Status{Added, Changed, Unchanged, Missing, Failed} {
		if count := len(r.With(status)); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, status))
		}
	}
	return fmt.Sprintf("Wrote the columns of %s to %s (%s).", written, r.File, cmp.Or(strings.Join(counts, ", "), "none selected"))
}
