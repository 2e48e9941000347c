package lsp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A request is handled in two steps. The handler runs in the order of messages, and takes what it needs of the
// server's state; the answer that it returns then runs beside later messages. A notification has only the first step.
type (
	handler func(s *server, params []byte) (answer, error)
	answer  func(ctx context.Context) (any, error)
)

var requests = map[string]handler{
	protocol.MethodTextDocumentHover:                onFile(thisFile, (*call).hover),
	protocol.MethodTextDocumentCompletion:           onFile(thisFile, (*call).completion),
	protocol.MethodTextDocumentSignatureHelp:        onFile(thisFile, (*call).signatureHelp),
	protocol.MethodTextDocumentDefinition:           onFile(thisFile, (*call).definition),
	protocol.MethodTextDocumentDeclaration:          onFile(thisFile, (*call).declaration),
	protocol.MethodTextDocumentReferences:           onFile(wholeProject, (*call).references),
	protocol.MethodTextDocumentDocumentHighlight:    onFile(thisFile, (*call).highlights),
	protocol.MethodTextDocumentDocumentSymbol:       onFile(thisFile, (*call).documentSymbols),
	protocol.MethodTextDocumentFormatting:           onFile(thisFile, (*call).formatting),
	protocol.MethodTextDocumentRangeFormatting:      onFile(thisFile, (*call).rangeFormatting),
	protocol.MethodTextDocumentFoldingRange:         onFile(thisFile, (*call).foldingRanges),
	protocol.MethodTextDocumentSemanticTokensFull:   onFile(thisFile, (*call).semanticTokens),
	protocol.MethodTextDocumentInlayHint:            onFile(thisFile, (*call).inlayHints),
	protocol.MethodTextDocumentPrepareRename:        onFile(thisFile, (*call).prepareRename),
	protocol.MethodTextDocumentRename:               onFile(wholeProject, (*call).rename),
	protocol.MethodTextDocumentCodeAction:           onFile(thisFile, (*call).codeActions),
	protocol.MethodTextDocumentCodeLens:             onFile(thisFile, (*call).codeLenses),
	protocol.MethodTextDocumentPrepareCallHierarchy: onFile(thisFile, (*call).prepareHierarchy),
	protocol.MethodCallHierarchyIncomingCalls:       onRequest((*server).downstream),
	protocol.MethodCallHierarchyOutgoingCalls:       onRequest((*server).upstream),
	protocol.MethodWorkspaceSymbol:                  onRequest((*server).workspaceSymbols),
	protocol.MethodWorkspaceWillRenameFiles:         onRequest((*server).willRenameFiles),
	protocol.MethodWorkspaceExecuteCommand:          onRequest((*server).executeCommand),
	MethodStatus:                                    onRequest((*server).status),
	MethodCompiled:                                  onTarget((*nodeCall).compiled, nil),
	MethodPreview:                                   onTarget((*nodeCall).preview, errNoNode),
	MethodLineage:                                   onTarget((*nodeCall).lineage, nil),
	MethodSearch:                                    onRequest((*server).search),
	MethodLocate:                                    onTarget((*nodeCall).locate, nil),
}

var notifications = map[string]handler{
	protocol.MethodInitialized:                        onNotification((*server).start),
	protocol.MethodCancelRequest:                      onNotification((*server).cancelRequest),
	protocol.MethodWindowWorkDoneProgressCancel:       onNotification((*server).cancelProgress),
	protocol.MethodTextDocumentDidOpen:                onNotification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              onNotification((*server).didChange),
	protocol.MethodTextDocumentDidSave:                onNotification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               onNotification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     onNotification((*server).didChangeWatchedFiles),
	protocol.MethodWorkspaceDidRenameFiles:            onNotification((*server).didRenameFiles),
	protocol.MethodWorkspaceDidChangeConfiguration:    onNotification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: onNotification((*server).didChangeFolders),
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	method := strings.Clone(request.Method())
	if !request.IsCall() {
		// An error returned for a notification would end the connection.
		if err := s.hear(method, request.Params()); err != nil {
			s.log(protocol.MessageTypeError, "%s: %v", method, err)
		}
		return nil, nil
	}
	result, err := s.respond(ctx, method, request)
	var coded *jsonrpc2.Error
	switch {
	case err == nil, errors.As(err, &coded):
		return result, err
	case errors.Is(err, context.Canceled):
		return nil, refusal(protocol.LSPErrorCodesRequestCancelled, "the request was cancelled")
	}
	return nil, refusal(protocol.LSPErrorCodesRequestFailed, err.Error())
}

func refusal(code protocol.LSPErrorCodes, message string) error {
	return jsonrpc2.NewError(jsonrpc2.Code(code), message)
}

func (s *server) hear(method string, params []byte) (err error) {
	defer s.recoverFrom(method, &err)
	switch handle := notifications[method]; {
	case method == protocol.MethodExit && s.shutDown:
		s.end(nil)
	case method == protocol.MethodExit:
		s.end(ErrNoShutdown)
	case handle != nil && s.initialized && !s.shutDown:
		_, err = handle(s, params)
	}
	return err
}

func (s *server) respond(ctx context.Context, method string, request *jsonrpc2.Request) (result any, err error) {
	defer s.recoverFrom(method, &err)
	handle := requests[method]
	switch {
	case s.shutDown, s.initialized && method == protocol.MethodInitialize:
		return nil, jsonrpc2.ErrInvalidRequest
	case method == protocol.MethodInitialize:
		return s.initialize(request.Clone().Params())
	case !s.initialized:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case method == protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	case handle == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	case !s.begin():
		return nil, context.Canceled
	}
	defer s.work.Done()
	answer, err := handle(s, request.Clone().Params())
	if err != nil {
		return nil, err
	}
	cancellable, done := s.track(request.ID())
	defer done()
	jsonrpc2.Async(ctx)
	return answer(cancellable)
}

// track lets $/cancelRequest end a request's context.
func (s *server) track(id jsonrpc2.ID) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[id] = cancel
	return ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.calls, id)
		cancel()
	}
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.calls[id]; cancel != nil {
		cancel()
	}
}

// recoverFrom turns a panic into the failure of one message. It must be deferred.
func (s *server) recoverFrom(what string, err *error) {
	if cause := recover(); cause != nil {
		s.log(protocol.MessageTypeError, "panic in %s: %v\n%s", what, cause, debug.Stack())
		*err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprintf("Runnel has a bug in %s: %v. Its log has the details.", what, cause))
	}
}

func decode[P any](raw []byte) (*P, error) {
	params := new(P)
	if len(raw) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return params, nil
}

func onNotification[P any](hear func(*server, *P)) handler {
	return func(s *server, raw []byte) (answer, error) {
		params, err := decode[P](raw)
		if err == nil {
			hear(s, params)
		}
		return nil, err
	}
}

func onRequest[P any](respond func(*server, context.Context, *P) (any, error)) handler {
	return func(s *server, raw []byte) (answer, error) {
		params, err := decode[P](raw)
		return func(ctx context.Context) (any, error) { return respond(s, ctx, params) }, err
	}
}
