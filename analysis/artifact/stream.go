package artifact

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"

	"runnel/analysis/parallel"
)

// objectWriter writes nested JSON objects a member at a time, which encoding/json can't. Errors wait for flush.
type objectWriter struct {
	out     *bufio.Writer
	encoder *json.Encoder
	encoded bytes.Buffer
	// empty says that the open object has no member yet.
	empty bool
	err   error
}

func newObjectWriter(w io.Writer) *objectWriter {
	o := &objectWriter{out: bufio.NewWriter(w), empty: true}
	o.encoder = json.NewEncoder(&o.encoded)
	o.encoder.SetEscapeHTML(false)
	return o
}

// Members are encoded on every core, in parts of this many, and no more parts than this wait to be written.
const partSize, partsAtOnce = 128, 16

// members adds, in order, what fill writes for each stretch of the numbers below count.
func (o *objectWriter) members(count int, fill func(part *objectWriter, from, to int)) {
	var parts [partsAtOnce]bytes.Buffer
	for start := 0; start < count; start += partSize * partsAtOnce {
		o.err = cmp.Or(o.err, parallel.Each(context.Background(), partsAtOnce, func(i int) error {
			part, from := newObjectWriter(&parts[i]), start+i*partSize
			fill(part, from, min(from+partSize, count))
			return part.flush()
		}))
		for i := range parts {
			if parts[i].Len() > 0 {
				o.separate()
				_, _ = parts[i].WriteTo(o.out)
			}
		}
	}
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

func (o *objectWriter) flush() error { return cmp.Or(o.err, o.out.Flush()) }

func (o *objectWriter) separate() {
	if !o.empty {
		o.raw(",")
	}
	o.empty = false
}

func (o *objectWriter) name(name string) {
	o.separate()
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
