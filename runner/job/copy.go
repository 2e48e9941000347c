package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/sql/types"
	y "runnel/analysis/yamldoc"
	"runnel/runner/storage"
)

// planCopy writes a table or a file, and maybe a file with the columns. DESTROY deletes only that last.
func planCopy(t *task) (action, error) {
	rows, target := t.Fields.Get("source"), t.Fields.Get("target")
	var copied action
	var err error
	if location := cmp.Or(target.Get("file"), target.Get("location")); t.phase == spec.Destroy {
		copied, err = never("a copy's rows stay; TRUNCATE clears them")
	} else if location != nil {
		var x *export
		if x, err = t.exportTo(location, target, rows); err == nil {
			copied, err = x.plan()
		}
	} else {
		copied, err = t.copyToTable(rows, target)
	}
	if err != nil || t.Fields.Get("schema") == nil {
		return copied, err
	}
	file, err := t.place(t.Fields.Get("schema").Get("file"))
	if err != nil {
		return action{}, err
	}
	described, err := t.aroundFile(file, action{check: t.absent(file), run: func() error { return t.writeSchema(rows, file) }})
	return t.both(copied, described), err
}

func (t *task) copyToTable(rows, target *y.Node) (action, error) {
	b, err := t.table(target, nil)
	if err != nil {
		return action{}, err
	}
	if t.phase == spec.Verify {
		return expect(b.missing), nil
	}
	return b.around(func() (action, error) { return b.fill(rows) })
}

// both is dirty when either action is, and runs those that have work or may be forced.
func (t *task) both(first, second action) action {
	parts := []action{first, second}
	joined := action{run: func() error {
		for _, part := range parts {
			if part.binding {
				if found, err := part.check(); err == nil && !found.dirty {
					continue
				}
			}
			if err := part.run(); err != nil {
				return err
			}
		}
		return nil
	}}
	if first.check != nil && second.check != nil {
		joined.check = func() (verdict, error) {
			if found, err := first.check(); err != nil || found.dirty {
				return found, err
			}
			found, err := second.check()
			if (err != nil || found.dirty) && !t.overruling().dirty {
				parts = parts[1:] // The first has no work, and run again it might append its rows twice.
			}
			return found, err
		}
	}
	return joined
}

var avroTypes = map[types.Kind]any{
	types.Bool: "boolean", types.BigInt: "long", types.Double: "double", types.Bytes: "bytes",
	types.Date:        map[string]string{"type": "int", "logicalType": "date"},
	types.Time:        map[string]string{"type": "long", "logicalType": "time-micros"},
	types.Timestamp:   map[string]string{"type": "long", "logicalType": "local-timestamp-micros"},
	types.TimestampTZ: map[string]string{"type": "long", "logicalType": "timestamp-micros"},
}

func (t *task) writeSchema(rows *y.Node, file storage.Place) error {
	return t.withColumns(rows, func(copied listing) error {
		columns := copied.shown
		fields := make([]map[string]any, len(columns))
		for i, column := range columns {
			fields[i] = map[string]any{"name": column.Name, "type": column.Type}
			if strings.EqualFold(t.Fields.Get("schema").Get("format").String(), "json") {
				continue
			}
			avro, known := avroTypes[t.db.KindOf(column.Type)]
			if !known {
				avro = "string"
			}
			if parsed := t.db.TypeOf(column.Type); parsed.Kind() == types.Decimal {
				if precision, scale := parsed.Digits(); precision > 0 {
					avro = map[string]any{"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale}
				}
			}
			fields[i]["type"] = []any{"null", avro}
		}
		content, _ := json.MarshalIndent(map[string]any{"type": "record", "name": "row", "fields": fields}, "", "  ") // Plain values always encode.
		return t.writeOwn(file, bytes.NewReader(content), origin{})
	})
}
