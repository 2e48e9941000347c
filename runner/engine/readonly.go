package engine

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

var readingWords = strings.Fields("select with from values table pivot unpivot show describe desc summarize")

// OnlyReads passes a statement that starts like a query and calls no function known to write. A query that changes
// rows all the same, as WITH ... DELETE does, is stopped by the engine's read-only transaction.
func (t *Traits) OnlyReads(statement string) bool {
	words := t.words(statement)
	first := slices.IndexFunc(words, func(word string) bool { return word != "(" && word != "explain" })
	return first >= 0 && slices.Contains(readingWords, words[first]) && !t.callsWritingFunction(words)
}

func (t *Traits) callsWritingFunction(words []string) bool {
	for i := 1; i < len(words); i++ {
		if words[i] == "(" && slices.Contains(t.WritingFunctions, strings.Trim(words[i-1], "\"'`[]")) {
			return true
		}
	}
	return false
}

// onlySetsUp reports whether the words of a statement change the session and nothing else.
func (t *Traits) onlySetsUp(words []string) bool {
	return t.Harmless != nil && t.Harmless.MatchString(strings.Join(words, " ")) && !t.callsWritingFunction(words)
}

// ReadUnder has a read-only session run the statements of a sql_header with its next query, as far as they only set up
// the session. It returns the others, and a WITH clause at the header's end, which is the start of the query.
func (s *Session) ReadUnder(header string) (with string, skipped []string) {
	parts := split(s.Dialect, header)
	for i, part := range parts {
		words := s.words(part.String())
		switch {
		case i == len(parts)-1 && words[0] == "with":
			with = part.String() + "\n"
		case s.onlySetsUp(words):
			s.setup = append(s.setup, part)
		default:
			skipped = append(skipped, part.String())
		}
	}
	return with, skipped
}

// queryReadOnly streams the rows of the one statement that a read-only session may run.
func (s *Session) queryReadOnly(ctx context.Context, parts []script) (*Rows, error) {
	query := parts[0]
	if s.DbtWrites && len(parts) == 1 && s.onlySetsUp(s.words(query.String())) {
		return nil, LeaveToDbt("A statement changes the session, which Runnel shares among queries")
	}
	if len(parts) > 1 || !s.LacksReadOnlyMode && !s.OnlyReads(query.String()) {
		return nil, query.refusal()
	}
	if s.LacksReadOnlyMode {
		if err := s.vouch(query); err != nil {
			return nil, err
		}
		return s.stream(ctx, query, func() {})
	}
	end, err := s.beginReadOnly(context.WithoutCancel(ctx))
	if err != nil {
		return nil, s.explain(ctx, err, "")
	}
	setup := s.setup
	s.setup = nil
	if _, err := s.execEach(ctx, setup); err != nil {
		end()
		return nil, err
	}
	return s.stream(ctx, query, end)
}

// refusal is the error of a statement that could write.
func (s script) refusal() error {
	return &Error{Message: ErrReadOnly.Error(), Statement: s.whole, Offset: s.start, Class: ErrReadOnly}
}

func (s *Session) beginReadOnly(ctx context.Context) (end func(), err error) {
	if s.BeginReadOnly != "" {
		_, err := s.conn.ExecContext(ctx, s.BeginReadOnly)
		return func() { _, _ = s.conn.ExecContext(ctx, "rollback") }, err
	}
	tx, err := s.conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	return func() { _ = tx.Rollback() }, err
}
