// Package lsp serves the Language Server Protocol.
//
// It decodes messages, finds the project and the snapshot that a request is about, and converts positions.
// The features are in analysis/ide, which knows nothing of the protocol.
package lsp
