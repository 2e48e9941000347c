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
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/transform"

	"runnel/analysis/data"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/seed"
	y "runnel/analysis/yamldoc"
	"runnel/runner/datafile"
	"runnel/runner/storage"
)

// layout is how rows are kept in a file.
type layout struct {
	datafile.File
	// encoding is nil for UTF-8.
	encoding encoding.Encoding
}

var escapes = strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", "CRLF", "\r\n", "LF", "\n")

func (t *task) layoutOf(format string, options *y.Node) (l layout, err error) {
	option := func(key string) string {
		value, failure := t.Text(options.Get(key).String())
		err = cmp.Or(err, failure)
		return escapes.Replace(value)
	}
	l.File = datafile.File{
		Format: strings.ToLower(format), Newline: option("newline"), KeepFormulas: !options.Get("escapeFormulas").Bool(true),
		Layout: seed.Layout{
			Delimiter: option("delimiter"), Quote: option("quote"), Escape: option("escape"), NoHeader: !options.Get("header").Bool(true),
		},
	}
	if name := option("encoding"); name != "" && !strings.EqualFold(strings.ReplaceAll(name, "-", ""), "utf8") {
		if l.encoding, _ = ianaindex.IANA.Encoding(name); l.encoding == nil || l.Format == "parquet" {
			return l, fmt.Errorf("a %s file can't have the encoding '%s'", l.Format, name)
		}
	}
	return l, err
}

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

// partName matches the files in a folder that are ours. No other is ever deleted.
var partName = regexp.MustCompile(`^part-\d{5,}\.(csv|json|parquet)$`)

func (x *export) parts() (parts []storage.Info, err error) {
	info, err := x.Stat(x.ctx, x.Path)
	switch {
	case info == nil:
		return nil, err
	case !x.isFolder:
		return []storage.Info{*info}, nil
	}
	files, err := x.Files(x.ctx)
	return slices.DeleteFunc(files, func(file storage.Info) bool { return !partName.MatchString(file.Name) }), err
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
	return action{run: run, check: func() (verdict, error) {
		parts, err := x.parts()
		if len(parts) == 0 {
			found, _ := x.empty()
			return found, err
		}
		written := parts[len(parts)-1].Modified
		// Another checkout that shares the warehouse may have written a file of this name since, and the record with it.
		if record, _ := x.warehouse.State.Get(x.productKey(x.Label)); x.IsLocal() && time.UnixMicro(record.BuiltAt).Sub(written) > time.Minute {
			if found, err := x.newerInput(written); err != nil || found.dirty {
				return found, err
			}
		}
		return x.outdated(x.Label, x.rows, written)
	}}
}

func (x *export) write(mode string) error {
	parts, err := x.parts()
	next := 0
	switch {
	case err != nil:
		return err
	case (mode == "error" || mode == "ignore") && len(parts) > 0:
		return fmt.Errorf("%s has data, and the mode is %s", x.Label, mode)
	case mode == "update", mode == "upsert", mode == "append" && !x.isFolder:
		return fmt.Errorf("the mode %s needs a table, or for append a folder, and %s is a file", mode, x.Label)
	case mode == "append" && len(parts) > 0:
		_, _ = fmt.Sscanf(parts[len(parts)-1].Name, "part-%d", &next) // partName has matched.
		next, parts = next+1, nil
	}
	file := x.Place
	if x.isFolder {
		file = x.Join(fmt.Sprintf("part-%05d.%s", next, x.Format))
	}
	if err := x.lifecycle.places.permit(file, false); err != nil {
		return err
	}
	if err := x.withColumns(x.rows, func(rows listing) error { return x.save(file, rows) }); err != nil {
		return err
	}
	if x.isFolder {
		err = x.removeParts(slices.DeleteFunc(parts, func(part storage.Info) bool { return part.Name == path.Base(file.Path) }))
	}
	return cmp.Or(err, x.remember(x.Label, x.rows, func() error { return nil }))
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
	var content io.Reader = file
	if x.encoding != nil {
		content = transform.NewReader(file, x.encoding.NewEncoder())
	}
	if err := x.writeFile(to, content); err != nil {
		return fmt.Errorf("writing %s: %w", to.Label, err)
	}
	x.wroteRows(rows)
	return nil
}

func (x *export) removeParts(parts []storage.Info) error {
	for _, part := range parts {
		file := x.Join(part.Name)
		if err := x.lifecycle.places.permit(file, true); err != nil {
			return err
		}
		if err := file.Remove(x.ctx, file.Path, false); err != nil {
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
		return action{check: opposite(x.empty), run: x.clear}, nil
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

func (x *export) clear() error {
	parts, err := x.parts()
	return cmp.Or(err, x.removeParts(parts))
}

// removable is dirty while the folder has parts, or exists and is empty.
func (x *export) removable() (verdict, error) {
	if found, err := x.absent(x.Place)(); err != nil || found.dirty {
		return clean("%s", found.reason), err
	}
	all, err := x.List(x.ctx, x.Path)
	if len(all) > 0 && !slices.ContainsFunc(all, func(file storage.Info) bool { return partName.MatchString(file.Name) }) {
		return clean("%s holds only files that the target did not write", x.Label), err
	}
	return dirty("%s exists", x.Label), err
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

// fileToRead gives a dataset's file, or its folder's files, as one that the engine can open: local, and in UTF-8.
func (t *task) fileToRead(set spec.Dataset) (datafile.File, error) {
	place, err := t.locate(set.Path)
	if err != nil {
		return datafile.File{}, err
	}
	files, _, err := t.filesOf(place)
	if err != nil || len(files) == 0 {
		return datafile.File{}, cmp.Or(err, fmt.Errorf("%s has no files", place.Label))
	}
	l, err := t.layoutOf(cmp.Or(set.Fields.Get("format").String(), datafile.FormatOf(files[0].Path), "csv"), set.Fields.Get("options"))
	var paths []string
	for i := 0; i < len(files) && err == nil; i++ {
		if paths = append(paths, files[i].Path); !files[i].IsLocal() || l.encoding != nil {
			paths[i], err = t.fetch(files[i], l.encoding)
		}
	}
	if err != nil {
		return datafile.File{}, err
	}
	l.Path, l.More, l.Warn = paths[0], paths[1:], t.warn
	l.Names, l.Settings = t.csvSettings(set.Fields)
	return l.File, nil
}

// csvSettings gives the names of a dataset's columns, and its options and types as a seed's config has them.
func (t *task) csvSettings(dataset *y.Node) (names []string, settings data.Map) {
	options := dataset.Get("options").Map()
	var types data.Map
	for _, column := range t.declared(dataset.Get("columns")) {
		if names = append(names, column.Name); column.Type != "" {
			types = types.With(column.Name, column.Type)
		}
	}
	return names, options.With("delimiter", nil).With("column_types", slices.Concat(options.Map("column_types"), types))
}

func (t *task) fetch(file storage.Place, from encoding.Encoding) (string, error) {
	dir, err := t.scratch()
	if err != nil {
		return "", err
	}
	content, err := file.Open(t.ctx, file.Path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	local := filepath.Join(dir, path.Base(file.Path))
	return local, storage.Local{}.Write(t.ctx, local, transform.NewReader(content, cmp.Or(from, encoding.Nop).NewDecoder()))
}
