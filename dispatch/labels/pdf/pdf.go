// Package pdf draws parcel labels, for A4 sheets and thermal printers. It is
// given ready text, and knows nothing of orders or the database.
package pdf

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"codeberg.org/go-pdf/fpdf"
)

// Format is the paper that labels are printed on.
type Format string

// The formats.
const (
	A4      Format = "a4"      // 8 labels of 105 x 74 mm a sheet, filled row by row
	Thermal Format = "thermal" // a page of 100 x 150 mm for each label
)

// Label is what is printed for one parcel. Empty text is left out, with its caption.
type Label struct {
	Barcode         string // 14 digits
	Parcel, Parcels int    // "2 of 3"
	Reference       string
	Sender          string
	Name            string
	Address         string
	When            string // such as "15/03/2027 10:00-14:00"
	Cash            string // such as "23,50 €"
	Weight          string
}

// Options apply to all the labels of a document.
type Options struct {
	Format   Format // A4 by default
	Skip     int    // places left empty on the first A4 sheet, 0 to 7; Thermal ignores it
	Language string // of the captions: en, which is the default, es or vi
	Company  string
}

// Write writes the labels as one PDF, and nothing if it refuses a label or an
// option. No text is refused: it shrinks to fit. Calls may run concurrently.
func Write(w io.Writer, labels []Label, o Options) error {
	paper, ok := layoutOf(cmp.Or(o.Format, A4))
	if !ok {
		return fmt.Errorf("there is no label format %q; use a4 or thermal", o.Format)
	}
	words, ok := wordsIn(cmp.Or(o.Language, "en"))
	if !ok {
		return fmt.Errorf("there are no labels in the language %q; use en, es or vi", o.Language)
	}
	if o.Format == Thermal {
		o.Skip = 0
	}
	places := paper.columns * paper.rows
	if o.Skip < 0 || o.Skip >= places {
		return fmt.Errorf("a sheet has %d places; skip from 0 to %d of them", places, places-1)
	}
	if len(labels) == 0 {
		return errors.New("there are no labels to print; choose at least one parcel")
	}

	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "mm", Size: paper.page})
	doc.SetTitle(words.title, true)
	doc.SetLang(cmp.Or(o.Language, "en"))
	p, err := newPen(doc)
	if err != nil {
		return err
	}
	for i, label := range labels {
		place := (o.Skip + i) % places
		if i == 0 || place == 0 {
			doc.AddPage()
		}
		p.left, p.top = paper.corner(place)
		if err := p.label(paper, words, o.Company, label); err != nil {
			return fmt.Errorf("label %d: %w", i+1, err)
		}
	}
	if err := doc.Output(w); err != nil {
		return fmt.Errorf("writing the labels: %w", err)
	}
	return nil
}
