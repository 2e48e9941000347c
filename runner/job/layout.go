package job

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
		l.encoding, _ = ianaindex.IANA.Encoding(name)
		if l.encoding == nil || l.Format == "parquet" {
			return l, fmt.Errorf("a %s file can't have the encoding '%s'", l.Format, name)
		}
	}
	return l, err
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
		paths = append(paths, files[i].Path)
		if !files[i].IsLocal() || l.encoding != nil {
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
		names = append(names, column.Name)
		if column.Type != "" {
			types = types.With(column.Name, column.Type)
		}
	}
	return names, options.With("delimiter", nil).With("column_types", slices.Concat(options.Map("column_types"), types))
}

// fetch copies a file to a scratch folder, and gives its path there. from is its encoding, or nil for UTF-8.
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
	if from != nil {
		content = recode(content, path.Base(file.Path), from.NewDecoder())
		defer content.Close()
	}
	local := filepath.Join(dir, path.Base(file.Path))
	return local, storage.Local{}.Write(t.ctx, local, content)
}

// recode changes the encoding of a file's text. A compressed file is unpacked for that, and packed again.
func recode(content io.Reader, name string, change transform.Transformer) io.ReadCloser {
	if !datafile.IsCompressed(name) {
		return io.NopCloser(transform.NewReader(content, change))
	}
	reader, writer := io.Pipe()
	go func() {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			writer.CloseWithError(fmt.Errorf("%s is no gzip file: %w", name, err))
			return
		}
		packed := gzip.NewWriter(writer)
		_, err = io.Copy(packed, transform.NewReader(unpacked, change))
		writer.CloseWithError(cmp.Or(err, packed.Close()))
	}()
	return reader
}
