package datafile

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"io"
	"os"
	"strings"

	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// writeCSV streams rows to a file, quoted as DuckDB's COPY does it: null is nothing, and empty text two quotes.
func writeCSV(rows *engine.Rows, file File) (written int64, err error) {
	defer rows.Close()
	created, err := os.Create(file.Path)
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, created.Close()) }()
	var to io.Writer = created
	if IsCompressed(file.Path) {
		compressed := gzip.NewWriter(created)
		defer func() { err = cmp.Or(err, compressed.Close()) }()
		to = compressed
	}
	w := newCSVWriter(to, file, rows.Kinds)
	if !file.NoHeader {
		names := make([]any, len(rows.Columns))
		for i, column := range rows.Columns {
			names[i] = column.Name
		}
		_ = w.row(names) // The buffer keeps its first error.
	}
	for row, err := range rows.All() {
		if err == nil {
			err = w.row(row)
		}
		if err != nil {
			return written, err
		}
		written++
	}
	return written, w.Flush()
}

// PrintCSV writes plain cells, under a header, as an export would.
func PrintCSV(to io.Writer, columns []string, rows [][]any) error {
	w := newCSVWriter(to, File{}, make([]types.Kind, len(columns)))
	names := make([]any, len(columns))
	for i, name := range columns {
		names[i] = name
	}
	for _, row := range append([][]any{names}, rows...) {
		if err := w.row(row); err != nil {
			return err
		}
	}
	return w.Flush()
}

type csvWriter struct {
	*bufio.Writer
	kinds                               []types.Kind
	delimiter, quote, newline, specials string
	escapes                             *strings.Replacer
	keepFormulas                        bool
}

func newCSVWriter(to io.Writer, file File, kinds []types.Kind) *csvWriter {
	quote := cmp.Or(file.Quote, `"`)
	escape, delimiter := cmp.Or(file.Escape, quote), cmp.Or(file.Delimiter, ",")
	return &csvWriter{
		Writer: bufio.NewWriterSize(to, 1<<16), kinds: kinds, delimiter: delimiter, quote: quote, newline: cmp.Or(file.Newline, "\n"),
		specials: delimiter + quote + "\r\n", escapes: strings.NewReplacer(quote, escape+quote, escape, escape+escape),
		keepFormulas: file.KeepFormulas,
	}
}

func (w *csvWriter) row(cells []any) error {
	for i, cell := range cells {
		if i > 0 {
			_, _ = w.WriteString(w.delimiter)
		}
		text := engine.Format(cell, w.kinds[i])
		if _, isFloat := cell.(float64); isFloat && strings.Trim(text, "-0123456789") == "" {
			text += ".0"
		}
		if _, isText := cell.(string); isText && !w.keepFormulas {
			text = withoutFormula(text)
		}
		if text == "" && cell != nil || strings.ContainsAny(text, w.specials) {
			text = w.quote + w.escapes.Replace(text) + w.quote
		}
		_, _ = w.WriteString(text)
	}
	_, err := w.WriteString(w.newline)
	return err
}
