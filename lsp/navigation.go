package lsp

import (
	"go.lsp.dev/protocol"

	"runnel/analysis/ide"
	"runnel/analysis/text"
)

func (c *call) hover(params *protocol.HoverParams) (any, error) {
	content, span := c.view.Hover(c.path, c.offset(params.Position), c.link)
	if content == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(content, c.editor.Can.TextDocument.Hover.ContentFormat), Range: new(c.rangeOf(text.Location{File: c.path, Span: span}))}, nil
}

func (c *call) definition(params *protocol.DefinitionParams) (any, error) {
	return each(c.view.Definition(c.path, c.offset(params.Position)), c.location), nil
}

func (c *call) declaration(params *protocol.DeclarationParams) (any, error) {
	return each(c.view.Declaration(c.path, c.offset(params.Position)), c.location), nil
}

func (c *call) references(params *protocol.ReferenceParams) (any, error) {
	return each(c.view.References(c.path, c.offset(params.Position), params.Context.IncludeDeclaration), c.location), nil
}

func (c *call) highlights(params *protocol.DocumentHighlightParams) (any, error) {
	return each(c.view.Highlights(c.path, c.offset(params.Position)), func(o ide.Occurrence) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if o.Role == ide.Defines {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: c.rangeOf(o.Location), Kind: kind}
	}), nil
}

func (c *call) foldingRanges(*protocol.FoldingRangeParams) (any, error) {
	return each(c.view.Folds(c.path), func(fold ide.Fold) protocol.FoldingRange {
		converted := protocol.FoldingRange{StartLine: uint32(fold.First), EndLine: uint32(fold.Last)}
		if fold.Comment {
			converted.Kind = protocol.FoldingRangeKindComment
		}
		return converted
	}), nil
}

func (c *call) inlayHints(params *protocol.InlayHintParams) (any, error) {
	lines := c.lines(c.path)
	return each(c.view.Hints(c.path, c.editor.span(lines, params.Range)), func(hint ide.Hint) protocol.InlayHint {
		converted := protocol.InlayHint{Position: c.editor.position(lines, hint.Offset), Label: protocol.String(hint.Label), PaddingLeft: new(true)}
		if hint.IsType {
			converted.Kind = protocol.InlayHintKindType
		}
		return converted
	}), nil
}

// tokenLegend has a type for each kind of symbol, from ide.NodeKind on.
var tokenLegend = protocol.SemanticTokensLegend{
	TokenTypes:     []string{"class", "namespace", "property", "struct", "type", "macro", "enumMember", "decorator", "variable"},
	TokenModifiers: []string{"declaration"},
}

func (c *call) semanticTokens(*protocol.SemanticTokensParams) (any, error) {
	tokens := &protocol.SemanticTokens{Data: []uint32{}}
	var previous protocol.Position
	var covered int32
	for _, o := range c.view.Occurrences(c.path) {
		at := c.rangeOf(o.Location)
		if o.Computed || o.Span.Len() == 0 || o.Span.Start < covered || at.Start.Line != at.End.Line {
			continue
		}
		if at.Start.Line != previous.Line {
			previous.Character = 0
		}
		var modifiers uint32
		if o.Role == ide.Defines {
			modifiers = 1
		}
		tokens.Data = append(tokens.Data, at.Start.Line-previous.Line, at.Start.Character-previous.Character,
			at.End.Character-at.Start.Character, uint32(o.Symbol.Kind-ide.NodeKind), modifiers)
		previous, covered = at.Start, o.Span.End
	}
	return tokens, nil
}
