package pdf_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"reparto/dispatch/labels/pdf"
	"reparto/internal/testkit/paper"
)

func ordinary(n int) []pdf.Label {
	labels := make([]pdf.Label, n)
	for i := range labels {
		labels[i] = pdf.Label{
			Barcode: fmt.Sprintf("%014d", int64(i)*12_345_678_910_111%1e14), Parcel: 2, Parcels: 3, Reference: fmt.Sprint("#", 1000+i),
			Sender: "Cerámicas Triana", Name: "María José Núñez", Address: "Calle Pagés del Corro 118, 3.º B, 41010 Sevilla",
			When: "15/03/2027 10:00-14:00", Cash: "23,50 €", Weight: "2,4 kg",
		}
	}
	return labels
}

func write(t *testing.T, labels []pdf.Label, o pdf.Options) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, pdf.Write(&out, labels, o))
	return out.Bytes()
}

func inEachFormat(t *testing.T, test func(*testing.T, pdf.Format)) {
	for _, format := range []pdf.Format{pdf.A4, pdf.Thermal} {
		t.Run(string(format), func(t *testing.T) { test(t, format) })
	}
}

// unwrapped is the text of a document on one line.
func unwrapped(t *testing.T, document []byte) string {
	t.Helper()
	return strings.Join(strings.Fields(paper.Text(t, document)), " ")
}

func TestLabelSaysEverythingInItsLanguage(t *testing.T) {
	inEachFormat(t, func(t *testing.T, format pdf.Format) {
		l := ordinary(2)[1]
		for language, words := range map[string][]string{
			"en": {"2 of 3", "COLLECT IN CASH 23,50 €"},
			"es": {"2 de 3", "COBRAR EN EFECTIVO 23,50 €"},
			"vi": {"2 / 3", "THU TIỀN MẶT 23,50 €"},
		} {
			text := unwrapped(t, write(t, []pdf.Label{l}, pdf.Options{Format: format, Language: language, Company: "Envíos Sur"}))
			for _, want := range append(words, "1234 5678 9101 11", "Envíos Sur", l.Reference, l.Sender, l.Name, l.Address, l.When, l.Weight) {
				assert.Contains(t, text, want)
			}
		}
	})
}

func TestEmptyTextHasNoCaption(t *testing.T) {
	document := write(t, []pdf.Label{{Barcode: "00000000000001", Parcel: 1, Parcels: 1}}, pdf.Options{})
	assert.Equal(t, "0000 0000 0000 01 1 of 1", unwrapped(t, document))
}

func TestNamesReadBack(t *testing.T) {
	names := [][2]string{
		{"王伟 😀 a\x00b\xffc", "□□ □ a□b□c"},
		{"\u202aAna\u202c\tde\r\nla\u00a0O\ufe0f", "Ana de la O"},
		{"Dana דנה", "Dana □□□"},
	}
	for _, name := range []string{
		"Iñaki MUÑOZ", "Łucja Wałęsa", "Erdős Győző", "Ștefan Țăranu", "İpek Işık", "Đỗ Thị Hằng", "NGUYỄN HỮU ẨN", "Þórður Weiß", "5 € 9 ₫",
		`O'Neil (a\b) 100%d {nb}`, "Čeněk Ĩĩ Ŝč", "Maximiliane Wolfeschlegelsteinhausen",
	} {
		names = append(names, [2]string{name, name}, [2]string{norm.NFD.String(name), name})
	}
	inEachFormat(t, func(t *testing.T, format pdf.Format) {
		labels := ordinary(len(names))
		for i, name := range names {
			labels[i].Name, labels[i].Address = name[0], name[0] // one is bold and the other is not
		}
		text := unwrapped(t, write(t, labels, pdf.Options{Format: format}))
		for i, name := range names {
			assert.Contains(t, text, labels[i].Reference+" "+name[1]+" "+name[1]+" DELIVERY")
		}
	})
}

func TestEveryCharacterIsTaken(t *testing.T) {
	var all []rune
	for r := range rune(0x10200) {
		all = append(all, r)
	}
	labels := ordinary(len(all) / 128)
	for i := range labels {
		text := string(all[i*128:][:128])
		labels[i].Name, labels[i].Address = text, text
	}
	text := paper.Text(t, write(t, labels, pdf.Options{}))
	assert.Equal(t, len(labels), strings.Count(text, "2 of 3"))
}

func TestLongestTextIsWholeAndLongerTextSaysItIsCut(t *testing.T) {
	inEachFormat(t, func(t *testing.T, format pdf.Format) {
		for _, word := range []string{"W", "Ẳ", strings.Repeat("W", 39) + " "} {
			long := []rune(strings.Repeat(word, 500))
			labels := ordinary(1)
			labels[0].Name, labels[0].Address = string(long[:200]), string(long[:500])
			text := unwrapped(t, write(t, labels, pdf.Options{Format: format}))
			assert.Contains(t, strings.ReplaceAll(text, " ", ""), strings.ReplaceAll(labels[0].Name+labels[0].Address, " ", ""))
		}
		labels := ordinary(1)
		labels[0].Address = strings.Repeat("W", 100_000)
		assert.Contains(t, unwrapped(t, write(t, labels, pdf.Options{Format: format})), "W… DELIVERY")
	})
}

func TestRefusalSaysWhyAndWritesNothing(t *testing.T) {
	for want, c := range map[string]struct {
		labels  []pdf.Label
		options pdf.Options
	}{
		"use a4 or thermal":            {ordinary(1), pdf.Options{Format: "letter"}},
		"use en, es or vi":             {ordinary(1), pdf.Options{Language: "fr"}},
		"skip from 0 to 7":             {ordinary(1), pdf.Options{Skip: 8}},
		"a sheet has 8 places":         {ordinary(1), pdf.Options{Skip: -1}},
		"at least one parcel":          {},
		`label 2: the barcode "12" is`: {labels: append(ordinary(1), pdf.Label{Barcode: "12", Parcel: 1, Parcels: 1})},
		"is not 14 digits":             {labels: []pdf.Label{{Barcode: "1234567x901234", Parcel: 1, Parcels: 1}}},
		"no parcel 3 of 2":             {labels: []pdf.Label{{Barcode: "12345678901234", Parcel: 3, Parcels: 2}}},
	} {
		var out bytes.Buffer
		assert.ErrorContains(t, pdf.Write(&out, c.labels, c.options), want)
		assert.Zero(t, out.Len(), want)
	}
}

func TestFailedWriteIsReported(t *testing.T) {
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	assert.ErrorIs(t, pdf.Write(w, ordinary(1), pdf.Options{}), io.ErrClosedPipe)
}

func TestConcurrentDocumentsStayApart(t *testing.T) {
	names := []string{"Đỗ Thị Hằng", "Łucja Wałęsa", "Iñaki Muñoz", "Ștefan Țăranu"}
	documents := make([]bytes.Buffer, len(names))
	var group errgroup.Group
	for i, name := range names {
		labels := ordinary(1)
		labels[0].Name = name
		group.Go(func() error { return pdf.Write(&documents[i], labels, pdf.Options{}) })
	}
	require.NoError(t, group.Wait())
	for i, name := range names {
		assert.Contains(t, paper.Text(t, documents[i].Bytes()), name)
		assert.Less(t, documents[i].Len(), 50_000, "the fonts, of 800 kB, are subset")
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range []pdf.Format{pdf.A4, pdf.Thermal} {
		for _, n := range []int{1, 1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				labels := ordinary(n)
				var out bytes.Buffer
				b.ReportAllocs()
				for b.Loop() {
					out.Reset()
					require.NoError(b, pdf.Write(&out, labels, pdf.Options{Format: format}))
				}
				b.ReportMetric(float64(out.Len()), "file-bytes")
			})
		}
	}
}
