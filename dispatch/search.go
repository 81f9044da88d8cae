package dispatch

import (
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"reparto/internal/db"
)

// maxSearchWords bounds the work of one search.
const maxSearchWords = 8

// fold drops case and accents.
func fold(text string) string {
	plain, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), strings.ToLower(text))
	return strings.ReplaceAll(plain, "đ", "d")
}

func digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// index keeps what orders are searched by in a table of its own, which is a tenth as much to scan as the orders.
func index(tx *db.Tx, orders []*Order) error {
	_, err := db.Insert(tx, `order_texts`, `order_id, words`, `ON CONFLICT (order_id) DO UPDATE SET words = excluded.words`, orders, func(each **Order) []any {
		o := *each
		return []any{o.ID, fold(strings.Join([]string{
			o.Reference, "#" + string(o.ID[len(o.ID)-6:]), o.Dropoff.Name, digits(o.Dropoff.Phone), o.Dropoff.Address, o.Pickup.Name, digits(o.Pickup.Phone), o.Pickup.Address,
		}, " "))}
	})
	return err
}

// matching is the condition that an order's words hold each word of a search, or the phone number or barcode that it spells.
func matching(search string, args *db.Args) string {
	holds := func(word string) string {
		return `words LIKE ` + args.Add("%"+strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(word)+"%") + ` ESCAPE '\'`
	}
	words, conditions := strings.Fields(strings.ReplaceAll(fold(search), ",", " ")), []string{"TRUE"}
	for _, word := range words[:min(len(words), maxSearchWords)] {
		conditions = append(conditions, holds(word))
	}
	condition := strings.Join(conditions, " AND ")
	if number := digits(search); len(number) >= 6 && number != search && strings.Trim(search, "0123456789+-.() ") == "" {
		// The number may have been stored without its country's code, so its last nine digits are enough.
		condition += " OR " + holds(number[max(0, len(number)-9):])
	}
	if code, _, err := readBarcode(search); err == nil {
		condition = `code = ` + args.Add(code) + ` OR ` + condition
	}
	return "(" + condition + ")"
}
