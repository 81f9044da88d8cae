package pdf

import "codeberg.org/go-pdf/fpdf"

// box is a rectangle, in millimetres from the top left corner of a label.
type box struct{ x, y, w, h float64 }

// below is what remains of the box under its first h millimetres.
func (b box) below(h float64) box { return box{b.x, b.y + h, b.w, b.h - h} }

func (b box) inset(x, y float64) box { return box{b.x + x, b.y + y, b.w - 2*x, b.h - 2*y} }

// field is the room for one text, and its size in points when it need not shrink.
type field struct {
	box
	size float64
}

// layout says where everything goes. No text leaves its field, and no two fields overlap.
type layout struct {
	page          fpdf.SizeType
	columns, rows int
	width, height float64 // of a label

	caption  float64 // size in points
	module   int     // the barcode's narrowest bar, in dots
	bars     box     // with the quiet zones
	rules    []box
	nameSize float64

	company, sender field
	recipient       field // the name and then the address, whose size this is
	when, cash      field
	reference       field
	weight          field
	parcel, digits  field

	companyAcross, parcelAcross alignment
}

func layoutOf(format Format) (layout, bool) {
	switch format {
	case A4:
		// The labels reach the sheet's edges, and office printers stop up to 6 mm short of those.
		return layout{
			page: fpdf.SizeType{Wd: 210, Ht: 297}, columns: 2, rows: 4, width: 105, height: 74,
			caption: 6, module: 4, nameSize: 17, companyAcross: end, parcelAcross: end,
			sender:    field{box{6.5, 6, 35, 7}, 9},
			reference: field{box{43, 6, 26, 7}, 9},
			company:   field{box{70.5, 6, 28, 7}, 8},
			recipient: field{box{6.5, 14.4, 92, 25.6}, 14},
			when:      field{box{6.5, 41.6, 52, 7.8}, 11.5},
			cash:      field{box{60.5, 40.5, 38, 9.8}, 15},
			bars:      box{3, 51.8, 67, 12}, // the quiet zone may lie in the margin
			digits:    field{box{6.5, 63.9, 60, 4.6}, 10.5},
			parcel:    field{box{71.5, 52, 27, 10.5}, 23},
			weight:    field{box{71.5, 63.9, 27, 4.6}, 10.5},
			rules:     []box{{6.5, 13.3, 92, 0.25}, {6.5, 40.5, 92, 0.25}, {6.5, 50.05, 92, 0.25}},
		}, true
	case Thermal:
		return layout{
			page: fpdf.SizeType{Wd: 100, Ht: 150}, columns: 1, rows: 1, width: 100, height: 150,
			caption: 7.5, module: 5, nameSize: 23,
			company:   field{box{5, 5, 90, 6.5}, 14},
			sender:    field{box{5, 14, 52, 11}, 11},
			reference: field{box{60, 14, 35, 11}, 11},
			recipient: field{box{5, 28, 90, 47}, 19},
			when:      field{box{5, 77.5, 66, 10}, 15},
			weight:    field{box{73, 80.6, 22, 6.4}, 14},
			parcel:    field{box{5, 90.5, 41, 15}, 34},
			cash:      field{box{48, 88.5, 47, 19}, 26},
			bars:      box{5, 111, 90, 26},
			digits:    field{box{5, 138, 90, 7}, 16},
			rules:     []box{{5, 12.2, 90, 0.75}, {5, 26, 90, 0.25}, {5, 76, 90, 0.25}, {5, 88.5, 90, 0.25}, {5, 106.75, 90, 0.75}},
		}, true
	}
	return layout{}, false
}

// corner is where a place begins on the page, on which the labels are centred.
func (l layout) corner(place int) (left, top float64) {
	margin := (l.page.Ht - float64(l.rows)*l.height) / 2
	return float64(place%l.columns) * l.width, margin + float64(place/l.columns)*l.height
}
