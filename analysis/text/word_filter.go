package text

// WordFilter tells at a glance that most words are not in a text. It has a bit for each byte of the text,
// and sets three in one slot for each word.
type WordFilter []uint64

// NewWordFilter reads a text once.
func NewWordFilter(content string) WordFilter {
	filter := make(WordFilter, len(content)/64+1)
	for at := 0; at < len(content); at++ {
		if IsWordByte(content[at]) {
			key, length := leadingWord(content[at:])
			slot, bits := filter.place(key)
			*slot |= bits
			at += length
		}
	}
	return filter
}

// WordKey stands for a word in any case of its ASCII letters.
type WordKey uint32

// KeyOf gives the key of the word that a text starts with.
func KeyOf(word string) WordKey {
	key, _ := leadingWord(word)
	return key
}

// MayHave is false only if the text lacks the word.
func (f WordFilter) MayHave(key WordKey) bool {
	slot, bits := f.place(key)
	return *slot&bits == bits
}

func (f WordFilter) place(key WordKey) (slot *uint64, bits uint64) {
	// The key's high bits pick the slot. Its low ones are poorly mixed, so it is mixed again for the bits.
	mixed := uint64(key) * 0x9e3779b97f4a7c15
	return &f[uint64(key)*uint64(len(f))>>32], 1<<(mixed>>58) | 1<<(mixed>>52%64) | 1<<(mixed>>46%64)
}

// leadingWord hashes as it looks for the word's end, in the manner of FNV.
func leadingWord(content string) (key WordKey, length int) {
	const prime, lowerCase = 0x9e3779b1, 0x20
	for ; length < len(content) && IsWordByte(content[length]); length++ {
		key = (key ^ WordKey(content[length]|lowerCase)) * prime
	}
	return key, length
}
