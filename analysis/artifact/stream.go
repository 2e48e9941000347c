package artifact

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
)

// objectWriter writes nested JSON objects a member at a time, which encoding/json can't. Errors wait for finish.
type objectWriter struct {
	out     *bufio.Writer
	encoder *json.Encoder
	encoded bytes.Buffer
	// empty says that the open object has no member yet.
	empty bool
	err   error
}

func newObjectWriter(w io.Writer) *objectWriter {
	o := &objectWriter{out: bufio.NewWriterSize(w, 1<<16), empty: true}
	o.encoder = json.NewEncoder(&o.encoded)
	o.encoder.SetEscapeHTML(false)
	o.raw("{")
	return o
}

func (o *objectWriter) member(name string, value any) {
	o.name(name)
	o.value(value)
}

func (o *objectWriter) open(name string) {
	o.name(name)
	o.raw("{")
	o.empty = true
}

func (o *objectWriter) close() {
	o.raw("}")
	o.empty = false
}

func (o *objectWriter) finish() error {
	o.raw("}\n")
	return cmp.Or(o.err, o.out.Flush())
}

func (o *objectWriter) name(name string) {
	if !o.empty {
		o.raw(",")
	}
	o.empty = false
	o.raw("\n")
	o.value(name)
	o.raw(":")
}

func (o *objectWriter) value(value any) {
	o.encoded.Reset()
	o.err = cmp.Or(o.err, o.encoder.Encode(value))
	_, _ = o.out.Write(bytes.TrimSpace(o.encoded.Bytes()))
}

// raw leaves errors to the buffer, which keeps its first for Flush.
func (o *objectWriter) raw(text string) { _, _ = o.out.WriteString(text) }
