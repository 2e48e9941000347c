package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/report"
	"runnel/runner"
	"runnel/runner/preview"
)

func (c *nodeCall) preview() (any, error) {
	table, err := c.rows()
	if err != nil {
		return nil, err
	}
	rows := each(table.Rows, func(row []any) []any { return each(row, exactCell) })
	return &Rows{Columns: table.Columns, Types: table.Types, Rows: rows, Truncated: table.Truncated}, nil
}

// exactCell writes as text the values that JavaScript would round.
func exactCell(cell any) any {
	const maxSafeInteger = 1<<53 - 1
	switch value := cell.(type) {
	case nil, bool, string, float64:
		return cell
	case json.Number:
		return value.String()
	case int64:
		if -maxSafeInteger <= value && value <= maxSafeInteger {
			return cell
		}
	}
	return string(encode(cell))
}

func (c *nodeCall) rows() (table *preview.Table, err error) {
	c.mu.Lock()
	limit := c.settings.PreviewLimit
	c.mu.Unlock()
	query, err := c.view.PreviewSQL(c.node, c.Column)
	if err != nil {
		return nil, err
	}
	err = c.withDatabase("Previewing "+cmp.Or(c.CTE, c.node.DisplayName()), func(ctx context.Context, _ func(runner.Event)) error {
		deferTo, err := c.baseline(ctx)
		if err != nil {
			return err
		}
		if query != "" {
			table, err = preview.Query(ctx, c.snapshot, c.Open, query, limit, deferTo)
		} else {
			table, err = c.rowsOf(ctx, preview.Request{Node: c.node, CTE: c.CTE, Limit: limit, Defer: deferTo})
		}
		return err
	})
	c.offerIfMissing(CommandPreview, err)
	if err == nil && table.Notice != "" {
		c.tell(protocol.MessageTypeInfo, "%s", table.Notice)
	}
	return table, err
}

// rowsOf shows, for a test that has failed, the rows on which it did: those of the built tables, if it failed outside a
// build or the models' SQL alone gives none, as with an incremental table.
func (c *nodeCall) rowsOf(ctx context.Context, request preview.Request) (*preview.Table, error) {
	found, failed := c.failureOf(c.node)
	request.Built = failed && !found.inBuild
	table, err := preview.Show(ctx, c.snapshot, c.Open, request)
	if failed && !request.Built && err == nil && len(table.Rows) == 0 {
		request.Built = true
		if stored, err := preview.Show(ctx, c.snapshot, c.Open, request); err == nil {
			return stored, nil
		}
	}
	return table, err
}

func (c *nodeCall) showPreview() (any, error) {
	table, err := c.rows()
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	if err := report.Table(&page, table.Columns, table.Rows); err != nil {
		return nil, err
	}
	if table.Truncated {
		page.WriteString("There are more rows. The setting previewLimit says how many to show.\n")
	}
	return table, c.show("preview.txt", page.String())
}
