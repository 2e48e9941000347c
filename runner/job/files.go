package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/runner/storage"
)

// absent gives the check that is dirty when a path does not exist.
func (t *task) absent(place storage.Place) func() (verdict, error) {
	return func() (verdict, error) {
		if info, err := place.Stat(t.ctx, place.Path); info == nil {
			return dirty("%s does not exist", place.Label), err
		}
		return clean("%s exists", place.Label), nil
	}
}

// undoFile is the action that deletes the file that the target wrote.
func (t *task) undoFile(file storage.Place) (action, error) {
	err := t.lifecycle.places.permit(file, true)
	if errors.Is(err, errGuarded) {
		return never("%v", err)
	}
	return action{run: func() error { return t.removeOwn(file) }, check: func() (verdict, error) {
		found, err := opposite(t.absent(file))()
		if err != nil || !found.dirty {
			return found, err
		}
		if own, err := t.ownReceipt(file); own == nil {
			return clean("%s stays, because it is not a file that the target wrote", file.Label), err
		}
		return found, nil
	}}, err
}

// aroundFile gives the actions that all kinds which own one file share, and build in BUILD.
func (t *task) aroundFile(file storage.Place, build action) (action, error) {
	switch t.phase {
	case spec.Verify:
		return expect(t.absent(file)), nil
	case spec.Build:
		return build, t.lifecycle.places.permit(file, false)
	}
	return t.undoFile(file)
}

func planDeleteFile(t *task) (action, error) {
	place, err := t.place(t.Fields.Get("location"))
	if err != nil {
		return action{}, err
	}
	if t.phase == spec.Verify {
		return expect(opposite(t.absent(place))), nil
	}
	return action{check: opposite(t.absent(place)), run: func() error {
		if info, err := place.Stat(t.ctx, place.Path); info == nil {
			return err
		}
		return place.Remove(t.ctx, place.Path, t.Fields.Get("recursive").Bool(true))
	}}, t.lifecycle.places.permit(place, true)
}

// originOf is a copy's source as it is now, with the settings that shape the copy.
func (t *task) originOf(source, copied storage.Place) (origin, error) {
	delimiter, delimiterErr := t.Text(t.Fields.Get("delimiter").String())
	mark, _, err := t.markOf(source, copied.Path)
	return origin{Source: fmt.Sprintf("%s %q", t.addressOf(source), delimiter), Mark: mark}, cmp.Or(delimiterErr, err)
}

// behind gives the check that is dirty unless the target made a copy from its source as that is now.
func (t *task) behind(source, copied storage.Place) func() (verdict, error) {
	return func() (verdict, error) {
		if found, err := t.absent(copied)(); err != nil || found.dirty || !t.Fields.Get("overwrite").Bool(true) {
			return found, err
		}
		own, err := t.ownReceipt(copied)
		if own == nil || err != nil {
			return dirty("%s is not the file that the target wrote", copied.Label), err
		}
		switch now, err := t.originOf(source, copied); {
		case now.Source != own.Source:
			return dirty("its source or its settings changed"), nil
		case errors.Is(err, errMissing):
			return clean("its source is gone since it was copied"), nil
		case now.Mark != own.Mark:
			return dirty("%s changed", source.Label), err
		}
		return clean("it is up to date"), nil
	}
}

func planCopyFile(t *task) (action, error) {
	source, sourceErr := t.place(t.Fields.Get("source"))
	target, err := t.place(t.Fields.Get("target"))
	if err = cmp.Or(sourceErr, err); err != nil {
		return action{}, err
	}
	if source.Store == target.Store && (source.Path == target.Path || source.IsLocal() && sameFile(source.Path, target.Path)) {
		return action{}, fmt.Errorf("%s is both the source and the target", target.Label)
	}
	return t.aroundFile(target, action{check: t.behind(source, target), run: func() error { return t.transfer(source, target, t.Kind == "mergeFiles") }})
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// transfer copies a file, or with joins the files of a folder, each followed by the delimiter.
func (t *task) transfer(source, target storage.Place, joins bool) error {
	if existing, err := target.Stat(t.ctx, target.Path); err != nil || existing != nil && !t.Fields.Get("overwrite").Bool(true) {
		return cmp.Or(err, fmt.Errorf("%s exists, and 'overwrite' is false", target.Label))
	}
	parts, isFolder, err := t.filesOf(source)
	if err != nil || isFolder && !joins {
		return cmp.Or(err, fmt.Errorf("%s is a folder; mergeFiles joins a folder's files", source.Label))
	}
	delimiter, _ := t.Text(t.Fields.Get("delimiter").String()) // originOf checks it.
	from, err := t.originOf(source, target)
	if err != nil {
		return err
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		var err error
		for _, part := range parts {
			// The result may lie in the folder that it is made from.
			if err == nil && (part.Store != target.Store || part.Path != target.Path) {
				err = t.copyOut(writer, part)
				if err == nil && joins {
					_, err = io.WriteString(writer, delimiter)
				}
			}
		}
		writer.CloseWithError(err)
	}()
	return t.writeOwn(target, reader, from)
}

func (t *task) copyOut(to io.Writer, file storage.Place) error {
	content, err := file.Open(t.ctx, file.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(to, content)
	return err
}

// filesOf lists a folder's files, or a file itself.
func (t *task) filesOf(place storage.Place) (files []storage.Place, isFolder bool, err error) {
	info, err := place.Stat(t.ctx, place.Path)
	if info == nil {
		return nil, false, cmp.Or(err, fmt.Errorf("%s %w", place.Label, errMissing))
	}
	if !info.IsFolder {
		return []storage.Place{place}, false, nil
	}
	listed, err := place.Files(t.ctx)
	for _, file := range listed {
		files = append(files, place.Join(file.Name))
	}
	return files, true, err
}

var errMissing = errors.New("does not exist")

func planUpload(t *task) (action, error) {
	source, sourceErr := t.place(t.Fields.Get("source"))
	connection, connectionErr := t.Text(t.Fields.Get("connection").String())
	remote, err := t.Path(t.Fields.Get("target").String())
	if err = cmp.Or(sourceErr, connectionErr, err); err != nil {
		return action{}, err
	}
	target, err := t.locate("sftp://" + connection + "/" + remote)
	if err != nil {
		return action{}, err
	}
	files, isFolder, err := t.filesOf(source)
	if err != nil && !errors.Is(err, errMissing) {
		return action{}, err
	}
	joins := t.Fields.Get("merge").Bool(false)
	type upload struct{ from, to storage.Place }
	uploads := []upload{{source, target}}
	folder := storage.Place{Store: target.Store, Path: path.Dir(target.Path), Label: target.Label[:strings.LastIndex(target.Label, "/")]}
	if isFolder && !joins {
		uploads, folder = nil, target
		for _, file := range files {
			uploads = append(uploads, upload{file, target.Join(path.Base(file.Path))})
		}
	}
	if t.phase == spec.Create {
		return action{check: t.absent(folder), run: func() error { return folder.MakeFolder(t.ctx, folder.Path) }}, nil
	}
	return action{
		check: func() (found verdict, err error) {
			found = clean("%s has no files", source.Label)
			for i := 0; i < len(uploads) && err == nil && !found.dirty; i++ {
				found, err = t.behind(uploads[i].from, uploads[i].to)()
			}
			return found, err
		},
		run: func() (err error) {
			for i := 0; i < len(uploads) && err == nil; i++ {
				// Without overwrite, a folder's upload goes on where it stopped.
				if found, _ := t.absent(uploads[i].to)(); found.dirty || len(uploads) == 1 || t.Fields.Get("overwrite").Bool(true) {
					err = t.transfer(uploads[i].from, uploads[i].to, joins)
				}
			}
			return err
		},
	}, nil
}
