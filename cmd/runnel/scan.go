package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

// addScanFlag gives a command that shows rows an Opener which tells the user what a query will read, and asks if that is much.
func addScanFlag(cmd *cobra.Command) engine.Opener {
	agreed := cmd.Flags().BoolP("yes", "y", false, "run a query on BigQuery however much it reads")
	return engine.Opener(all.Open).With(func(options *engine.Options) {
		options.Scan.Tell = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), message) }
		options.Scan.Confirm = func(ctx context.Context, notice string) bool {
			if *agreed {
				options.Scan.Tell(notice)
			}
			return *agreed || askTerminal(ctx, cmd, notice+" Run it?")
		}
	})
}

// askTerminal takes anything but yes for no, and so the lack of a terminal too.
func askTerminal(ctx context.Context, cmd *cobra.Command, question string) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	if !isFile || !term.IsTerminal(int(in.Fd())) {
		return false
	}
	fmt.Fprint(cmd.ErrOrStderr(), question, " [y/N] ")
	answered := make(chan string, 1)
	go func() {
		var answer string
		_, _ = fmt.Fscanln(in, &answer)
		answered <- strings.ToLower(answer)
	}()
	select {
	case answer := <-answered:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
