package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/runner"
)

// errDeclined ends a command whose question the user has dismissed, or that is under way already. It is not shown.
var errDeclined = errors.New("the command was not run")

// A selector gives the nodes of a command in some snapshot, in which node is the one that the command is about.
type selector func(s *snapshot.Snapshot, node *snapshot.Node) []*snapshot.Node

// confirm asks before a command writes where, or what, the user may not expect. It may move the call to the saved files.
func (c *nodeCall) confirm(selected selector) error {
	if err := c.workspace.CheckTrust(); err != nil {
		return err
	}
	if err := c.confirmUnsaved(selected); err != nil {
		return err
	}
	return c.confirmTarget()
}

const (
	useUnsaved = "Use the unsaved text"
	useSaved   = "Use the saved text"
)

func (c *nodeCall) confirmUnsaved(selected selector) error {
	others := slices.DeleteFunc(incremental.Unsaved(c.snapshot), func(path string) bool { return path == c.node.File() })
	if len(others) == 0 {
		return nil
	}
	saved, err := incremental.AsSaved(c.ctx, c.snapshot, others)
	if err != nil {
		return err
	}
	node, choices := saved.Node(c.node.ID), []string{useUnsaved}
	if node != nil && node.Enabled {
		onScreen := runner.Work{Snapshot: c.snapshot, Nodes: selected(c.snapshot, c.node)}
		if onScreen.SameAs(c.ctx, runner.Work{Snapshot: saved, Nodes: selected(saved, node)}) {
			return nil
		}
		choices = append(choices, useSaved)
	}
	question := fmt.Sprintf("Unsaved changes in %s alter the build of %s.", strings.Join(others, ", "), c.node.DisplayName())
	switch chosen, err := c.choose(c.ctx, protocol.MessageTypeWarning, question, choices...); {
	case chosen == useSaved:
		c.snapshot, c.node = saved, node
	case chosen != useUnsaved:
		return errors.Join(errDeclined, err)
	}
	return nil
}

// confirmTarget asks once for each target that is not the profile's default.
func (c *nodeCall) confirmTarget() error {
	target := c.snapshot.Project.Target
	key := runner.HistoryTarget(c.snapshot)
	isAnother := len(target.Names) > 1 && target.Name != target.Default
	if _, isConfirmed := c.confirmed.Load(key); isConfirmed || !isAnother || !hasUsableTarget(c.snapshot) {
		return nil
	}
	yes := "Build on " + target.Name
	question := fmt.Sprintf("%s would be built on the target '%s', which is not the profile's default.", c.node.DisplayName(), target.Name)
	if chosen, err := c.choose(c.ctx, protocol.MessageTypeWarning, question, yes); chosen != yes {
		return errors.Join(errDeclined, err)
	}
	c.confirmed.Store(key, true)
	return nil
}
