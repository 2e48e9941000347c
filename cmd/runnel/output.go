package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runnel/analysis/report"
	"runnel/runner/datafile"
)

const (
	formatText = "text"
	formatJSON = "json"
	formatCSV  = "csv"
)

// choice is a flag whose value is one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if word = strings.ToLower(word); !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

// addChoiceFlag adds a flag whose default is the first word.
func addChoiceFlag(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{words[0], words}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return c
}

// addFormatFlag adds --format, with text, json and any others, and --json.
func addFormatFlag(cmd *cobra.Command, others ...string) *choice {
	format := addChoiceFlag(cmd, "format", "how to write the result", append([]string{formatText, formatJSON}, others...)...)
	cmd.Flags().BoolFunc("json", "the same as --format json", func(written string) error {
		wanted, err := strconv.ParseBool(written)
		if wanted {
			format.value = formatJSON
		}
		return err
	})
	return format
}

func (c *choice) isJSON() bool { return c.value == formatJSON }

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// styleFor gives colour to a terminal, unless NO_COLOR is set.
func styleFor(w io.Writer) report.Style {
	return report.Style{Color: isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// warnf writes a warning to stderr.
func warnf(cmd *cobra.Command, format string, args ...any) {
	stderr := cmd.ErrOrStderr()
	fmt.Fprintln(stderr, styleFor(stderr).Yellow("warning:"), report.PrintableLines(fmt.Sprintf(format, args...)))
}

// printJSON writes a result to stdout.
func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printRows writes a query's result to stdout. Cells are data values, or anything else that has a JSON form.
func printRows(cmd *cobra.Command, format *choice, columns []string, rows [][]any) error {
	if format.isJSON() {
		return printJSON(cmd, map[string]any{"columns": append([]string{}, columns...), "rows": append([][]any{}, rows...)})
	}
	if format.value == formatCSV {
		return datafile.PrintCSV(cmd.OutOrStdout(), columns, rows)
	}
	return report.Table(cmd.OutOrStdout(), columns, rows)
}

// printText writes a result to stdout.
func printText(cmd *cobra.Command, text string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}
