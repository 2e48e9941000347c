package text

// Changed is the part of old that must be replaced to give edited: all but what the two start and end with.
func Changed(old, edited string) Span {
	start, tail, shorter := 0, 0, min(len(old), len(edited))
	// Comparing blocks is many times faster than comparing bytes.
	for _, step := range [...]int{4096, 1} {
		for start+step <= shorter && old[start:start+step] == edited[start:start+step] {
			start += step
		}
	}
	for _, step := range [...]int{4096, 1} {
		for start+tail+step <= shorter && old[len(old)-tail-step:len(old)-tail] == edited[len(edited)-tail-step:len(edited)-tail] {
			tail += step
		}
	}
	return SpanOf(start, len(old)-tail)
}
