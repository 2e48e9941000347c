package lsp_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"runnel/analysis/text"
	"runnel/lsp/lsptest"
)

var checks = map[string]func(*mark){
	"hover":     checkHover,
	"def":       checkPlaces(protocol.MethodTextDocumentDefinition),
	"decl":      checkPlaces(protocol.MethodTextDocumentDeclaration),
	"refs":      checkPlaces(protocol.MethodTextDocumentReferences),
	"highlight": checkPlaces(protocol.MethodTextDocumentDocumentHighlight),
	"complete":  checkCompletion,
	"signature": checkSignature,
	"rename":    checkRename,
	"refuse":    checkRefusal,
	"move":      checkMove,
	"action":    checkAction,
	"actions":   checkActions,
	"edit":      checkEdit,
	"run":       checkRun,
	"calls":     checkCalls,
	"symbols":   checkSymbols,
	"search":    checkSearch,
	"folds":     checkFolds,
	"tokens":    checkTokens,
	"hints":     checkHints,
	"lenses":    checkLenses,
}

func ask[Result any](m *mark, method string, params lsptest.Params) (result Result) {
	if err := m.Call(m.Context(), method, params, &result); err != nil {
		m.errorf("%v", err)
		m.FailNow()
	}
	return result
}

// cursor is the parameters for the start of the mark's first argument.
func (m *mark) cursor() lsptest.Params { return m.At(m.file, int(m.span(m.args[0]).Start)) }

func lines[T any](list []T, line func(T) string) string {
	var all strings.Builder
	for _, item := range list {
		all.WriteString(line(item) + "\n")
	}
	return all.String()
}

func markup(value any) string {
	if content, isMarkup := value.(*protocol.MarkupContent); isMarkup {
		return content.Value
	}
	return ""
}

func checkHover(m *mark) {
	m.expect(markup(ask[protocol.Hover](m, protocol.MethodTextDocumentHover, m.cursor()).Contents), m.args[1:])
}

// checkPlaces wants exactly the places that are named. A string is the start of that file.
func checkPlaces(method string) func(*mark) {
	return func(m *mark) {
		var got, want []string
		for _, found := range ask[[]protocol.Location](m, method, lsptest.With(m.cursor(), "context", lsptest.Params{"includeDeclaration": true})) {
			file := m.file
			if found.URI != "" {
				file = m.Path(found.URI)
			}
			got = append(got, m.Place(text.Location{File: file, Span: m.Span(file, found.Range)}))
		}
		for _, name := range m.args[1:] {
			place, named := m.places[name]
			if !named {
				place.File = name
			}
			want = append(want, m.Place(place))
		}
		if difference := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); difference != "" {
			m.errorf("-want +got:\n%s", difference)
		}
	}
}

// checkCompletion shows an item as "label; detail; text to insert; documentation". A want without ";" is a whole label.
func checkCompletion(m *mark) {
	got := lines(ask[protocol.CompletionList](m, protocol.MethodTextDocumentCompletion, m.cursor()).Items, func(item protocol.CompletionItem) string {
		detail, _ := item.Detail.Get()
		return fmt.Sprintf("> %s; %s; %s; %s", item.Label, detail, item.TextEdit.(*protocol.TextEdit).NewText, markup(item.Documentation))
	})
	wants := slices.Clone(m.args[1:])
	for i, want := range wants {
		if bare := strings.TrimPrefix(want, "!"); !strings.Contains(want, ";") && !strings.HasPrefix(want, "@") {
			wants[i] = strings.TrimSuffix(want, bare) + "> " + bare + ";"
		}
	}
	m.expect(got, wants)
}

// checkSignature puts the active parameter after the label, in angle brackets, and * before the active signature.
func checkSignature(m *mark) {
	help := ask[protocol.SignatureHelp](m, protocol.MethodTextDocumentSignatureHelp, m.cursor())
	if len(help.Signatures) > 1 {
		best := &help.Signatures[*help.ActiveSignature]
		best.Label = "* " + best.Label
	}
	m.expect(lines(help.Signatures, func(signature protocol.SignatureInformation) string {
		if active, _ := help.ActiveParameter.Get(); int(active) < len(signature.Parameters) {
			return fmt.Sprintf("%s <%s>", signature.Label, signature.Parameters[active].Label)
		}
		return signature.Label
	}), m.args[1:])
}

func checkRename(m *mark) {
	m.isolate()
	ask[protocol.PrepareRenamePlaceholder](m, protocol.MethodTextDocumentPrepareRename, m.cursor())
	edit := ask[protocol.WorkspaceEdit](m, protocol.MethodTextDocumentRename, lsptest.With(m.cursor(), "newName", m.args[1]))
	m.expectChange(func() error { return m.Apply(m.Context(), &edit) }, m.args[2:])
}

func checkRefusal(m *mark) {
	err := m.Call(m.Context(), protocol.MethodTextDocumentRename, lsptest.With(m.cursor(), "newName", m.args[1]), nil)
	m.expect(fmt.Sprint(err), m.args[2:])
}

func checkMove(m *mark) {
	m.isolate()
	edit := ask[protocol.WorkspaceEdit](m, protocol.MethodWorkspaceWillRenameFiles, m.Moving(m.file, m.args[0]))
	m.expectChange(func() error {
		must(m, m.Apply(m.Context(), &edit))
		return m.Move(m.Context(), m.file, m.args[0])
	}, m.args[1:])
}

func (m *mark) actions() []protocol.CodeAction {
	params := lsptest.With(m.Over(m.file, m.span(m.args[0])), "context", lsptest.Params{"diagnostics": []any{}})
	return ask[[]protocol.CodeAction](m, protocol.MethodTextDocumentCodeAction, params)
}

func checkActions(m *mark) {
	m.expect(lines(m.actions(), func(action protocol.CodeAction) string { return string(*action.Kind) + ": " + action.Title }), m.args[1:])
}

func checkAction(m *mark) {
	m.isolate()
	for _, action := range m.actions() {
		if strings.Contains(action.Title, m.args[1]) {
			m.expectChange(func() error { return m.Apply(m.Context(), action.Edit) }, m.args[2:])
			return
		}
	}
	m.errorf("there is no such action")
}

func checkEdit(m *mark) {
	m.isolate()
	m.expectChange(func() error { return m.Replace(m.Context(), m.file, m.span(m.args[0]), m.args[1]) }, m.args[2:])
}

// expectChange shows the new lines of each file, the files that are gone, and the diagnostics that came or went.
func (m *mark) expectChange(change func() error, wants []string) {
	before := m.Findings()
	must(m, change())
	must(m, m.Settle(m.Context(), m.file))
	var got strings.Builder
	for _, file := range slices.Compact(slices.Sorted(slices.Values(append(m.OpenPaths(), slices.Collect(maps.Keys(m.files))...)))) {
		old, existed := m.files[file]
		if _, err := os.Stat(m.OnDisk(file)); err != nil {
			fmt.Fprintf(&got, "%s: gone\n", file)
		}
		for number, line := range slices.Collect(strings.Lines(m.Text(file))) {
			if existed && m.windows && !strings.HasSuffix(line, "\r\n") {
				m.errorf("%s has a line without CR: %q", file, line)
			}
			if !strings.Contains("\n"+old, "\n"+line) {
				fmt.Fprintf(&got, "%s:%d: %s\n", file, number+1, strings.TrimRight(line, "\r\n"))
			}
		}
	}
	m.expect(got.String()+m.changedFindings(before), wants)
}

func (m *mark) changedFindings(before []string) string {
	after := m.Findings()
	only := func(sign string, in, notIn []string) string {
		kept := slices.DeleteFunc(slices.Clone(in), func(finding string) bool { return slices.Contains(notIn, finding) })
		return lines(kept, func(finding string) string { return sign + " " + finding })
	}
	return only("-", before, after) + only("+", after, before)
}

// checkRun clicks the lens with a title on the mark's line. It shows the answer, the messages, the documents that opened
// and the diagnostics that came or went. The marks of a case share one project, so a run sees what earlier ones built.
func checkRun(m *mark) {
	for _, lens := range ask[[]protocol.CodeLens](m, protocol.MethodTextDocumentCodeLens, m.In(m.file)) {
		if lens.Command.Title != m.args[0] || !m.line.Contains(m.Span(m.file, lens.Range)) {
			continue
		}
		heard, findings := m.Heard(), m.Findings()
		var answer json.RawMessage
		err := m.Execute(m.Context(), lens.Command, &answer)
		got := fmt.Sprintf("%s\n%v\n%s\n", answer, err, strings.Join(m.Heard().Messages[len(heard.Messages):], "\n"))
		for _, name := range m.Heard().Shown[len(heard.Shown):] {
			shown, err := os.ReadFile(name)
			must(m, err)
			got += "opened: " + string(shown)
		}
		m.expect(got+m.changedFindings(findings), m.args[1:])
		return
	}
	m.errorf("there is no such lens")
}

func (m *mark) shown(within protocol.Range) string {
	return fmt.Sprintf("%d: %s", within.Start.Line+1, m.Span(m.file, within).In(m.Text(m.file)))
}

func checkLenses(m *mark) {
	m.expect(lines(ask[[]protocol.CodeLens](m, protocol.MethodTextDocumentCodeLens, m.In(m.file)), func(lens protocol.CodeLens) string {
		return fmt.Sprintf("%d: %s", lens.Range.Start.Line+1, lens.Command.Title)
	}), m.args)
}

func checkCalls(m *mark) {
	m.expect(lines(ask[[]protocol.CallHierarchyItem](m, protocol.MethodTextDocumentPrepareCallHierarchy, m.cursor()), func(item protocol.CallHierarchyItem) string {
		up := ask[[]protocol.CallHierarchyOutgoingCall](m, protocol.MethodCallHierarchyOutgoingCalls, lsptest.Params{"item": item})
		down := ask[[]protocol.CallHierarchyIncomingCall](m, protocol.MethodCallHierarchyIncomingCalls, lsptest.Params{"item": item})
		return item.Name + "\n" +
			lines(up, func(c protocol.CallHierarchyOutgoingCall) string {
				return fmt.Sprint("reads ", c.To.Name, " ×", len(c.FromRanges))
			}) +
			lines(down, func(c protocol.CallHierarchyIncomingCall) string {
				return fmt.Sprint("feeds ", c.From.Name, " ×", len(c.FromRanges))
			})
	}), m.args[1:])
}

func checkSymbols(m *mark) {
	var outline func(symbols []protocol.DocumentSymbol, indent string) string
	outline = func(symbols []protocol.DocumentSymbol, indent string) (all string) {
		for _, symbol := range symbols {
			if !m.Span(m.file, symbol.Range).Contains(m.Span(m.file, symbol.SelectionRange)) {
				m.errorf("%s lies outside its own range", symbol.Name)
			}
			all += fmt.Sprintf("%s%s (%s) %d\n", indent, symbol.Name, *symbol.Detail, symbol.SelectionRange.Start.Line+1) + outline(symbol.Children, indent+"  ")
		}
		return all
	}
	m.expect(outline(ask[[]protocol.DocumentSymbol](m, protocol.MethodTextDocumentDocumentSymbol, m.In(m.file)), ""), m.args)
}

func checkSearch(m *mark) {
	m.expect(lines(ask[[]protocol.SymbolInformation](m, protocol.MethodWorkspaceSymbol, lsptest.Params{"query": m.args[0]}), func(s protocol.SymbolInformation) string {
		return fmt.Sprintf("%s %s:%d", s.Name, m.Path(s.Location.URI), s.Location.Range.Start.Line+1)
	}), m.args[1:])
}

func checkFolds(m *mark) {
	m.expect(lines(ask[[]protocol.FoldingRange](m, protocol.MethodTextDocumentFoldingRange, m.In(m.file)), func(fold protocol.FoldingRange) string {
		return strings.TrimSpace(fmt.Sprintf("%d-%d %s", fold.StartLine+1, fold.EndLine+1, fold.Kind))
	}), m.args)
}

func checkHints(m *mark) {
	whole := m.Over(m.file, text.SpanOf(0, len(m.Text(m.file))))
	m.expect(lines(ask[[]protocol.InlayHint](m, protocol.MethodTextDocumentInlayHint, whole), func(hint protocol.InlayHint) string {
		return fmt.Sprintf("%s «%s»", m.shown(protocol.Range{Start: protocol.Position{Line: hint.Position.Line}, End: hint.Position}), hint.Label)
	}), m.args)
}

func checkTokens(m *mark) {
	legend := m.Capabilities.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend
	var at protocol.Position
	tokens := slices.Collect(slices.Chunk(ask[protocol.SemanticTokens](m, protocol.MethodTextDocumentSemanticTokensFull, m.In(m.file)).Data, 5))
	m.expect(lines(tokens, func(token []uint32) string {
		if token[0] > 0 {
			at = protocol.Position{Line: at.Line + token[0]}
		}
		at.Character += token[1]
		name := m.shown(protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + token[2]}})
		return name + " " + legend.TokenTypes[token[3]] + strings.Repeat(" "+legend.TokenModifiers[0], int(token[4]))
	}), m.args)
}
