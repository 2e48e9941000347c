package engine

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/text"
)

// The classes of error, for errors.Is.
var (
	ErrNoDriver   = errors.New("no driver for this adapter")
	ErrNoRelation = errors.New("the relation does not exist")
	ErrReadOnly   = errors.New("this command only reads, and the statement could write")
	// ErrInTransaction says that a statement, such as VACUUM, can run only outside a transaction.
	ErrInTransaction = errors.New("the statement can't run in a transaction")
	// ErrTooLarge says that a query would read more bytes than the user has agreed to.
	ErrTooLarge = errors.New("the query would read too much")
	// ErrBusy says that another process holds the database's file.
	ErrBusy = errors.New("the database is in use by another process")
)

// Error is a failure that an engine reported. It holds no secret of the profile.
type Error struct {
	Message string
	// Statement is the text that was sent, and Offset the byte of it that the engine blames, or -1.
	Statement string
	Offset    int
	// Class is one of this package's errors, or nil.
	Class error
}

func (e *Error) Error() string { return e.Message }

// Unwrap gives the class. The driver's own error is dropped, as it may quote a secret.
func (e *Error) Unwrap() error { return e.Class }

// explain turns a driver's error into an *Error, or into the context's cause when that ended the statement.
func (d *Database) explain(ctx context.Context, cause error, statement string) error {
	if cause == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if known := (*Error)(nil); errors.As(cause, &known) {
		return cause
	}
	explained := &Error{Message: cause.Error(), Statement: statement, Offset: -1}
	d.driver.Classify(cause, explained)
	explained.Message = redact(explained.Message, d.secrets)
	return explained
}

// Redact returns an error that shows none of a profile's secrets, nor the others that are given, and keeps its class.
func Redact(err error, connection data.Map, others ...string) error {
	clean := &Error{Message: redact(err.Error(), append(secretsOf(connection), others...)), Offset: -1}
	for _, class := range []error{ErrNoDriver, ErrLeftToDbt, ErrBusy, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, class) {
			clean.Class = class
		}
	}
	return clean
}

var (
	secretKey = regexp.MustCompile(`(?i)pass|secret|token|key_id|access_key|private_key|credential|connection_string`)
	// embeddedSecret finds a password inside a URL or a connection string.
	embeddedSecret = regexp.MustCompile(`(?i)://[^/:@\s]*:([^@\s]+)@|(?:password|pwd|token)\s*=\s*(?:'((?:[^'\\]|\\.)+)'|([^&;\s]+))`)
)

func secretsOf(value any) (secrets []string) {
	switch value := value.(type) {
	case data.Map:
		for _, entry := range value {
			if secretKey.MatchString(entry.Key) {
				secrets = append(secrets, data.String(entry.Value))
			}
			secrets = append(secrets, secretsOf(entry.Value)...)
		}
	case []any:
		for _, item := range value {
			secrets = append(secrets, secretsOf(item)...)
		}
	case string:
		for _, match := range embeddedSecret.FindAllStringSubmatch(value, -1) {
			secrets = append(secrets, strings.Join(match[1:], ""))
		}
	}
	return secrets
}

func redact(message string, secrets []string) string {
	var spellings []string
	for _, secret := range secrets {
		spellings = append(spellings, secret, strings.ReplaceAll(secret, "'", "''"), url.QueryEscape(secret))
	}
	return text.Mask(message, spellings)
}

// Refusal is work that its settings or its rows rule out, so that trying again is no use.
type Refusal string

func (r Refusal) Error() string { return string(r) }
