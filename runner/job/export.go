package job

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	spec "runnel/analysis/jobspec"
	y "runnel/analysis/yamldoc"
	"runnel/runner/datafile"
	"runnel/runner/fingerprint"
	"runnel/runner/storage"
)

// export is a file, or a folder of numbered parts, that holds a dataset's rows.
type export struct {
	*task
	storage.Place
	layout
	isFolder bool
	rows     *y.Node
}

// exportTo takes a path with the extension of a format for a file, and any other for a folder.
func (t *task) exportTo(location, settings, rows *y.Node) (*export, error) {
	place, err := t.place(location)
	if err != nil {
		return nil, err
	}
	format := datafile.FormatOf(place.Path)
	l, err := t.layoutOf(cmp.Or(settings.Get("format").String(), format, "csv"), settings.Get("options"))
	return &export{t, place, l, format == "", rows}, err
}

// partName matches the files in a folder that hold rows. Other tools name theirs alike.
var partName = regexp.MustCompile(`^part-(\d{5,})\.(csv|json|parquet)$`)

func (x *export) parts() (parts []storage.Place, err error) {
	info, err := x.Stat(x.ctx, x.Path)
	switch {
	case info == nil:
		return nil, err
	case !x.isFolder:
		return []storage.Place{x.Place}, nil
	}
	files, err := x.Files(x.ctx)
	for _, file := range files {
		if partName.MatchString(file.Name) {
			parts = append(parts, x.Join(file.Name))
		}
	}
	return parts, err
}

// lastOwn is the receipt of the last part that the target wrote, or nil.
func (x *export) lastOwn() (*receipt, error) {
	parts, err := x.parts()
	for _, part := range slices.Backward(parts) {
		if own, err := x.ownReceipt(part); own != nil || err != nil {
			return own, err
		}
	}
	return nil, err
}

func (x *export) empty() (verdict, error) {
	if !x.isFolder {
		return x.absent(x.Place)()
	}
	if parts, err := x.parts(); len(parts) == 0 {
		return dirty("%s has no data", x.Label), err
	}
	return clean("%s has data", x.Label), nil
}

func (x *export) build(mode string) action {
	run := func() error { return x.write(mode) }
	if mode == "ignore" {
		return action{check: x.empty, run: run, binding: true}
	}
	x.rowsRead, x.appends, x.tracksInputs = x.rows, mode == "append", true
	return action{run: run, check: func() (verdict, error) {
		if found, err := x.empty(); err != nil || found.dirty {
			return found, err
		}
		found, err := x.outdated(x.Label, x.rows)
		if err != nil || found.dirty || x.appends {
			return found, err
		}
		// The record may be that of another checkout, which shares the warehouse but not the file.
		own, err := x.lastOwn()
		if own == nil || own.origin != x.originOfRows() {
			return dirty("%s is not what the target last wrote", x.Label), err
		}
		return found, nil
	}}
}

func (x *export) originOfRows() origin {
	sum, _ := x.fingerprint(x.rows) // What can't be rendered fails when it is used.
	from := origin{Source: sum}
	if x.tracksInputs {
		for _, in := range x.inputs() {
			from.Mark = fingerprint.Text(from.Mark, in.mark, fmt.Sprint(in.written.UnixMicro()))
		}
	}
	return from
}

func (x *export) write(mode string) error {
	parts, err := x.parts()
	switch {
	case err != nil:
		return err
	case (mode == "error" || mode == "ignore") && len(parts) > 0:
		return fmt.Errorf("%s has data, and the mode is %s", x.Label, mode)
	case mode == "update", mode == "upsert", mode == "append" && !x.isFolder:
		return fmt.Errorf("the mode %s needs a table, or for append a folder, and %s is a file", mode, x.Label)
	}
	file := x.Place
	if x.isFolder {
		if file, err = x.nextPart(parts, mode); err != nil {
			return err
		}
	}
	if err := x.lifecycle.places.permit(file, false); err != nil {
		return err
	}
	if err := x.withColumns(x.rows, func(rows listing) error { return x.save(file, rows) }); err != nil {
		return err
	}
	if x.isFolder && mode != "append" {
		if err := x.removeParts(slices.DeleteFunc(parts, func(part storage.Place) bool { return part == file })); err != nil {
			return err
		}
		if left, _ := x.parts(); len(left) > 1 {
			x.warn(fmt.Sprintf("%s also holds parts that the target did not write, which stay", x.Label))
		}
	}
	return x.remember(x.Label, x.rows, noWork)
}

// nextPart is the one after the last for an append. Otherwise it is the first, unless that is another tool's.
func (x *export) nextPart(parts []storage.Place, mode string) (storage.Place, error) {
	next := 0
	if mode == "append" {
		for _, part := range parts {
			number, _ := strconv.Atoi(partName.FindStringSubmatch(path.Base(part.Path))[1])
			next = max(next, number+1)
		}
	}
	file := x.Join(fmt.Sprintf("part-%05d.%s", next, x.Format))
	record, recorded := x.warehouse.State.Get(x.productKey(x.Label))
	predatesReceipts := recorded && record.Query == ""
	if slices.Contains(parts, file) && x.receiptsOf(file) == nil && !predatesReceipts {
		return file, fmt.Errorf("%s is not a file that a target wrote, so it is not replaced; move it or delete it", file.Label)
	}
	return file, nil
}

// save has the engine write a scratch file, which is then put in place whole.
func (x *export) save(to storage.Place, from listing) error {
	dir, err := x.scratch()
	if err != nil {
		return err
	}
	query := from.query
	if !slices.Equal(from.shown, from.all) {
		query = x.selectInOrder(x.db.ColumnList(from.shown), from)
	}
	// The name keeps its extension, from which the engine knows to compress.
	x.File.Path = filepath.Join(dir, path.Base(to.Path))
	rows, err := datafile.Export(x.ctx, x.db, query, x.File)
	if err != nil {
		return err
	}
	file, err := os.Open(x.File.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.ReadCloser = file
	if x.encoding != nil {
		content = recode(file, path.Base(to.Path), x.encoding.NewEncoder())
		defer content.Close()
	}
	if err := x.writeOwn(to, content, x.originOfRows()); err != nil {
		return fmt.Errorf("writing %s: %w", to.Label, err)
	}
	x.wroteRows(rows)
	return nil
}

// removeParts deletes those that the target wrote.
func (x *export) removeParts(parts []storage.Place) error {
	for _, part := range parts {
		if err := x.removeOwn(part); err != nil {
			return err
		}
	}
	return nil
}

func (x *export) plan() (action, error) {
	mode, err := x.writeMode()
	if err != nil {
		return action{}, err
	}
	folder := x.Place
	if !x.isFolder {
		folder = storage.Place{Store: x.Store, Path: path.Dir(x.Path), Label: "the folder of " + x.Label}
	}
	switch {
	case x.phase == spec.Create && !x.IsLocal():
		return never("%s is made by BUILD", x.Label)
	case x.phase == spec.Create:
		return action{check: x.absent(folder), run: func() error { return x.MakeFolder(x.ctx, folder.Path) }}, nil
	case !x.isFolder:
		return x.aroundFile(x.Place, x.build(mode))
	case x.phase == spec.Build:
		return x.build(mode), nil
	case x.phase == spec.Verify:
		return expect(x.empty), nil
	case x.phase == spec.Truncate:
		return action{check: x.clearable, run: x.clear}, nil
	}
	return action{check: x.removable, run: func() error {
		if err := x.clear(); err != nil {
			return err
		}
		if found, err := x.removable(); err != nil || !found.dirty {
			return err
		}
		return x.Remove(x.ctx, x.Path, false)
	}}, nil
}

// clear also forgets what was written, since the parts of others may keep the folder from being empty.
func (x *export) clear() error {
	parts, err := x.parts()
	if err = cmp.Or(err, x.removeParts(parts)); err != nil {
		return err
	}
	return x.warehouse.State.Forget(x.ctx, x.db, x.productKey(x.Label))
}

// clearable is dirty while the folder has parts that the target wrote.
func (x *export) clearable() (verdict, error) {
	if own, err := x.lastOwn(); own == nil {
		return clean("%s holds no file that the target wrote", x.Label), err
	}
	return dirty("%s has data", x.Label), nil
}

// removable is also dirty for a folder that exists and is empty.
func (x *export) removable() (verdict, error) {
	if found, err := x.absent(x.Place)(); err != nil || found.dirty {
		return clean("%s", found.reason), err
	}
	if all, err := x.List(x.ctx, x.Path); len(all) == 0 {
		return dirty("%s exists", x.Label), err
	}
	return x.clearable()
}

func planFile(t *task) (action, error) {
	x, err := t.exportTo(t.Fields.Get("location"), t.Fields, t.Fields.Get("mapping"))
	if err != nil {
		return action{}, err
	}
	return x.plan()
}

func planLocal(t *task) (action, error) {
	place, placeErr := t.place(t.Fields.Get("filename"))
	l, err := t.layoutOf("csv", t.Fields)
	if err = cmp.Or(placeErr, err); err != nil {
		return action{}, err
	}
	return (&export{task: t, Place: place, layout: l, rows: t.Fields.Get("mapping")}).plan()
}
