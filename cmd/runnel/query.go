package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"runnel/analysis/cube/query"
	"runnel/runner/engine"
	"runnel/runner/preview"
)

func init() { register(newQueryCommand) }

type queryCommand struct {
	*projectFlags
	format         *choice
	deferral       *deferralFlags
	request        query.Request
	filters, order []string
	onlySQL        bool
	open           engine.Opener
}

func newQueryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query --metrics A,B [--by C,D]",
		Short: "Print measures and metrics by dimensions, and write nothing",
		Long:  "Compute measures and metrics from the project's cubes. The models that they read must be built.",
		Example: `  runnel query --metrics loans.fines,fine_per_loan --by branches.city,loans.lent_at.month
  runnel query --metrics loans.loan_count --by members.full_name --where "loans.status in out,late" --order loans.loan_count:desc --limit 3
  runnel query --metrics fines_to_date --sql`,
		Args: cobra.NoArgs,
	}
	c := &queryCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd, formatCSV)}
	c.deferral = addDeferralFlags(c.projectFlags)
	c.open = addScanFlag(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&c.request.Metrics, "metrics", nil, "the `metrics` and measures (cube.measure) to compute")
	flags.StringSliceVar(&c.request.By, "by", nil, "the `dimensions` to group by; a time may end in a grain, as in loans.lent_at.month")
	flags.StringArrayVar(&c.filters, "where", nil, "a `filter` such as \"loans.status = late\"; repeat it for more")
	flags.StringSliceVar(&c.request.Segments, "segments", nil, "keep only the rows of these `segments`")
	flags.StringSliceVar(&c.order, "order", nil, "the `columns` to sort by, each maybe with :desc (default: the dimensions)")
	flags.UintVar(&c.request.Limit, "limit", 0, "the most `rows` to print (default: all)")
	flags.UintVar(&c.request.Offset, "offset", 0, "the number of `rows` to skip")
	flags.BoolVar(&c.onlySQL, "sql", false, "print the query instead of running it")
	cmd.RunE = func(*cobra.Command, []string) error { return c.run() }
	return cmd
}

func (c *queryCommand) run() error {
	if err := c.request.Parse(c.filters, c.order); err != nil {
		return usagef("%v", err)
	}
	s, err := c.load()
	if err != nil {
		return err
	}
	compiled, err := query.Compile(c.cmd.Context(), s, c.request)
	switch {
	case err != nil:
		return err
	case c.onlySQL && c.format.isJSON():
		return printJSON(c.cmd, map[string]any{"columns": compiled.Columns, "sql": compiled.SQL})
	case c.onlySQL:
		return printText(c.cmd, compiled.SQL+"\n")
	}
	deferTo, err := c.deferral.baseline(s)
	if err != nil {
		return err
	}
	table, err := preview.Query(c.cmd.Context(), s, c.open, compiled.SQL, -1, deferTo)
	if errors.Is(err, engine.ErrNoRelation) {
		return fmt.Errorf("a table that the query reads does not exist; run `runnel build` first\n%w", err)
	} else if err != nil {
		return explainFailure(c.cmd, s, err)
	}
	if table.Notice != "" {
		warnf(c.cmd, "%s", table.Notice)
	}
	if c.request.Limit == 0 && c.cmd.Flags().Changed("limit") {
		table.Rows = nil
	}
	return printRows(c.cmd, c.format, compiled.Columns, table.Rows)
}
