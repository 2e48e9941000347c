package diag

// UnknownFunction is a name that does not resolve.
const UnknownFunction Code = "unknown-function"
