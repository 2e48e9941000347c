package bind

// Bind is replaced by the binder.
func Bind(Input) *Result { panic("not written") }
