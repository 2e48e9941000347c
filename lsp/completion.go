package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"runnel/analysis/ide"
	"runnel/analysis/text"
)

var completionKinds = map[ide.Kind]protocol.CompletionItemKind{
	ide.NodeKind: protocol.CompletionItemKindClass, ide.GroupKind: protocol.CompletionItemKindModule,
	ide.ColumnKind: protocol.CompletionItemKindField, ide.CTEKind: protocol.CompletionItemKindStruct,
	ide.AliasKind: protocol.CompletionItemKindReference, ide.MacroKind: protocol.CompletionItemKindFunction,
	ide.VarKind: protocol.CompletionItemKindConstant, ide.DocKind: protocol.CompletionItemKindText,
	ide.LocalKind: protocol.CompletionItemKindVariable, ide.FunctionKind: protocol.CompletionItemKindFunction,
	ide.KeywordKind: protocol.CompletionItemKindKeyword, ide.KeyKind: protocol.CompletionItemKindProperty,
	ide.ValueKind: protocol.CompletionItemKindEnumMember,
}

func (c *call) completion(params *protocol.CompletionParams) (any, error) {
	found := c.view.Complete(c.path, c.offset(params.Position))
	replaced := c.rangeOf(text.Location{File: c.path, Span: found.Span})
	list := &protocol.CompletionList{IsIncomplete: found.Incomplete, Items: make([]protocol.CompletionItem, len(found.Items))}
	for i, offered := range found.Items {
		edit := &protocol.TextEdit{Range: replaced, NewText: cmp.Or(offered.Insert, offered.Label)}
		item := protocol.CompletionItem{
			Label: offered.Label, Kind: completionKinds[offered.Kind], TextEdit: edit, SortText: protocol.NewOptional(fmt.Sprintf("%03d", i)),
		}
		if offered.Detail != "" {
			item.Detail = protocol.NewOptional(offered.Detail)
		}
		if offered.Documentation != "" {
			item.Documentation = markup(offered.Documentation, c.editor.Can.TextDocument.Completion.CompletionItem.DocumentationFormat)
		}
		if offered.Arguments != nil && c.editor.Can.TextDocument.Completion.CompletionItem.SnippetSupport {
			item.InsertTextFormat, edit.NewText = protocol.InsertTextFormatSnippet, callSnippet(edit.NewText, offered.Arguments, offered.Quote)
			if offered.Quote != "" {
				item.Command = protocol.Command{Title: "List the names", Command: "editor.action.triggerSuggest"}
			}
		}
		list.Items[i] = item
	}
	return list, nil
}

// callSnippet needs no escapes, since macros, functions and their parameters have plain names.
func callSnippet(name string, arguments []string, quote string) string {
	stops := make([]string, len(arguments))
	for i, argument := range arguments {
		if stops[i] = fmt.Sprintf("${%d:%s}", i+1, argument); quote != "" {
			stops[i] = fmt.Sprintf("%s$%d%[1]s", quote, i+1)
		}
	}
	return name + "(" + cmp.Or(strings.Join(stops, ", "), "$1") + ")"
}

func (c *call) signatureHelp(params *protocol.SignatureHelpParams) (any, error) {
	help := c.view.SignatureAt(c.path, c.offset(params.Position))
	if len(help.Ways) == 0 {
		return nil, nil
	}
	return &protocol.SignatureHelp{
		Signatures:      each(help.Ways, signatureInformation),
		ActiveSignature: new(uint32(help.Best)), ActiveParameter: protocol.NewNullable(uint32(help.Ways[help.Best].Active)),
	}, nil
}

func signatureInformation(way ide.Way) protocol.SignatureInformation {
	return protocol.SignatureInformation{
		Label: way.Text, Documentation: protocol.String(way.Description), ActiveParameter: protocol.NewNullable(uint32(way.Active)),
		Parameters: each(way.Params, func(param string) protocol.ParameterInformation {
			return protocol.ParameterInformation{Label: protocol.String(param)}
		}),
	}
}
