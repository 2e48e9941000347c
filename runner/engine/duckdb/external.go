package duckdb

// An external model is a view of the files that COPY wrote. Their place and options follow dbt-duckdb.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/runner/engine"
)

// compressions are those of CSV and JSON, by the ending that they give to a file.
var compressions = map[string]string{".gz": "gzip", ".zst": "zstd"}

// textOptions are the options of COPY whose value is text, each with the option of read_csv that matches it.
var textOptions = map[string]string{
	"delimiter": "delim", "delim": "delim", "sep": "delim", "quote": "quote", "escape": "escape", "null": "nullstr", "nullstr": "nullstr",
	"dateformat": "dateformat", "date_format": "dateformat", "timestampformat": "timestampformat", "timestamp_format": "timestampformat",
}

// files are those of one external model.
type files struct {
	settings.External
	format string
}

func (d duck) filesOf(model project.Relation, given settings.External) (files, error) {
	f := files{External: given}
	f.format = strings.ToLower(f.option("format"))
	if f.Location == "" {
		if f.Location = d.externalRoot + "/" + model.Identifier; f.option("partition_by") == "" {
			f.Location += "." + cmp.Or(f.format, "parquet")
		}
	}
	name := strings.ToLower(f.Location)
	if compression := compressions[path.Ext(name)]; compression != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
		f.Options = f.Options.With("compression", cmp.Or(f.option("compression"), compression))
	}
	if f.format = cmp.Or(f.format, strings.TrimPrefix(path.Ext(name), ".")); f.format == "" && f.option("delimiter") != "" {
		f.format = "csv"
	}
	f.format = cmp.Or(f.format, "parquet")
	if _, known := f.ReadOptions[f.format]; !known {
		return f, engine.Refusal("an external model can't have the format '" + f.format + "': set format to csv, json or parquet")
	}
	f.Options = f.Options.With("format", f.format)
	return f, nil
}

// option is a value as text, which the user may have written as a string of SQL.
func (f files) option(key string) string {
	value := strings.Join(f.Options.Strings(key), ", ")
	if len(value) > 1 && value[0] == '\'' && value[len(value)-1] == '\'' {
		return strings.ReplaceAll(value[1:len(value)-1], "''", "'")
	}
	return value
}

func (f files) isOff(key string) bool {
	return slices.Contains([]string{"false", "0", "f", "no", "n"}, strings.ToLower(f.option(key)))
}

func (f files) partitionColumns() []string {
	return strings.FieldsFunc(strings.ToLower(f.option("partition_by")), func(r rune) bool { return strings.ContainsRune(`(), "`, r) })
}

// pattern matches the files. COPY makes a folder of them when it splits the rows.
func (f files) pattern() string {
	splits := f.option("per_thread_output") != "" && !f.isOff("per_thread_output") || f.option("file_size_bytes")+f.option("row_groups_per_file") != ""
	depth := len(f.partitionColumns())
	if depth == 0 && !splits {
		return f.Location
	}
	ending := "." + strings.TrimPrefix(cmp.Or(f.option("file_extension"), f.format), ".")
	for suffix, compression := range compressions {
		if f.format != "parquet" && strings.EqualFold(f.option("compression"), compression) {
			ending = strings.TrimSuffix(ending, suffix) + suffix
		}
	}
	return f.Location + strings.Repeat("/*", depth+1) + ending
}

func (f files) copyOptions() string {
	var options []string
	for _, entry := range f.Options {
		value := strings.Join(data.Strings(entry.Value), ", ")
		if textOptions[entry.Key] != "" {
			value = quote(f.option(entry.Key))
		} else if entry.Key == "partition_by" && !strings.HasPrefix(value, "(") {
			value = "(" + value + ")"
		}
		options = append(options, entry.Key+" "+value)
	}
	return strings.Join(options, ", ")
}

// reader is the call that reads the files. It is told what it could not detect of the way they were written.
func (f files) reader(columns []engine.Column) string {
	var options data.Map
	if compression := f.option("compression"); compression != "" && f.format != "parquet" {
		options = options.With("compression", compression)
	}
	if f.format == "csv" {
		options = append(options, f.csvOptions(columns)...)
	}
	for _, given := range f.ReadOptions[f.format] {
		key := strings.ToLower(given.Key)
		if key == "columns" || key == "column_names" {
			options = slices.DeleteFunc(options, func(e data.Entry) bool { return e.Key == "names" })
		}
		options = options.With(cmp.Or(textOptions[key], key), given.Value)
	}
	call := "read_" + f.format + "(" + quote(f.pattern())
	for _, option := range options {
		call += ", " + option.Key + " = " + strings.TrimPrefix(optionValue(option.Value), "map ")
	}
	return call + ")"
}

func (f files) csvOptions(columns []engine.Column) (options data.Map) {
	for _, entry := range f.Options {
		if key := textOptions[entry.Key]; key != "" && f.option(entry.Key) != "" {
			options = options.With(key, f.option(entry.Key))
		}
	}
	var names []any
	for _, column := range columns {
		if !slices.Contains(f.partitionColumns(), strings.ToLower(column.Name)) {
			names = append(names, column.Name)
		}
	}
	if f.isOff("header") && names != nil {
		options = options.With("names", names)
	}
	return options.With("header", !f.isOff("header"))
}

func (f files) exist(ctx context.Context, s *engine.Session) (bool, error) {
	count, err := s.Count(ctx, "glob("+quote(f.pattern())+")")
	return count > 0, err
}

func (d duck) WriteExternal(ctx context.Context, s *engine.Session, model, rows project.Relation, given settings.External) (string, error) {
	f, err := d.filesOf(model, given)
	if err != nil {
		return "", err
	}
	place := f.Location
	if !remote.MatchString(place) {
		if place = s.Options.Resolve(place); place == d.instance.path {
			return "", engine.Refusal("the location " + f.Location + " is the database's own file")
		}
		if err := os.MkdirAll(filepath.Dir(place), 0o750); err != nil {
			return "", err
		}
	}
	columns, err := s.Columns(ctx, rows)
	if err != nil {
		return "", err
	}
	if err := s.ExecAll(ctx, fmt.Sprintf("copy %s to %s (%s)", s.Name(rows), quote(place), f.copyOptions())); err != nil {
		return "", err
	}
	written, err := s.Count(ctx, s.Name(rows))
	// Only Parquet knows its types with no rows, and a folder may then have no file.
	isReadable := written > 0 || f.format == "parquet"
	if err == nil && written == 0 && f.pattern() != f.Location {
		isReadable, err = f.exist(ctx, s)
	}
	if isReadable {
		return "select * from " + f.reader(columns), err
	}
	nulls := make([]string, len(columns))
	for i, column := range columns {
		nulls[i] = s.Cast("null", column.Type) + " as " + quoteName(column.Name)
	}
	return "select " + strings.Join(nulls, ", ") + " where false", err
}

func (d duck) FindExternal(ctx context.Context, s *engine.Session, model project.Relation, given settings.External) (string, error) {
	f, err := d.filesOf(model, given)
	if err != nil {
		return "", err
	}
	if exist, err := f.exist(ctx, s); !exist {
		return "", err
	}
	query := "select * from " + f.reader(nil)
	if f.format == "parquet" && f.pattern() == f.Location {
		return query, nil
	}
	// For a model with no rows, dbt writes one row of nulls.
	_, rows, err := s.Fetch(ctx, query+" limit 2", 2)
	if len(rows) == 1 && !slices.ContainsFunc(rows[0], func(cell any) bool { return cell != nil }) {
		query += " where false"
	}
	return query, err
}
