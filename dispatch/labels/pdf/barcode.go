package pdf

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/boombuler/barcode/code128"
)

const (
	dot = 25.4 / 203 // of a thermal printer, in millimetres

	// hair keeps a bar's edges inside its dots. The PDF's numbers are rounded,
	// and a printer blackens every dot that a shape touches.
	hair = dot / 20
)

// barcode draws Code 128 on the page's grid of dots, and the digits in groups.
func (p *pen) barcode(at layout, digits string) error {
	if len(digits) != 14 || strings.Trim(digits, "0123456789") != "" {
		return fmt.Errorf("the barcode %q is not 14 digits", digits)
	}
	code, err := code128.Encode(digits)
	if err != nil {
		return fmt.Errorf("encoding the barcode %s: %w", digits, err)
	}
	modules, module := code.Bounds().Dx(), float64(at.module)*dot
	left := at.bars.x + (at.bars.w-float64(modules)*module)/2
	left = math.Round((p.left+left)/dot)*dot - p.left
	from := 0
	for i := range modules + 1 {
		if i < modules && code.At(i, 0) == color.Black {
			continue
		}
		if i > from {
			p.fill(box{left + float64(from)*module + hair, at.bars.y, float64(i-from)*module - 2*hair, at.bars.h})
		}
		from = i + 1
	}
	groups := digits[:4] + " " + digits[4:8] + " " + digits[8:12] + " " + digits[12:]
	p.write(at.digits, style{face: p.bold, across: middle}, groups)
	return nil
}
