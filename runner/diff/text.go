package diff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/report"
)

// maxNamed is how many downstream nodes a line names.
const maxNamed = 20

// WriteText lays a result out for people.
func (r *Result) WriteText(w io.Writer, style report.Style) error {
	var out strings.Builder
	name := report.Printable(strings.TrimPrefix(r.Model, "model."))
	fmt.Fprintf(&out, "%s against %s\n%s\n", style.Bold(name), report.Printable(r.Table), report.Printable(r.describeMatching()))
	for _, notice := range r.Notices {
		fmt.Fprintln(&out, style.Yellow(report.Printable(notice)+"."))
	}
	if r.Differs() {
		fmt.Fprintf(&out, "\n%d added, %d removed, %d changed, %d the same\n", r.Rows.Added, r.Rows.Removed, r.Rows.Changed, r.Rows.Same)
	} else {
		fmt.Fprintf(&out, "\nNo difference in %s.\n", report.Count(int(r.Rows.Same), "row"))
	}
	for _, table := range []func() ([]string, [][]any){r.columnsTable, r.changedTable, r.wholeRowsTable} {
		if columns, rows := table(); len(rows) > 0 {
			out.WriteString("\n")
			if err := report.Table(&out, columns, rows); err != nil {
				return err
			}
		}
	}
	writeNodes(&out, "Downstream of the changed columns", r.Downstream)
	writeNodes(&out, "Downstream of the rows that come or go", r.DownstreamOfRows)
	_, err := io.WriteString(w, out.String())
	return err
}

func (r *Result) describeMatching() string {
	switch {
	case !r.Matched:
		return "No key pairs the rows, so a changed row counts as removed and added. --key names one."
	case len(r.Key) == 0:
		return "Each side has one row at most."
	}
	return "Rows are paired by " + strings.Join(r.Key, ", ") + ", which is unique on both sides."
}

func (r *Result) columnsTable() ([]string, [][]any) {
	var rows [][]any
	for _, column := range r.Columns {
		described := cmp.Or(column.NewType, column.OldType)
		if column.Change == Retyped {
			described = column.OldType + " → " + column.NewType
		} else if column.Change != "" {
			described = strings.TrimSpace(described + " (" + string(column.Change) + ")")
		}
		if column.Differs() {
			rows = append(rows, []any{column.Name, described, column.Changed, len(column.Downstream)})
		}
	}
	return []string{"column", "type", "changed rows", "downstream"}, rows
}

// changedTable has a line for each value that differs, with the old beside the new.
func (r *Result) changedTable() ([]string, [][]any) {
	var rows [][]any
	for _, sample := range r.Samples {
		for _, column := range sample.Columns {
			rows = append(rows, append(valuesOf(sample.New, r.Key), column, sample.Old.Get(column), sample.New.Get(column)))
		}
	}
	return slices.Concat(r.Key, []string{"column", "old", "new"}), rows
}

func (r *Result) wholeRowsTable() ([]string, [][]any) {
	var names []string
	for _, column := range r.Columns {
		if column.Change != Added && column.Change != Removed {
			names = append(names, column.Name)
		}
	}
	var rows [][]any
	for _, sample := range r.Samples {
		if sample.Change != Changed {
			rows = append(rows, append([]any{string(sample.Change)}, valuesOf(slices.Concat(sample.Old, sample.New), names)...))
		}
	}
	return append([]string{"row"}, names...), rows
}

func valuesOf(row data.Map, names []string) []any {
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = row.Get(name)
	}
	return values
}

func writeNodes(out *strings.Builder, title string, ids []string) {
	if len(ids) == 0 {
		return
	}
	var names []string
	for _, id := range ids[:min(len(ids), maxNamed)] {
		names = append(names, report.Printable(strings.TrimPrefix(id, "model.")))
	}
	if len(ids) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more, which --json lists", len(ids)-maxNamed))
	}
	fmt.Fprintf(out, "\n%s: %s\n", title, strings.Join(names, ", "))
}
