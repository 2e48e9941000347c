package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runnel/analysis/selection"
	"runnel/analysis/snapshot"
)

const indirectFlag = "indirect-selection"

// listFlags take every word up to the next flag, as dbt's do.
var listFlags = []string{"-s", "--select", "--exclude", "--resource-type", "--exclude-resource-type",
	"-m", "--models", "--model", "--resource-types", "--exclude-resource-types", "--output-keys"}

// spreadLists rewrites "-s a b" as "-s a -s b".
func spreadLists(args []string) []string {
	spread := []string{}
	list := ""
	for i, arg := range args {
		switch {
		case arg == "--":
			return append(spread, args[i:]...)
		case strings.HasPrefix(arg, "-"):
			list, _, _ = strings.Cut(arg, "=")
		case slices.Contains(listFlags, list) && args[i-1] != list:
			spread = append(spread, list)
		}
		spread = append(spread, arg)
	}
	return spread
}

// onlyFlags refuses a bare name, which is most likely meant as a selection.
func onlyFlags(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument '%s'; to select it, write `-s %[1]s`", args[0])
	}
	return nil
}

// selectionFlags say which nodes a command works on.
type selectionFlags struct {
	*projectFlags
	given               selection.Request
	kinds, excludeKinds []string
	indirect            *choice
}

func addSelectionFlags(project *projectFlags) *selectionFlags {
	cmd := project.cmd
	f := &selectionFlags{projectFlags: project}
	project.addEarlierFlags()
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.given.Select, "select", "s", nil, "`nodes` to include, such as +loans, tag:daily or column:loans.fine+")
	flags.VarPF(flags.Lookup("select").Value, "models", "m", "dbt's older name of --select").Hidden = true
	flags.StringArrayVar(&f.given.Exclude, "exclude", nil, "`nodes` to leave out")
	flags.StringVar(&f.given.Selector, "selector", "", "`name` of a selection in selectors.yml")
	flags.StringArrayVar(&f.kinds, "resource-type", nil, "keep only these `types` of node")
	flags.StringArrayVar(&f.excludeKinds, "exclude-resource-type", nil, "leave out these `types` of node")
	f.indirect = addChoiceFlag(cmd, indirectFlag, "which tests follow the selected nodes", selection.IndirectNames...)
	_ = cmd.RegisterFlagCompletionFunc("select", project.completeNames)
	_ = cmd.RegisterFlagCompletionFunc("exclude", project.completeNames)
	return f
}

// request is the selection as the user gave it, with the project's default for the tests that follow.
func (f *selectionFlags) request(s *snapshot.Snapshot) (selection.Request, error) {
	request := f.given
	var kindsErr, excludeErr, indirectErr error
	request.Kinds, kindsErr = selection.ParseKinds(f.kinds)
	request.ExcludeKinds, excludeErr = selection.ParseKinds(f.excludeKinds)
	request.Indirect, indirectErr = selection.ParseIndirect(f.indirect.value)
	if err := errors.Join(kindsErr, excludeErr, indirectErr); err != nil {
		return request, usageError{err}
	}
	if !f.cmd.Flags().Changed(indirectFlag) {
		request.Indirect = selection.DefaultIndirect(s.Project)
	}
	return request, nil
}

// nodes evaluates the selection, and warns of terms that match nothing.
func (f *selectionFlags) nodes(s *snapshot.Snapshot) ([]*snapshot.Node, error) {
	request, err := f.request(s)
	if err != nil {
		return nil, err
	}
	request.Earlier = f.earlier(s)
	result, err := selection.Select(s, request)
	if errors.As(err, new(selection.Refusal)) {
		return nil, err
	} else if err != nil {
		return nil, usageError{err}
	}
	for _, warning := range result.Warnings {
		warnf(f.cmd, "%s", warning)
	}
	return result.Nodes, f.cmd.Context().Err()
}

// nodesOrAll is nodes for a command that takes the whole project when nothing is selected, whatever the default selector is.
func (f *selectionFlags) nodesOrAll(s *snapshot.Snapshot) ([]*snapshot.Node, error) {
	if !f.narrows() {
		return s.Nodes(), nil
	}
	return f.nodes(s)
}

// narrows reports whether the user gave any selection.
func (f *selectionFlags) narrows() bool {
	return f.given.Narrows() || len(f.kinds)+len(f.excludeKinds) > 0
}
