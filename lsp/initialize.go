package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/text"
	"runnel/incremental"
	"runnel/lsp/live"
)

// editor is what the client said of itself.
type editor struct {
	// The fields are those of initialize's parameters that the server reads. A missing one is false.
	ProcessID        int    `json:"processId"`
	RootURI          string `json:"rootUri"`
	WorkspaceFolders []struct {
		URI uri.URI `json:"uri"`
	} `json:"workspaceFolders"`
	Options protocol.LSPAny `json:"initializationOptions"`
	Can     struct {
		General struct {
			PositionEncodings []protocol.PositionEncodingKind `json:"positionEncodings"`
		} `json:"general"`
		Window struct {
			WorkDoneProgress bool `json:"workDoneProgress"`
			ShowDocument     struct {
				Support bool `json:"support"`
			} `json:"showDocument"`
		} `json:"window"`
		Workspace struct {
			ApplyEdit     bool `json:"applyEdit"`
			Configuration bool `json:"configuration"`
			WorkspaceEdit struct {
				DocumentChanges    bool     `json:"documentChanges"`
				ResourceOperations []string `json:"resourceOperations"`
			} `json:"workspaceEdit"`
			CodeLens       refreshable `json:"codeLens"`
			InlayHint      refreshable `json:"inlayHint"`
			SemanticTokens refreshable `json:"semanticTokens"`
		} `json:"workspace"`
		TextDocument struct {
			Completion struct {
				CompletionItem struct {
					SnippetSupport      bool                  `json:"snippetSupport"`
					DocumentationFormat []protocol.MarkupKind `json:"documentationFormat"`
				} `json:"completionItem"`
			} `json:"completion"`
			Hover struct {
				ContentFormat []protocol.MarkupKind `json:"contentFormat"`
			} `json:"hover"`
			DocumentSymbol struct {
				Hierarchical bool `json:"hierarchicalDocumentSymbolSupport"`
			} `json:"documentSymbol"`
			CodeAction struct {
				Literals *struct{} `json:"codeActionLiteralSupport"`
			} `json:"codeAction"`
		} `json:"textDocument"`
	} `json:"capabilities"`

	unit      text.Unit
	trust     live.Trust
	hasPanels bool
}

type refreshable struct {
	RefreshSupport bool `json:"refreshSupport"`
}

var units = map[protocol.PositionEncodingKind]text.Unit{
	protocol.PositionEncodingKindUTF8:  text.Bytes,
	protocol.PositionEncodingKindUTF16: text.UTF16,
	protocol.PositionEncodingKindUTF32: text.Runes,
}

func (s *server) initialize(raw []byte) (any, error) {
	client, err := decode[editor](raw)
	if err != nil {
		return nil, err
	}
	encoding := protocol.PositionEncodingKindUTF16
	for _, offered := range slices.Backward(client.Can.General.PositionEncodings) {
		if _, known := units[offered]; known {
			encoding = offered
		}
	}
	s.editor, s.initialized = client, true
	options, understood := readSettings[InitializationOptions](s, client.Options)
	// Options that can't be read may have asked for distrust.
	client.unit, client.trust, s.settings = units[encoding], live.Trust(understood && !options.Untrusted), options.Settings
	client.hasPanels = options.Panels
	if client.ProcessID > 0 {
		// A program that the editor started may keep the server's input open after the editor is gone.
		go func() {
			if awaitExit(s.ctx, client.ProcessID) {
				s.end(nil)
			}
		}()
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities(encoding),
		ServerInfo:   protocol.ServerInfo{Name: "runnel", Version: protocol.NewOptional(s.Version)},
	}, nil
}

// start loads the project that each folder of the workspace is in, or holds. Several in one folder each wait for their files.
func (s *server) start(*struct{}) {
	var folders []string
	for _, folder := range s.editor.WorkspaceFolders {
		folders = append(folders, fileName(folder.URI))
	}
	if len(folders) == 0 {
		folders = []string{fileName(uri.URI(s.editor.RootURI))}
	}
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		if s.projectOf(uri.File(folder)) != nil {
			continue
		}
		if roots := incremental.FindBelow(folder); len(roots) == 1 {
			s.projectOf(uri.File(roots[0]))
		}
	}
}

func capabilities(encoding protocol.PositionEncodingKind) protocol.ServerCapabilities {
	const yes = protocol.Boolean(true)
	moves := protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{
		{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.{sql,py,csv}"}},
	}}
	return protocol.ServerCapabilities{
		PositionEncoding: encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		CompletionProvider:              &protocol.CompletionOptions{TriggerCharacters: []string{".", "'", `"`, "(", "|", "@"}},
		SignatureHelpProvider:           &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
		HoverProvider:                   yes,
		DefinitionProvider:              yes,
		DeclarationProvider:             yes,
		ReferencesProvider:              yes,
		DocumentHighlightProvider:       yes,
		DocumentSymbolProvider:          yes,
		WorkspaceSymbolProvider:         yes,
		DocumentFormattingProvider:      yes,
		DocumentRangeFormattingProvider: yes,
		FoldingRangeProvider:            yes,
		CallHierarchyProvider:           yes,
		InlayHintProvider:               yes,
		CodeLensProvider:                &protocol.CodeLensOptions{},
		RenameProvider:                  &protocol.RenameOptions{PrepareProvider: new(true)},
		SemanticTokensProvider:          &protocol.SemanticTokensOptions{Legend: tokenLegend, Full: yes},
		CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
			protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, nodeAction,
		}},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: append(slices.Sorted(maps.Keys(commands)), CommandCancel, CommandCatalog, commandApply)},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			FileOperations:   &protocol.FileOperationOptions{WillRename: moves, DidRename: moves},
		},
	}
}
