package lsp

import (
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/format"
	"runnel/analysis/text"
	"runnel/incremental"
)

// The editor's tab size is not used: the style has one indent.

func (c *call) formatting(*protocol.DocumentFormattingParams) (any, error) {
	return c.formatWith(format.Source)
}

func (c *call) rangeFormatting(params *protocol.DocumentRangeFormattingParams) (any, error) {
	first, last := int(params.Range.Start.Line), int(params.Range.End.Line)
	if params.Range.End.Character == 0 && last > first {
		last-- // A selection of whole lines ends at the start of the next.
	}
	return c.formatWith(func(source string, options format.Options) (string, error) {
		return format.Lines(source, first, last, options)
	})
}

// formatWith gives no edit for a file that is left alone, and only logs why: saving half-typed text must not raise a message.
func (c *call) formatWith(apply func(string, format.Options) (string, error)) (any, error) {
	formatter, err := incremental.FormatterOf(c.snapshot)
	if err != nil {
		return nil, err
	}
	edits := []protocol.TextEdit{}
	if formatter.Declined != "" {
		c.log(protocol.MessageTypeInfo, "%s is not formatted: %s", c.path, formatter.Declined)
	}
	if !formatter.Covers(filepath.Join(c.snapshot.Root, c.path)) {
		return edits, nil
	}
	content := c.view.File(c.path).Content
	formatted, err := apply(content, formatter.Options())
	if err != nil {
		c.log(protocol.MessageTypeInfo, "%s is not formatted: %v", c.path, err)
	} else if formatted != content {
		changed, replacement := changedLines(content, formatted)
		edits = append(edits, protocol.TextEdit{Range: c.rangeOf(text.Location{File: c.path, Span: changed}), NewText: replacement})
	}
	return edits, nil
}

// changedLines leaves out the lines that two texts share at either end, so that marks there stay where they are.
func changedLines(before, after string) (changed text.Span, replacement string) {
	start := 0
	for line := range strings.Lines(before) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(after[start:], line) {
			break
		}
		start += len(line)
	}
	for len(before) > start {
		line := before[start+strings.LastIndexByte(before[start:len(before)-1], '\n')+1:]
		if !strings.HasSuffix(after[start:], "\n"+line) {
			break
		}
		before, after = before[:len(before)-len(line)], after[:len(after)-len(line)]
	}
	return text.SpanOf(start, len(before)), after[start:]
}
