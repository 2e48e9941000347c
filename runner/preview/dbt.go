package preview

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
	"runnel/runner/handoff"
)

func showWithDbt(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, request Request) (table *Table, err error) {
	selection := []string{"--inline", request.Inline}
	switch {
	case request.CTE != "":
		part, err := selectCTE(node, compile.SQL(ctx, s, node, compile.Request{}).SQL, request.CTE, s.Project.Dialect)
		if _, hasHole := text.FindHole(part); err != nil || hasHole {
			return nil, cmp.Or(err, errors.New("this CTE needs answers from the warehouse, so only the whole model can be previewed through dbt"))
		}
		selection[1] = handoff.Verbatim(part)
	case request.Node != nil && node.Kind == project.Source:
		selection[1] = "select * from {{ source(" + strconv.Quote(node.Group) + ", " + strconv.Quote(node.Name) + ") }}"
	case request.Node != nil:
		selection = []string{"--select", handoff.Selector(node), "--indirect-selection", "empty"}
	}
	arguments := append([]string{"show", "--quiet", "--output", "json", "--limit", strconv.Itoa(max(request.Limit, -1))}, selection...)
	err = handoff.WithDeferringDbt(ctx, s, request.Defer, arguments, func(cmd *exec.Cmd, _ string) error {
		printed, err := cmd.CombinedOutput()
		if err != nil {
			return fmt.Errorf("dbt show: %w\n%s", err, bytes.TrimSpace(printed))
		}
		table, err = parseDbtRows(string(printed))
		return err
	})
	return table, err
}

// parseDbtRows reads the JSON as YAML, which keeps the order of the columns.
func parseDbtRows(printed string) (*Table, error) {
	start := strings.Index("\n"+printed, "\n{")
	document, problems := yamldoc.Parse("dbt", printed[max(start, 0):])
	rows, found := document.Map().Lookup("show")
	if !found || diag.HasErrors(problems) {
		return nil, fmt.Errorf("dbt show printed no rows:\n%s", strings.TrimSpace(printed))
	}
	table := &Table{Columns: []string{}, Rows: [][]any{}}
	for i, row := range data.List(rows) {
		cells, _ := row.(data.Map)
		table.Rows = append(table.Rows, make([]any, len(cells)))
		for at, cell := range cells {
			if table.Rows[i][at] = cell.Value; i == 0 {
				table.Columns, table.Types = append(table.Columns, cell.Key), append(table.Types, "")
			}
		}
	}
	return table, nil
}
