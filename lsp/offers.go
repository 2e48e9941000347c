package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/snapshot"
	"runnel/runner"
	"runnel/runner/outcome"
)

// The actions of a message about a command that has failed.
const (
	buildMissing    = "Build what is missing"
	deferToPrefix   = "Defer to "
	showFailingRows = "Show failing rows"
)

// mostDeferOffers keeps a message's buttons on one line.
const mostDeferOffers = 2

// offer shows a message with actions after the command has answered, since the user may never reply.
func (c *nodeCall) offer(level protocol.MessageType, message string, actions []string, follow func(chosen string) error) {
	c.background("an offer", func() {
		if chosen, _ := c.choose(c.server.ctx, level, message, actions...); chosen != "" {
			if err := follow(chosen); err != nil && !errors.Is(err, errDeclined) {
				c.tell(protocol.MessageTypeError, "%v", err)
			}
		}
	})
}

// offerIfMissing is offerMissing for a command whose error says that tables are not built.
func (c *nodeCall) offerIfMissing(command string, err error) {
	if failure, isFailure := errors.AsType[*outcome.Failure](err); isFailure && len(failure.MissingUpstream) > 0 {
		c.offerMissing(command, failure.Message, failure.MissingUpstream)
	}
}

// offerMissing offers two ways to get the tables that a command lacks. After either, the command runs again.
func (c *nodeCall) offerMissing(command, message string, missing []*snapshot.Node) {
	target, actions := c.snapshot.Project.Target, []string{buildMissing}
	others := slices.DeleteFunc(slices.Clone(target.Names), func(name string) bool { return name == target.Name })
	slices.SortStableFunc(others, func(a, b string) int { return strings.Count(b, "prod") - strings.Count(a, "prod") })
	if deferred := c.deferOptions(); deferred.Target == "" && deferred.StateDir == "" {
		for _, name := range others[:min(len(others), mostDeferOffers)] {
			actions = append(actions, deferToPrefix+name)
		}
	}
	c.offer(protocol.MessageTypeWarning, message, actions, func(chosen string) error {
		again := c.Target
		if name, defers := strings.CutPrefix(chosen, deferToPrefix); defers {
			again.DeferTo = name
		} else if built, err := c.buildMissing(missing); !built {
			return err
		}
		return c.perform(command, again)
	})
}

// buildMissing builds, with no tests, the nodes that were found missing and what they lack in turn.
func (c *nodeCall) buildMissing(missing []*snapshot.Node) (succeeded bool, err error) {
	now, err := c.find(c.server.ctx, Target{URI: c.URI, Node: c.Node})
	if now == nil {
		return false, err
	}
	var needed []*snapshot.Node
	err = now.withDatabase("Looking for what is missing", func(ctx context.Context, _ func(runner.Event)) (err error) {
		needed, err = runner.WithUnbuiltInputs(ctx, now.snapshot, c.Open, currentNodes(now.snapshot, missing))
		return err
	})
	if err != nil || len(needed) == 0 {
		return err == nil, err
	}
	selected := func(s *snapshot.Snapshot, _ *snapshot.Node) []*snapshot.Node { return currentNodes(s, needed) }
	if err := now.confirm(selected); err != nil {
		return false, err
	}
	built, err := now.runBuild("Building what "+now.node.DisplayName()+" lacks", selected)
	if err != nil {
		return false, err
	}
	if built.Failed() {
		now.announce(CommandBuild, built, nil)
	}
	return !built.Failed(), nil
}

// currentNodes finds the nodes of one snapshot in another.
func currentNodes(s *snapshot.Snapshot, nodes []*snapshot.Node) []*snapshot.Node {
	return slices.DeleteFunc(each(nodes, func(node *snapshot.Node) *snapshot.Node { return s.Node(node.ID) }), func(node *snapshot.Node) bool { return node == nil })
}

func (c *nodeCall) offerFailingRows(level protocol.MessageType, message string, failed *outcome.Result) {
	c.offer(level, message, []string{showFailingRows}, func(string) error {
		return c.perform(CommandPreview, Target{URI: c.uri(failed.Node.File()), Node: c.snapshot.PublicID(failed.Node), DeferTo: c.DeferTo})
	})
}

// perform runs a command that no request waits for. An editor with panels runs it itself, so as to show the result there.
func (s *server) perform(command string, target Target) error {
	if s.editor.hasPanels {
		s.notify(MethodExecute, protocol.Command{Command: command, Arguments: []protocol.LSPAny{encode(target)}})
		return nil
	}
	_, err := s.executeCommand(s.ctx, &protocol.ExecuteCommandParams{Command: command, Arguments: []protocol.LSPAny{encode(target)}})
	return err
}
