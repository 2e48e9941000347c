package dbtfile

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// writer streams JSON with the project's secrets masked. It keeps its first error for finish.
type writer struct {
	encoder *jsontext.Encoder
	secrets []string
	err     error
}

func newWriter(w io.Writer, p *project.Project) *writer {
	// A password that is also the name of the database, as on a test server, is in every relation's name in the clear.
	inClear := []string{p.Target.Database, p.Target.Schema}
	secrets := slices.DeleteFunc(slices.Clone(p.Target.Secrets), func(secret string) bool { return slices.Contains(inClear, secret) })
	out := &writer{encoder: jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)), secrets: secrets}
	out.token(jsontext.BeginObject)
	return out
}

func (w *writer) token(token jsontext.Token) {
	if w.err == nil {
		w.err = w.encoder.WriteToken(token)
	}
}

func (w *writer) finish() error {
	w.token(jsontext.EndObject)
	return w.err
}

// object writes a member whose own members are written by fill.
func (w *writer) object(name string, fill func()) {
	w.token(jsontext.String(name))
	w.token(jsontext.BeginObject)
	fill()
	w.token(jsontext.EndObject)
}

// unrendered are the fields that hold no value of a template or of the environment: ids, paths, enums and the text of files.
// Masking a short secret in them would hide nothing, and would break the file.
var unrendered = strings.Fields(`name resource_type package_name path original_file_path unique_id fqn checksum patch_path root_path
	depends_on refs sources metrics attached_node file_key_name doc_blocks language raw_code macro_sql block_contents status timing
	dbt_schema_version dbt_version generated_at invocation_id invocation_started_at run_started_at project_name project_id adapter_type
	max_loaded_at snapshotted_at`)

// record writes a node, a result or the metadata.
func (w *writer) record(fields data.Map) {
	w.token(jsontext.BeginObject)
	for _, field := range fields {
		w.token(jsontext.String(field.Key))
		if len(w.secrets) > 0 && slices.Contains(unrendered, field.Key) {
			w.value(field.Value, nil)
		} else {
			w.value(field.Value, w.secrets)
		}
	}
	w.token(jsontext.EndObject)
}

func (w *writer) namedRecord(name string, fields data.Map) {
	w.token(jsontext.String(name))
	w.record(fields)
}

func (w *writer) namedRecords(name string, records []data.Map) {
	w.token(jsontext.String(name))
	w.token(jsontext.BeginArray)
	for _, fields := range records {
		w.record(fields)
	}
	w.token(jsontext.EndArray)
}

func (w *writer) namedIDs(name string, ids []string) {
	w.token(jsontext.String(name))
	w.token(jsontext.BeginArray)
	for _, id := range ids {
		w.token(jsontext.String(id))
	}
	w.token(jsontext.EndArray)
}

func (w *writer) named(name string, value any) {
	w.token(jsontext.String(name))
	w.value(value, w.secrets)
}

func (w *writer) value(value any, secrets []string) {
	switch value := value.(type) {
	case string:
		if len(secrets) > 0 {
			value = text.Mask(value, secrets)
		}
		w.token(jsontext.String(value))
	case bool:
		w.token(jsontext.Bool(value))
	case int64:
		w.token(jsontext.Int(value))
	case float64:
		w.float(value)
	case []any:
		w.token(jsontext.BeginArray)
		for _, item := range value {
			w.value(item, secrets)
		}
		w.token(jsontext.EndArray)
	case data.Map:
		w.token(jsontext.BeginObject)
		for _, entry := range value {
			w.token(jsontext.String(entry.Key))
			w.value(entry.Value, secrets)
		}
		w.token(jsontext.EndObject)
	default:
		w.token(jsontext.Null)
	}
}

// float keeps the point of a whole number, so that Python reads a float again.
func (w *writer) float(number float64) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		w.token(jsontext.Null)
		return
	}
	w.err = cmp.Or(w.err, w.encoder.WriteValue(jsontext.Value(jinja.FormatFloat(number))))
}
