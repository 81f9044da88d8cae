package mapfile

// Text is the number of a string in Texts. The zero one is the empty string.
type Text uint32

// Texts is a table of strings, each stored once. The zero value is ready to add to.
type Texts struct {
	all     []string
	numbers map[string]Text // only while adding
}

// Add returns the number of s.
func (t *Texts) Add(s string) Text {
	if t.numbers == nil {
		t.all, t.numbers = []string{""}, map[string]Text{"": 0}
	}
	number, known := t.numbers[s]
	if !known {
		number = Text(len(t.all))
		t.all, t.numbers[s] = append(t.all, s), number
	}
	return number
}

// At returns the string with a number.
func (t *Texts) At(number Text) string {
	if number == 0 {
		return ""
	}
	return t.all[number]
}

// PutTexts adds a table of strings.
func PutTexts(w *Writer, name string, t *Texts) {
	var letters []byte
	ends := make([]uint32, len(t.all))
	for i, s := range t.all {
		letters = append(letters, s...)
		ends[i] = uint32(len(letters))
	}
	Put(w, name+"/letters", letters)
	Put(w, name+"/ends", ends)
}

// GetTexts reads a table as PutTexts wrote it.
func GetTexts(r *Reader, name string) *Texts {
	letters, ends := string(Get[byte](r, name+"/letters")), Get[uint32](r, name+"/ends")
	t, start := &Texts{all: make([]string, len(ends))}, uint32(0)
	for i, end := range ends {
		t.all[i], start = letters[start:end], end
	}
	return t
}
