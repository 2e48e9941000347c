package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/ide"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

var symbolKinds = map[ide.Kind]protocol.SymbolKind{
	ide.NodeKind: protocol.SymbolKindClass, ide.ColumnKind: protocol.SymbolKindField, ide.CTEKind: protocol.SymbolKindStruct,
	ide.MacroKind: protocol.SymbolKindFunction, ide.DocKind: protocol.SymbolKindString,
}

func (c *call) documentSymbols(*protocol.DocumentSymbolParams) (any, error) {
	if !c.editor.Can.TextDocument.DocumentSymbol.Hierarchical {
		return c.flatSymbols(c.view.Outline(c.path), nil), nil
	}
	return each(c.view.Outline(c.path), c.documentSymbol), nil
}

func (c *call) flatSymbols(entries []ide.Entry, container *string) []protocol.SymbolInformation {
	symbols := []protocol.SymbolInformation{}
	for _, entry := range entries {
		symbols = append(symbols, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: entry.Name, Kind: symbolKinds[entry.Kind], ContainerName: container},
			Location:              c.location(text.Location{File: entry.File, Span: entry.Extent}),
		})
		symbols = append(symbols, c.flatSymbols(entry.Children, &entry.Name)...)
	}
	return symbols
}

func (c *call) documentSymbol(entry ide.Entry) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name: entry.Name, Detail: &entry.Detail, Kind: symbolKinds[entry.Kind], SelectionRange: c.rangeOf(entry.Location),
		Range: c.rangeOf(text.Location{File: entry.File, Span: entry.Extent}), Children: each(entry.Children, c.documentSymbol),
	}
}

func (s *server) workspaceSymbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols := []protocol.SymbolInformation{}
	for _, p := range s.loaded() {
		current, err := p.workspace.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		for _, entry := range ide.NewView(ctx, current).Search(params.Query) {
			symbols = append(symbols, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: entry.Name, Kind: symbolKinds[entry.Kind], ContainerName: &entry.Detail},
				Location:              mapper{p, current}.location(entry.Location),
			})
		}
	}
	return symbols, nil
}

// The call hierarchy is the graph: a model calls what it refers to, so outgoing calls lead upstream.

func (c *call) prepareHierarchy(params *protocol.CallHierarchyPrepareParams) (any, error) {
	node := c.view.NodeAt(c.path, c.offset(params.Position))
	if node == nil {
		return nil, nil
	}
	return []protocol.CallHierarchyItem{c.hierarchyItem(node)}, nil
}

// hierarchyData leads back to a node. Root is needed because the node's file may be in a package that is a project too.
type hierarchyData struct {
	Root uri.URI    `json:"root"`
	Node project.ID `json:"node"`
}

func (c *call) hierarchyItem(node *snapshot.Node) protocol.CallHierarchyItem {
	at := c.location(node.Location)
	return protocol.CallHierarchyItem{
		Name: node.DisplayName(), Detail: new(string(node.Kind)), Kind: symbolKinds[ide.NodeKind],
		URI: at.URI, Range: at.Range, SelectionRange: at.Range, Data: encode(hierarchyData{uri.File(c.root), node.ID}),
	}
}

func (s *server) downstream(ctx context.Context, params *protocol.CallHierarchyIncomingCallsParams) (any, error) {
	return neighbours(ctx, s, params.Item, (*ide.View).Downstream, func(item protocol.CallHierarchyItem, refs []protocol.Range) any {
		return protocol.CallHierarchyIncomingCall{From: item, FromRanges: refs}
	})
}

func (s *server) upstream(ctx context.Context, params *protocol.CallHierarchyOutgoingCallsParams) (any, error) {
	return neighbours(ctx, s, params.Item, (*ide.View).Upstream, func(item protocol.CallHierarchyItem, refs []protocol.Range) any {
		return protocol.CallHierarchyOutgoingCall{To: item, FromRanges: refs}
	})
}

func neighbours(ctx context.Context, s *server, item protocol.CallHierarchyItem,
	find func(*ide.View, *snapshot.Node) []ide.Neighbour, convert func(protocol.CallHierarchyItem, []protocol.Range) any,
) (any, error) {
	data, err := decode[hierarchyData](item.Data)
	if err != nil {
		return nil, err
	}
	c, err := s.enter(ctx, data.Root, wholeProject)
	if c == nil || c.view.Node(data.Node) == nil {
		return nil, err
	}
	return each(find(c.view, c.view.Node(data.Node)), func(neighbour ide.Neighbour) any {
		return convert(c.hierarchyItem(neighbour.Node), each(neighbour.Refs, c.rangeOf))
	}), nil
}
