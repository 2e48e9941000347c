package engine

// A script is SQL that a hook or a template wrote. Its BEGIN, COMMIT and ROLLBACK can't be sent as they are, because they
// would end our transaction half-way. They get a transaction of their own, or inside ours a savepoint.

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
)

// began is what a script's BEGIN has started, and no script has ended yet.
type began uint8

const (
	nothing began = iota
	aTransaction
	aSavepoint
	// noWayBack is a BEGIN where the engine can undo nothing, or only together with our own work.
	noWayBack
)

// verb is what a part of a script does.
type verb uint8

const (
	runs verb = iota
	begins
	commits
	rollsBack
)

// scriptPart is a statement that controls a transaction, or a run of other statements.
type scriptPart struct {
	script
	verb verb
}

// ExecScript runs a script. A transaction that it leaves open lasts until another script, Transaction or EndScripts ends it.
func (s *Session) ExecScript(ctx context.Context, statements string) error {
	return s.runScript(ctx, statements, func(part string) error { return s.ExecAll(ctx, part) })
}

// FetchScript is ExecScript, and returns the rows of the last statement that does not control a transaction.
func (s *Session) FetchScript(ctx context.Context, statements string) (columns []Column, rows [][]any, err error) {
	err = s.runScript(ctx, statements, func(part string) (err error) {
		columns, rows, err = s.Fetch(ctx, part, -1)
		return err
	})
	return columns, rows, err
}

// EndScripts commits what scripts have left open or, after a failure, rolls it back. It returns the failure.
func (s *Session) EndScripts(ctx context.Context, failure error) error {
	if s.scriptBegan == aTransaction {
		return s.endTransaction(ctx, failure)
	}
	s.scriptBegan = nothing // A savepoint shares the fate of our transaction.
	return failure
}

func (s *Session) runScript(ctx context.Context, statements string, run func(part string) error) error {
	parts := s.scriptParts(statements)
	if err := s.checkControl(parts); err != nil {
		return err
	}
	for _, part := range parts {
		var err error
		switch {
		case part.verb == runs:
			if err = part.locate(run(part.String())); err == nil {
				s.noteSetup(part.String())
			}
		case s.Options.ReadOnly:
		case part.verb == begins:
			err = s.beginForScript(ctx)
		default:
			err = s.endForScript(ctx, part.verb)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beginning is what a script's BEGIN would start now.
func (s *Session) beginning() began {
	switch {
	case s.Transactions && (!s.inTransaction || s.scriptBegan == aTransaction):
		return aTransaction
	case s.Savepoints:
		return aSavepoint
	}
	return noWayBack
}

// checkControl refuses a script whose ROLLBACK could not undo what it means to, before any of it runs.
func (s *Session) checkControl(parts []scriptPart) error {
	if s.Options.ReadOnly {
		return nil
	}
	open := s.scriptBegan
	for _, part := range parts {
		switch {
		case part.verb == runs:
		case part.verb == begins:
			open = s.beginning()
		case part.verb == rollsBack && open == nothing:
			return Refusal("a hook or a template can run ROLLBACK only after a BEGIN of its own")
		case part.verb == rollsBack && open == noWayBack:
			return Refusal("ROLLBACK can't undo only the statements of this hook or template on " + s.Dialect.Title)
		default:
			open = nothing
		}
	}
	// A later ROLLBACK would come too late here: what ran in between would be committed.
	if open != nothing && !s.Transactions {
		return Refusal(s.Dialect.Title + " has no transactions across statements, so a hook or a template can't leave one open")
	}
	return nil
}

func (s *Session) beginForScript(ctx context.Context) (err error) {
	if s.scriptBegan != nothing {
		return nil
	}
	beginning := s.beginning()
	switch beginning {
	case aTransaction:
		err = s.BeginTransaction(ctx)
	case aSavepoint:
		err = s.control(ctx, "savepoint runnel_script")
	}
	if err == nil {
		s.scriptBegan = beginning
	}
	return err
}

func (s *Session) endForScript(ctx context.Context, how verb) error {
	open := s.scriptBegan
	s.scriptBegan = nothing
	switch {
	case open == aTransaction && how == commits:
		return s.endTransaction(ctx, nil)
	case open == aTransaction:
		s.inTransaction = false
		return s.control(ctx, "rollback")
	case open == aSavepoint && how == rollsBack:
		return s.control(ctx, "rollback to runnel_script; release runnel_script")
	}
	return nil
}

func (t *Traits) scriptParts(statements string) (parts []scriptPart) {
	inBody := false
	for _, statement := range split(t.Dialect, statements) {
		words, does := t.words(statement.String()), runs
		if !inBody {
			does = verbOf(words)
		}
		// The body of a trigger or a function has semicolons, and an END that is no COMMIT.
		inBody = inBody && words[0] != "end" || opensBody(words)
		last := len(parts) - 1
		if does == runs && last >= 0 && parts[last].verb == runs {
			parts[last].end = statement.end
			continue
		}
		parts = append(parts, scriptPart{statement, does})
		if does != runs && slices.Contains(words, "chain") && !slices.Contains(words, "no") {
			parts = append(parts, scriptPart{statement, begins})
		}
	}
	return parts
}

func opensBody(words []string) bool {
	isRoutine := slices.Contains(words, "trigger") || slices.Contains(words, "atomic")
	return words[0] == "create" && isRoutine && slices.Contains(words, "begin")
}

// afterBegin are the words that may follow the BEGIN of a transaction.
var afterBegin = strings.Fields("transaction work isolation read not deferrable deferred immediate exclusive name")

func verbOf(words []string) verb {
	if slices.Contains(words, "to") || slices.Contains(words, "prepared") {
		return runs // It names a savepoint, or a transaction that is not the session's.
	}
	switch words[0] {
	case "begin", "start":
		if len(words) > 1 && !slices.Contains(afterBegin, words[1]) {
			return runs // It opens a block of statements.
		}
		return begins
	case "commit", "end":
		return commits
	case "rollback", "abort":
		return rollsBack
	}
	return runs
}

// words are the tokens of a statement, in lower case.
func (t *Traits) words(statement string) []string { return wordsOf(t.Dialect.Grammar, statement) }

func wordsOf(g *syntax.Grammar, statement string) (words []string) {
	for token := range syntax.Lex(statement, g) {
		if token.Kind != syntax.TokenComment {
			words = append(words, strings.ToLower(token.Span.In(statement)))
		}
	}
	return words
}
