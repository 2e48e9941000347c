package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
	"runnel/runner/preview"
)

func init() { register(newShowCommand) }

type showCommand struct {
	*projectFlags
	selected *selectionFlags
	format   *choice
	deferral *deferralFlags
	preview  preview.Request
	open     engine.Opener
}

func newShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [MODEL|TEST]",
		Short: "Print the rows of a model or of a query, and write nothing",
		Long: "Run a model's query as it is written now, or read a seed's or a source's table. What it reads must be built.\n" +
			"For a test, print the rows that fail it, from the SQL that its model has now.",
		Example: `  runnel show loans --limit 5
  runnel show member_activity --cte borrowing
  runnel show --inline "select count(*) from {{ ref('loans') }}"`,
		Args: cobra.MaximumNArgs(1),
	}
	c := &showCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd, formatCSV), open: addScanFlag(cmd)}
	c.selected, c.deferral = addSelectionFlags(c.projectFlags), addDeferralFlags(c.projectFlags)
	cmd.Flags().VarPF(c.format, "output", "", "dbt's name of --format").Hidden = true
	cmd.Flags().StringVar(&c.preview.Inline, "inline", "", "`SQL` to run instead of a model, which may use refs")
	cmd.Flags().StringVar(&c.preview.CTE, "cte", "", "show only the CTE with this `name`")
	cmd.Flags().BoolVar(&c.preview.Built, "built", false, "run a test against the built table, and not against its model's current SQL")
	cmd.Flags().IntVar(&c.preview.Limit, "limit", preview.DefaultRows, "the most `rows` to show, or -1 for all")
	cmd.ValidArgsFunction = c.completeNames
	cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args) }
	return cmd
}

func (c *showCommand) run(args []string) error {
	if (len(args) > 0 || c.selected.narrows()) == (c.preview.Inline != "") {
		return usagef("give a model or --inline, and not both")
	}
	s, err := c.loadSubject(args)
	if err == nil {
		c.preview.Defer, err = c.deferral.baseline(s)
	}
	if err != nil {
		return err
	}
	limit := c.preview.Limit
	c.preview.Limit = cmp.Or(limit, 1) // To the runner, 0 means the default.
	table, err := preview.Show(c.cmd.Context(), s, c.open, c.preview)
	if err != nil {
		return explainFailure(c.cmd, s, err)
	}
	if table.Notice != "" {
		warnf(c.cmd, "%s", table.Notice)
	}
	if limit == 0 {
		table.Rows = nil
	}
	if err := printRows(c.cmd, c.format, table.Columns, table.Rows); err != nil {
		return err
	}
	if table.Truncated && !c.format.isJSON() {
		fmt.Fprintln(c.cmd.ErrOrStderr(), "There are more rows; --limit -1 shows them all.")
	}
	return nil
}

// loadSubject finds the node to show, and analyses what it reads.
func (c *showCommand) loadSubject(args []string) (*snapshot.Snapshot, error) {
	if c.preview.Inline != "" {
		return c.load()
	}
	graph, err := c.loadGraph()
	if err != nil {
		return nil, err
	}
	node, err := c.find(graph, args)
	if err != nil {
		return nil, err
	}
	s, err := c.withColumns(graph, node)
	c.preview.Node = s.Node(node.ID)
	return s, err
}

func (c *showCommand) find(s *snapshot.Snapshot, args []string) (*snapshot.Node, error) {
	if len(args) > 0 {
		node, column, err := lineage.Find(s, args[0])
		if err == nil && column == "" && node.Kind.IsRelation() {
			return node, nil
		}
		c.selected.given.Select = args
	}
	nodes, err := c.selected.nodes(s)
	if err != nil {
		return nil, err
	}
	if assets := slices.DeleteFunc(slices.Clone(nodes), func(node *snapshot.Node) bool { return !node.Kind.IsRelation() }); len(assets) > 0 {
		nodes = assets
	}
	if len(nodes) != 1 || !hasRows(nodes[0].Kind) {
		return nil, usagef("show takes one model, seed, source, test or analysis, and the selection has %d nodes", len(nodes))
	}
	return nodes[0], nil
}

func hasRows(kind project.Kind) bool {
	return kind.IsRelation() || kind == project.Test || kind == project.Analysis
}
