package main

import (
	"github.com/spf13/cobra"

	"runnel/analysis/lineage"
	"runnel/runner/diff"
	"runnel/runner/engine"
)

func init() { register(newDiffCommand) }

type diffCommand struct {
	*projectFlags
	format   *choice
	deferral *deferralFlags
	open     engine.Opener
	request  diff.Request
	samples  uint
	exitCode bool
}

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff MODEL",
		Short: "Show how a model's current SQL would change its table, and write nothing",
		Long: `Run a model's query against its built table, or another target's, and count the rows that are added, removed
and changed. Rows are paired by the model's inferred key, once that proves unique on both sides.`,
		Example: `  runnel diff loans
  runnel diff loans --key loan_id --samples 20
  runnel diff loans --against prod --json`,
		Args: cobra.ExactArgs(1),
	}
	c := &diffCommand{projectFlags: addProjectFlags(cmd), format: addFormatFlag(cmd), open: addScanFlag(cmd)}
	c.deferral = addDeferralFlags(c.projectFlags)
	cmd.Flags().StringVar(&c.request.Against, "against", "", "compare with the table of this `target`")
	cmd.Flags().StringSliceVar(&c.request.Key, "key", nil, "`columns` to pair rows by, with commas between them")
	cmd.Flags().UintVar(&c.samples, "samples", diff.DefaultSamples, "the most `rows` to show of each kind of change")
	cmd.Flags().BoolVar(&c.exitCode, "exit-code", false, "exit with status 1 when anything differs")
	cmd.ValidArgsFunction = c.completeNames
	cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args[0]) }
	return cmd
}

func (c *diffCommand) run(name string) error {
	s, err := c.load()
	if err != nil {
		return err
	}
	node, column, err := lineage.Find(s, name)
	if err != nil {
		return usageError{err}
	}
	if column != "" || !node.HasQueryAndTable() {
		return usagef("diff takes a SQL model that has a table or a view, and %s is not one", name)
	}
	c.request.Node, c.request.Samples = node, int(c.samples)
	if c.request.Defer, err = c.deferral.baseline(s); err != nil {
		return err
	}
	result, err := diff.Compare(c.cmd.Context(), s, c.open, c.request)
	if err != nil {
		return explainFailure(c.cmd, s, err)
	}
	if c.format.isJSON() {
		err = printJSON(c.cmd, result)
	} else {
		err = result.WriteText(c.cmd.OutOrStdout(), styleFor(c.cmd.OutOrStdout()))
	}
	if err == nil && c.exitCode && result.Differs() {
		return errReported
	}
	return err
}
