package report

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"runnel/analysis/data"
)

// Table lays cells out for people, with numbers to the right.
func Table(w io.Writer, columns []string, rows [][]any) error {
	header, alignments := make([]string, len(columns)), make([]tw.Align, len(columns))
	for i, name := range columns {
		header[i], alignments[i] = Printable(name), tw.AlignLeft
	}
	cells := make([][]string, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			switch cell.(type) {
			case int, int64, float64, json.Number:
				alignments[i] = tw.AlignRight
			}
			cells[r] = append(cells[r], Printable(cellText(cell)))
		}
	}
	alignment := tw.CellAlignment{PerColumn: alignments}
	table := tablewriter.NewTable(w,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAlignmentConfig(alignment), tablewriter.WithRowAlignmentConfig(alignment))
	table.Header(header)
	if err := table.Bulk(cells); err != nil {
		return err
	}
	return table.Render()
}

func cellText(cell any) string {
	switch cell.(type) {
	case nil:
		return "NULL"
	case float64:
		return data.String(cell)
	case []any, data.Map, map[string]any:
		if encoded, err := json.Marshal(cell); err == nil {
			return string(encoded)
		}
	}
	return fmt.Sprint(cell)
}
