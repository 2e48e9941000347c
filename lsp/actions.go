package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/ide"
)

// nodeAction is the kind of the commands that apply all over a model. Editors don't light their bulb for it.
const nodeAction protocol.CodeActionKind = "source.runnel"

// commandApply makes a workspace edit, for an editor whose code actions can only be commands.
const commandApply = "runnel.apply"

func (c *call) codeActions(params *protocol.CodeActionParams) (any, error) {
	selection := c.editor.span(c.lines(c.path), params.Range)
	actions := []protocol.CodeAction{}
	for _, offered := range append(c.failureActions(selection), c.view.Actions(c.path, selection)...) {
		action := c.codeAction(offered)
		// A rewrite that applies all over a model is listed when the user asks, and would otherwise keep the bulb lit.
		isUnasked := offered.WholeNode && offered.Command == nil && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic
		wanted := func(only protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(*action.Kind)+".", string(only)+".")
		}
		if !isUnasked && c.editor.checkCanMake(offered.Change) == nil && (len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, wanted)) {
			actions = append(actions, action)
		}
	}
	if c.editor.Can.TextDocument.CodeAction.Literals == nil {
		return c.asCommands(actions), nil
	}
	return actions, nil
}

func (c *call) codeAction(offered ide.Action) protocol.CodeAction {
	action := protocol.CodeAction{Title: offered.Title, Kind: new(protocol.CodeActionKindRefactorRewrite)}
	if offered.Command != nil {
		action.Command, action.Kind = c.command(*offered.Command), new(nodeAction)
	} else {
		action.Edit = c.workspaceEdit(offered.Change)
	}
	if offered.Fixes != nil {
		action.Diagnostics, action.IsPreferred = []protocol.Diagnostic{c.diagnostic(*offered.Fixes)}, &offered.Preferred
		action.Kind = new(protocol.CodeActionKindQuickFix)
	}
	return action
}

func (c *call) asCommands(actions []protocol.CodeAction) []protocol.Command {
	commands := []protocol.Command{}
	for _, action := range actions {
		if action.Edit == nil {
			commands = append(commands, action.Command)
		} else if c.editor.Can.Workspace.ApplyEdit {
			commands = append(commands, protocol.Command{Title: action.Title, Command: commandApply, Arguments: []protocol.LSPAny{encode(action.Edit)}})
		}
	}
	return commands
}

func (s *server) applyEdit(ctx context.Context, arguments []protocol.LSPAny) error {
	if len(arguments) != 1 {
		return errors.New(commandApply + " takes one workspace edit")
	}
	return s.ask(ctx, protocol.MethodWorkspaceApplyEdit, map[string]protocol.LSPAny{"edit": arguments[0]}, nil)
}
