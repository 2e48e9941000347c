package main

import (
	"github.com/spf13/cobra"

	"runnel/analysis/lineage"
	"runnel/analysis/report"
	"runnel/analysis/site"
	"runnel/analysis/snapshot"
)

const (
	formatMermaid = "mermaid"
	formatHTML    = "html"
)

func init() { register(newLineageCommand) }

type lineageCommand struct {
	*projectFlags
	selected   *selectionFlags
	format     *choice
	downstream bool
}

func newLineageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lineage [MODEL[.COLUMN]]",
		Short: "Trace columns to their sources, or to their uses",
		Long: `Trace one column, or all the columns of a model, seed, source, cube or metric.
With no argument, show one step for every column of the project or of the selection.`,
		Example: `  runnel lineage member_activity.total_fines
  runnel lineage raw_loans.fine_cents --downstream
  runnel lineage loans --format mermaid
  runnel lineage --format html > lineage.html`,
		Args: cobra.MaximumNArgs(1),
	}
	c := &lineageCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd, formatMermaid, formatHTML)}
	c.selected = addSelectionFlags(c.projectFlags)
	cmd.Flags().BoolVar(&c.downstream, "downstream", false, "trace towards the uses rather than the sources")
	cmd.ValidArgsFunction = c.completeNames
	cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args) }
	return cmd
}

func (c *lineageCommand) run(args []string) error {
	switch {
	case len(args) == 0 && c.downstream:
		return usagef("--downstream needs a model or column to start from")
	case len(args) > 0 && c.selected.narrows():
		return usagef("give a model or a selection, not both")
	}
	load := c.loadGraph
	if len(args) == 0 || c.downstream || c.format.value == formatHTML {
		load = c.load
	}
	s, err := load()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		warnOfErrors(c.cmd, s)
		return c.printProject(s)
	}
	s, node, column, err := c.findTraced(s, args[0])
	if warnOfErrors(c.cmd, s); err != nil {
		return err
	}
	return c.printTrace(s, node, column)
}

func (c *lineageCommand) printProject(s *snapshot.Snapshot) error {
	nodes, err := c.selected.nodesOrAll(s)
	if err != nil {
		return err
	}
	switch c.format.value {
	case formatJSON:
		return printJSON(c.cmd, map[string]any{"nodes": lineage.New(s).Tables(nodes)})
	case formatMermaid:
		return printText(c.cmd, report.MermaidGraph(s, nodes))
	case formatHTML:
		return site.WriteExplorer(c.cmd.Context(), c.cmd.OutOrStdout(), s, nodes, nil, "")
	}
	return printText(c.cmd, report.Columns(s, styleFor(c.cmd.OutOrStdout()), nodes))
}

func (c *lineageCommand) printTrace(s *snapshot.Snapshot, node *snapshot.Node, column string) error {
	switch c.format.value {
	case formatJSON:
		return printJSON(c.cmd, map[string]any{"nodes": lineage.New(s).TracedTables(node, column, c.downstream)})
	case formatMermaid:
		return printText(c.cmd, report.MermaidTrace(s, node, column, c.downstream))
	case formatHTML:
		return site.WriteExplorer(c.cmd.Context(), c.cmd.OutOrStdout(), s, s.Nodes(), node, column)
	}
	return printText(c.cmd, report.Tree(s, styleFor(c.cmd.OutOrStdout()), node, column, c.downstream))
}
