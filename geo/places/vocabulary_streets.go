package places

// The types of street. Those that share an abbreviation are one type, whatever their language.

// leadingType knows the types that stand before a name.
func leadingType(text string) string {
	switch text {
	case "calle", "c", "cl", "cll", "cle", "carrer", "cr", "carr", "rua", "r", "rue", "kalea":
		return "calle"
	case "avenida", "av", "avd", "avda", "ave", "avinguda", "avgda", "avenue", "aven":
		return "avenida"
	case "plaza", "pl", "pza", "plz", "plza", "pz", "placa", "pca", "praca", "pc", "praza", "place", "piazza", "pzza":
		return "plaza"
	case "paseo", "po", "ps", "pso", "passeig", "pg":
		return "paseo"
	case "carretera", "ctra", "crta", "cra", "estrada", "route", "rte":
		return "carretera"
	case "camino", "cno", "cmno", "cami", "caminho", "chemin", "ch", "chem":
		return "camino"
	case "bulevar", "boulevard", "bd", "bld", "blvd", "boul", "bv", "bvd":
		return "bulevar"
	case "travesia", "trav", "trva", "tv", "travessera", "travessia", "travessa", "traverse":
		return "travesia"
	case "pasaje", "pje", "psje", "passatge", "ptge", "passage":
		return "pasaje"
	case "callejon", "cjon":
		return "callejon"
	case "ronda", "rda":
		return "ronda"
	case "glorieta", "gta":
		return "glorieta"
	case "rambla", "rbla":
		return "rambla"
	case "urbanizacion", "urb", "urbanitzacio":
		return "urbanizacion"
	case "poligono", "pol", "poligon":
		return "poligono"
	case "cuesta", "cta":
		return "cuesta"
	case "via", "v":
		return "via"
	case "viale", "vle":
		return "viale"
	case "corso", "cso":
		return "corso"
	case "piazzale", "ple":
		return "piazzale"
	case "vicolo", "vic":
		return "vicolo"
	case "largo", "lgo":
		return "largo"
	case "allee", "all", "allees":
		return "allee"
	case "impasse", "imp":
		return "impasse"
	case "quai":
		return "quai"
	case "cours", "crs":
		return "cours"
	case "square", "sq":
		return "square"
	case "ulica", "ul":
		return "ulica"
	case "duong", "pho":
		return "duong"
	default:
		return ""
	}
}

// trailingType knows the types that stand after a name.
func trailingType(text string) string {
	switch text {
	case "street", "st", "str", "strasse", "straat":
		return "street"
	case "road", "rd":
		return "road"
	case "avenida", "avenue", "ave", "av":
		return "avenida"
	case "plaza", "place", "pl", "platz":
		return "plaza"
	case "bulevar", "boulevard", "blvd", "bd":
		return "bulevar"
	case "lane", "ln":
		return "lane"
	case "drive", "dr":
		return "drive"
	case "court", "ct":
		return "court"
	case "square", "sq":
		return "square"
	case "terrace", "ter":
		return "terrace"
	case "crescent", "cres":
		return "crescent"
	case "close":
		return "close"
	case "way":
		return "way"
	case "calle", "kalea":
		return "calle"
	case "katu", "k":
		return "katu"
	case "tie", "t":
		return "tie"
	case "gatan", "g", "gata", "gade":
		return "gatan"
	case "vagen", "v":
		return "vagen"
	case "weg":
		return "weg"
	case "gasse":
		return "gasse"
	case "allee":
		return "allee"
	case "ring":
		return "ring"
	case "damm":
		return "damm"
	case "kuja":
		return "kuja"
	case "polku":
		return "polku"
	case "aukio":
		return "aukio"
	case "tori":
		return "tori"
	default:
		return ""
	}
}

// compoundEndings are the trailing types that are written as one word with the name.
func compoundEndings() []string {
	return []string{
		"strasse", "str", "straat", "weg", "gasse", "platz", "allee", "ring", "damm",
		"katu", "tie", "kuja", "polku", "aukio", "tori", "gatan", "gata", "gade", "vagen",
	}
}

// clippedEndings end ordinary words too, so a word that ends in one is read both ways.
func clippedEndings() []string { return []string{"k", "t", "g", "v", "pl"} }

// isPlainType knows the types that people put before any name.
func isPlainType(kind string) bool { return kind == "calle" || kind == "duong" }

// isParticle knows the words that people leave out of a name.
func isParticle(text string) bool {
	switch text {
	case "de", "del", "la", "las", "el", "los", "y", "i", "d", "l", "dels", "les", "le", "du", "des", "da", "do", "dos", "das",
		"di", "dei", "della", "delle", "degli", "dello", "the", "of", "am", "an", "im", "in", "der", "den", "dem", "zum",
		"zur":
		return true
	default:
		return false
	}
}

// isQualifier knows words that make another street of the name that follows them.
func isQualifier(text string) bool {
	switch text {
	case "gran", "antigua", "antiguo", "vieja", "viejo", "nueva", "nuevo", "prolongacion", "prol", "ancien", "ancienne",
		"vieille", "vieux", "grande", "grand", "petite", "petit", "alte", "alter", "neue", "neuer", "obere", "oberer",
		"untere", "unterer", "kleine", "grosse", "hintere", "vordere", "vanha", "uusi", "iso", "pieni", "pohjoinen",
		"etelainen", "itainen", "lantinen", "hem", "ngo":
		return true
	default:
		return false
	}
}

// shortForm gives one form to the words of a name that have several.
func shortForm(text string) string {
	switch text {
	case "street", "str", "strasse", "saint", "san", "sant", "sankt", "sao":
		return "st"
	case "santa", "sainte", "ste":
		return "sta"
	case "santo":
		return "sto"
	case "doctor", "docteur", "doktor", "drive":
		return "dr"
	case "doctora":
		return "dra"
	case "general", "gen":
		return "gral"
	case "profesor", "professeur", "professor": //nolint:misspell // Spanish
		return "prof"
	case "presidente", "president", "pres":
		return "pdte"
	case "nuestra":
		return "ntra"
	case "senora":
		return "sra"
	case "maria":
		return "ma"
	case "francisco":
		return "fco"
	case "fernandez":
		return "fdez"
	case "marechal":
		return "mal"
	case "avenida", "avenue", "ave", "avda":
		return "av"
	case "road":
		return "rd"
	case "north":
		return "n"
	case "south":
		return "s"
	case "east":
		return "e"
	case "west":
		return "w"
	case "primero", "premier", "ier":
		return "1"
	case "q":
		return "quan"
	default:
		return text
	}
}
