package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/geo/places"
)

// A match within rightDoor metres of where an address is mapped is right.
const rightDoor = 50

// mappedAddress is a street and number, with every point that is tagged with them.
type mappedAddress struct {
	street, number, postcode, town string
	points                         []geo.Point
}

// addressCity is an extract, indexed, with the truth about it read straight from its tags.
type addressCity struct {
	name      string
	index     *places.Index
	addresses []mappedAddress
	streets   map[string]bool // every name, in lower case and without accents
}

func addresses(flags *flag.FlagSet) measurement {
	names := flags.String("maps", "helsinki,heidelberg,monaco", "the `names` of files in DATA/osm, separated by commas")
	seed := flags.Uint64("seed", 1, "the seed of the spellings")
	misses := flags.Bool("misses", false, "print each search that goes wrong")
	return func(ctx context.Context, r rig) error {
		if r.data == "" {
			fmt.Println("skipped: it needs real maps, named with -data")
			return nil
		}
		var cities []addressCity
		for name := range strings.SplitSeq(*names, ",") {
			city, err := readAddressCity(ctx, r.data, name)
			if err != nil {
				return err
			}
			cities = append(cities, city)
		}
		for _, city := range cities {
			if err := city.measure(rand.New(rand.NewPCG(*seed, 0)), *misses); err != nil {
				return err
			}
			city.searchAbsent(cities, *misses)
		}
		return nil
	}
}

func readAddressCity(ctx context.Context, data, name string) (addressCity, error) {
	city := addressCity{name: name, streets: map[string]bool{}}
	file, err := os.ReadFile(filepath.Join(data, "osm", name+".osm.pbf"))
	if err != nil {
		return city, err
	}
	x, err := extract.Read(ctx, bytes.NewReader(file), geo.Everywhere(), func(int64) {})
	if err != nil {
		return city, err
	}
	var built bytes.Buffer
	w := mapfile.NewWriter(&built)
	places.Build(x, w)
	if err := w.Close(); err != nil {
		return city, err
	}
	r, err := mapfile.NewReader(bytes.NewReader(built.Bytes()), int64(built.Len()))
	if err != nil {
		return city, err
	}
	city.index = places.Open(r)
	city.readTruth(x)
	return city, r.Err()
}

func (c *addressCity) readTruth(x *extract.Extract) {
	found := map[string]mappedAddress{}
	add := func(tags extract.Tags, nodes ...extract.Ref) {
		street, town := tags.Get("addr:street"), tags.Get("addr:city")
		number, _, _ := strings.Cut(tags.Get("addr:housenumber"), ",")
		c.streets[withoutAccents(street)], c.streets[withoutAccents(tags.Get("name"))] = true, true
		if street == "" || number == "" {
			return
		}
		outline := geo.Nowhere()
		for _, ref := range nodes {
			if ref != extract.Missing {
				outline = outline.Union(geo.AreaOf(x.Spots[ref]))
			}
		}
		key := withoutAccents(street + "|" + strings.ReplaceAll(number, " ", ""))
		found[key] = mappedAddress{street, number, tags.Get("addr:postcode"), town, append(found[key].points, outline.Centre().Point())}
	}
	for _, node := range x.Nodes {
		add(node.Tags, node.Ref)
	}
	for _, way := range x.Ways {
		add(way.Tags, way.Nodes...)
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		c.addresses = append(c.addresses, found[key])
	}
}

// addressSpelling is one way that people type an address.
type addressSpelling struct {
	name  string
	spell func(mappedAddress) string
}

func addressSpellings(random *rand.Rand) []addressSpelling {
	oneOf := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	short := strings.NewReplacer("straße", "str.", "Straße", "Str.", "katu", "k.", "intie", "int.", "platz", "pl.",
		"Avenue ", "Av. ", "Boulevard ", "Bd ", "Place ", "Pl. ", "Calle ", "C/ ", "Avenida ", "Avda. ", " Street", " St")
	ending, particles := regexp.MustCompile(`(\pL)(straße|weg|gasse|katu|tie)$`), regexp.MustCompile(` (de la|des|del|de|du) `)
	door := func() string { return oneOf(", 3º B", " bajo izq", ", 2nd floor", ", apt 14", ", 4. krs") }
	return []addressSpelling{
		{"as mapped", func(a mappedAddress) string { return a.street + " " + a.number }},
		{"no accents or capitals", func(a mappedAddress) string { return withoutAccents(a.street + " " + a.number) }},
		{"abbreviated", func(a mappedAddress) string {
			return short.Replace(a.street) + oneOf(" ", ", ", " nº ", " #") + a.number
		}},
		{"split, no particles", func(a mappedAddress) string {
			return particles.ReplaceAllString(ending.ReplaceAllString(a.street, "$1 $2"), " ") + " " + a.number
		}},
		{"number first", func(a mappedAddress) string { return a.number + oneOf(" ", ", ") + a.street }},
		{"floor and door", func(a mappedAddress) string { return a.street + " " + a.number + door() }},
		{"postcode and town", func(a mappedAddress) string {
			return a.street + " " + a.number + oneOf(" ", ", ") + a.postcode + " " + a.town
		}},
		{"recipient", func(a mappedAddress) string {
			return oneOf("Ana García, ", "Acme Ltd ", "Café Aurora - ") + a.street + " " + a.number
		}},
		{"one typo", func(a mappedAddress) string { return withTypo(random, a.street) + " " + a.number }},
		{"several at once", func(a mappedAddress) string {
			return strings.ToUpper("Ana García, " + short.Replace(a.street) + " " + a.number + door() + ", " + a.town)
		}},
	}
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(strings.ReplaceAll(strings.ToLower(text), "ß", "ss")))
}

func withTypo(random *rand.Rand, text string) string {
	letters := []rune(text + " ")
	i, other := random.IntN(len(letters)-1), 'a'+random.Int32N(26)
	switch random.IntN(4) {
	case 0:
		letters = slices.Insert(letters, i, other)
	case 1:
		letters = slices.Delete(letters, i, i+1)
	case 2:
		letters[i] = other
	default:
		letters[i], letters[i+1] = letters[i+1], letters[i]
	}
	return strings.TrimSpace(string(letters))
}

// addressScore counts searches.
type addressScore struct {
	searches, found, asHouse, sure, sureButWrong int
	took                                         time.Duration
}

func (s *addressScore) add(first places.Match, right bool, took time.Duration) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	s.searches, s.took = s.searches+1, s.took+took
	count(&s.found, right)
	count(&s.asHouse, right && first.Precision == places.House)
	count(&s.sure, first.Sure)
	count(&s.sureButWrong, first.Sure && !right)
}

func (s *addressScore) row(name string) []string {
	share := func(n int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(s.searches)) }
	return []string{name, share(s.found), share(s.asHouse), share(s.sure), fmt.Sprint(s.sureButWrong), micros(s.took / time.Duration(max(1, s.searches)))}
}

func (c *addressCity) measure(random *rand.Rand, misses bool) error {
	results := table{{fmt.Sprintf("%s, %d addresses", c.name, len(c.addresses)), "first within 50 m", "as a house", "sure", "sure but wrong", "per search"}}
	var total addressScore
	for _, spelling := range addressSpellings(random) {
		var score addressScore
		for _, a := range c.addresses {
			typed, start := spelling.spell(a), time.Now()
			first := append(c.index.Search(typed, 5), places.Match{})[0]
			took := time.Since(start)
			right := slices.ContainsFunc(a.points, func(p geo.Point) bool { return geo.Distance(p, first.Point) <= rightDoor })
			score.add(first, right, took)
			total.add(first, right, took)
			if misses && (!right || first.Precision != places.House) {
				fmt.Printf("%q gave %+v\n", typed, first)
			}
		}
		results.add(score.row(spelling.name)...)
	}
	results.add(total.row("all")...)
	return results.print()
}

// searchAbsent tries the streets of the other cities, and this city's with a word added or taken away.
func (c *addressCity) searchAbsent(cities []addressCity, misses bool) {
	var searches, houses int
	try := func(street, number string) {
		if c.streets[withoutAccents(street)] {
			return
		}
		searches++
		matches := c.index.Search(street+" "+number, 5)
		if i := slices.IndexFunc(matches, func(m places.Match) bool { return m.Precision == places.House }); i >= 0 {
			houses++
			if misses {
				fmt.Printf("%q gave %+v\n", street+" "+number, matches[i])
			}
		}
	}
	for _, city := range cities {
		for _, a := range city.addresses {
			try(a.street, a.number)
		}
	}
	for _, a := range c.addresses {
		if strings.ContainsAny(a.street, ",0123456789") {
			continue // the tag holds more than a street
		}
		try("Vanha "+a.street, a.number)
		try(a.street+" Nord", a.number)
		if words := strings.Fields(a.street); len(words) > 2 {
			longest := slices.MaxFunc(words[1:len(words)-1], func(a, b string) int { return len(a) - len(b) })
			if len(longest) > 3 { // a particle may be left out
				try(strings.Replace(a.street, longest+" ", "", 1), a.number)
			}
		}
	}
	fmt.Printf("%d searches for streets that are not there gave %d house matches\n", searches, houses)
}
