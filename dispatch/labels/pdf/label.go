package pdf

import "fmt"

// words are the fixed words of a label.
type words struct{ title, from, reference, when, cash, parcel string }

func wordsIn(language string) (words, bool) {
	w, ok := map[string]words{
		"en": {"Labels", "FROM", "REFERENCE", "DELIVERY", "COLLECT IN CASH", "%d of %d"},
		"es": {"Etiquetas", "REMITENTE", "REFERENCIA", "ENTREGA", "COBRAR EN EFECTIVO", "%d de %d"},
		"vi": {"Nhãn", "NGƯỜI GỬI", "MÃ THAM CHIẾU", "GIAO HÀNG", "THU TIỀN MẶT", "%d / %d"},
	}[language]
	return w, ok
}

// label draws one label at the pen's corner.
func (p *pen) label(at layout, w words, company string, l Label) error {
	if l.Parcel < 1 || l.Parcel > l.Parcels {
		return fmt.Errorf("there is no parcel %d of %d; count them from 1", l.Parcel, l.Parcels)
	}
	if err := p.barcode(at, l.Barcode); err != nil {
		return err
	}
	for _, rule := range at.rules {
		p.fill(rule)
	}
	p.write(at.company, style{face: p.bold, across: at.companyAcross, down: middle}, company)
	p.captioned(at.sender, style{face: p.regular}, at.caption, w.from, l.Sender)
	p.captioned(at.reference, style{face: p.bold}, at.caption, w.reference, l.Reference)
	p.recipient(at, l)
	p.captioned(at.when, style{face: p.bold}, at.caption, w.when, l.When)
	p.write(at.parcel, style{face: p.bold, across: at.parcelAcross, down: middle}, fmt.Sprintf(w.parcel, l.Parcel, l.Parcels))
	p.write(at.weight, style{face: p.regular, across: end, down: middle}, l.Weight)
	if l.Cash != "" {
		p.fill(at.cash.box)
		p.doc.SetTextColor(255, 255, 255)
		inside := field{at.cash.inset(1.5, at.cash.h/12), at.cash.size}
		p.captioned(inside, style{face: p.bold, across: middle, down: middle}, at.caption, w.cash, l.Cash)
		p.doc.SetTextColor(0, 0, 0)
	}
	return nil
}

// recipient gives the name up to two fifths of the room, and the address all that is left.
func (p *pen) recipient(at layout, l Label) {
	name := field{at.recipient.box, at.nameSize}
	name.h *= 0.4
	used := p.write(name, style{face: p.bold}, l.Name)
	p.write(field{at.recipient.below(used + 0.5), at.recipient.size}, style{face: p.regular}, l.Address)
}

func (p *pen) captioned(f field, s style, size float64, caption, text string) {
	if text == "" {
		return
	}
	used := p.write(field{f.box, size}, style{face: p.bold, across: s.across}, caption)
	p.write(field{f.below(used), f.size}, s, text)
}
