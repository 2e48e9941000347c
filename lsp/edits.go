package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/ide"
)

func (c *call) prepareRename(params *protocol.PrepareRenameParams) (any, error) {
	name, err := c.view.PrepareRename(c.path, c.offset(params.Position))
	if err != nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: c.rangeOf(name.Location), Placeholder: name.Span.In(c.lines(c.path).Content())}, nil
}

func (c *call) rename(params *protocol.RenameParams) (any, error) {
	change, err := c.view.Rename(c.path, c.offset(params.Position), params.NewName)
	if err = cmp.Or(err, c.editor.checkCanMake(change)); err != nil {
		return nil, err
	}
	c.tellNotes(change)
	return c.workspaceEdit(change), nil
}

func (s *server) tellNotes(change ide.Change) {
	if len(change.Notes) > 0 {
		s.tell(protocol.MessageTypeInfo, "%s", strings.Join(change.Notes, " "))
	}
}

// willRenameFiles updates refs. Editors hide this request's errors, so a refusal is shown as a message.
func (s *server) willRenameFiles(ctx context.Context, params *protocol.RenameFilesParams) (any, error) {
	edits := map[*served][]ide.Edit{}
	mappers := map[*served]mapper{}
	for _, move := range params.Files {
		c, err := s.enter(ctx, uri.URI(move.OldURI), wholeProject)
		if err != nil {
			return nil, err
		}
		if c == nil || s.projectOf(uri.URI(move.NewURI)) != c.served {
			continue
		}
		more, err := c.view.FollowMove(ide.Move{From: c.path, To: c.workspace.Path(fileName(uri.URI(move.NewURI)))})
		if err != nil {
			s.tell(protocol.MessageTypeWarning, "Runnel: %v", err)
		}
		s.tellNotes(more)
		edits[c.served], mappers[c.served] = append(edits[c.served], more.Edits...), c.mapper
	}
	all := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for p, m := range mappers {
		edit := m.workspaceEdit(ide.Change{Edits: edits[p]})
		all.DocumentChanges = append(all.DocumentChanges, edit.DocumentChanges...)
		maps.Copy(all.Changes, edit.Changes)
	}
	if len(all.DocumentChanges)+len(all.Changes) == 0 {
		return nil, nil
	}
	return all, nil
}

// workspaceEdit ties each edit of an open file to the version that it was made for, where the editor allows.
func (m mapper) workspaceEdit(change ide.Change) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	versioned := m.editor.Can.Workspace.WorkspaceEdit.DocumentChanges || len(change.Create)+len(change.Moves) > 0
	if !versioned {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, path := range change.Create {
		edit.DocumentChanges = append(edit.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: m.uri(path)})
	}
	slices.SortStableFunc(change.Edits, func(a, b ide.Edit) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	var inFile *protocol.TextDocumentEdit
	for i, one := range change.Edits {
		converted := protocol.TextEdit{Range: m.rangeOf(one.Location), NewText: one.NewText}
		if !versioned {
			edit.Changes[m.uri(one.File)] = append(edit.Changes[m.uri(one.File)], converted)
			continue
		}
		if i == 0 || one.File != change.Edits[i-1].File {
			inFile = &protocol.TextDocumentEdit{}
			inFile.TextDocument.URI = m.uri(one.File)
			if file := m.snapshot.File(one.File); file != nil && file.Open {
				inFile.TextDocument.Version = &file.Version
			}
			edit.DocumentChanges = append(edit.DocumentChanges, inFile)
		}
		inFile.Edits = append(inFile.Edits, &converted)
	}
	for _, move := range change.Moves {
		edit.DocumentChanges = append(edit.DocumentChanges, &protocol.RenameFile{Kind: "rename", OldURI: m.uri(move.From), NewURI: m.uri(move.To)})
	}
	return edit
}

// checkCanMake refuses a change that the editor could make only in part.
func (e *editor) checkCanMake(change ide.Change) error {
	switch operations := e.Can.Workspace.WorkspaceEdit.ResourceOperations; {
	case len(change.Moves) > 0 && !slices.Contains(operations, "rename"):
		return fmt.Errorf("the name is that of the file %s, and this editor can't move a file in an edit", change.Moves[0].From)
	case len(change.Create) > 0 && !slices.Contains(operations, "create"):
		return errors.New("this editor can't create a file in an edit")
	}
	return nil
}
