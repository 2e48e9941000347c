package lsp

import "context"

// MethodPanic is a request, and a notification, whose handler panics.
const MethodPanic = "test/panic"

func init() {
	requests[MethodPanic] = onRequest(func(*server, context.Context, *struct{}) (any, error) { panic("on purpose") })
	notifications[MethodPanic] = onNotification(func(*server, *struct{}) { panic("on purpose") })
}
