package handoff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// event is a line of dbt's JSON log.
type event struct {
	Info struct{ Name, Level, Msg, Ts string }
	Data struct {
		Node struct {
			UniqueID string `json:"unique_id"`
		} `json:"node_info"`
		Result *reported `json:"run_result"`
	}
}

var (
	// printedEvents are what the project's templates have to say.
	printedEvents = []string{"JinjaLogInfo", "PrintEvent"}
	// repeatedEvents start the names of the warnings and errors that a node's result tells too.
	repeatedEvents = []string{"Log", "RunResult", "SkippingDetails", "SQLCompiledPath", "CheckNodeTestFailure", "EndOfRunSummary"}
)

// read takes one line of dbt's output, and adds it to a log for people.
func (t *tracker) read(line string, log io.Writer) {
	var e event
	if json.Unmarshal([]byte(line), &e) != nil || e.Info.Name == "" {
		// Python's own errors, and what a model or a driver prints.
		if line != "" {
			fmt.Fprintln(log, line)
			t.Notice(line)
		}
		return
	}
	fmt.Fprintf(log, "%s [%s] %s\n", e.Info.Ts, e.Info.Level, e.Info.Msg)
	isRepeated := slices.ContainsFunc(repeatedEvents, func(start string) bool { return strings.HasPrefix(e.Info.Name, start) })
	switch {
	case e.Info.Name == "NodeStart":
		t.start(e.Data.Node.UniqueID)
	case e.Info.Name == "NodeFinished" && e.Data.Result != nil:
		e.Data.Result.UniqueID = e.Data.Node.UniqueID
		t.endEarly(*e.Data.Result)
	case e.Info.Name == "MainEncounteredError":
		t.fatal = e.Info.Msg
	case slices.Contains(printedEvents, e.Info.Name), (e.Info.Level == "warn" || e.Info.Level == "error") && !isRepeated:
		t.Notice(e.Info.Msg)
	}
}

// lineWriter passes on each whole line that is written to it.
type lineWriter struct {
	line func(string)
	rest []byte
}

func (w *lineWriter) Write(chunk []byte) (int, error) {
	for part := range bytes.Lines(chunk) {
		part, isWhole := bytes.CutSuffix(part, []byte("\n"))
		if w.rest = append(w.rest, part...); isWhole {
			w.flush()
		}
	}
	return len(chunk), nil
}

// finish passes on a last line that has no line break.
func (w *lineWriter) finish() {
	if len(w.rest) > 0 {
		w.flush()
	}
}

func (w *lineWriter) flush() {
	w.line(strings.TrimRight(string(w.rest), "\r"))
	w.rest = w.rest[:0]
}
