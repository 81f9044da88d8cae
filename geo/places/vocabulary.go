package places

// isNumberMarker knows the words that announce a number.
func isNumberMarker(text string) bool {
	switch text {
	case "n", "no", "nr", "nro", "num", "numero", "number", "nummer", "so":
		return true
	default:
		return false
	}
}

// isOrdinalEnding knows the endings that cannot be the letter of a house.
func isOrdinalEnding(text string) bool {
	switch text {
	case "st", "nd", "rd", "th", "er", "ere", "eme", "ro", "do", "to":
		return true
	default:
		return false
	}
}

// isNumberSuffix knows the words that make another house of a number.
func isNumberSuffix(text string) bool {
	switch text {
	case "bis", "ter", "quater", "dup", "duplicado":
		return true
	default:
		return false
	}
}

// isUnit knows the words for a part of a building that go with a number or a letter.
func isUnit(text string) bool {
	switch text {
	case "piso", "planta", "pl", "plta", "puerta", "pta", "porta", "pis", "escalera", "esc", "escala", "apartamento", "apto",
		"apt", "apartment", "ap", "dpto", "depto", "oficina", "of", "local", "andar", "flat", "floor", "floors", "fl", "unit",
		"suite", "room", "door", "stair", "etage", "appartement", "appt", "porte", "escalier", "piano", "interno", "int",
		"scala", "stock", "og", "wohnung", "whg", "krs", "kerros", "as", "asunto", "rappu", "porras", "bst", "lgh", "tang",
		"lau", "phong":
		return true
	default:
		return false
	}
}

// isPosition knows the words for a part of a building that need no number.
func isPosition(text string) bool {
	switch text {
	case "bajo", "bajos", "bj", "bjo", "baja", "izq", "izda", "izqda", "izqdo", "izdo", "iz", "izquierda", "izquierdo", "dcha",
		"dcho", "der", "dch", "drcha", "derecha", "derecho", "centro", "ctro", "atico", "entresuelo", "entlo", "principal",
		"pral", "sotano", "interior", "exterior", "ext", "primero", "segundo", "tercero", "cuarto", "quinto", "primera",
		"segunda", "baixos", "esq", "esquerra", "dreta", "dto", "esquerdo", "direito", "ground", "first", "second", "third",
		"basement", "left", "right", "rear", "rdc", "gauche", "droite", "eg", "dg", "links", "rechts", "hinterhaus",
		"vorderhaus":
		return true
	default:
		return false
	}
}

// isBuilding knows the words for one of several buildings at a number.
func isBuilding(text string) bool {
	switch text {
	case "bloque", "blq", "bl", "bloc", "block", "portal", "edificio", "edif", "torre", "nave", "casa", "building", "batiment",
		"bat", "haus", "gebaude", "talo":
		return true
	default:
		return false
	}
}

// isNumbered knows the words whose number is part of a name.
func isNumbered(text string) bool {
	switch text {
	case "sector", "fase", "zona", "zone", "parcela", "manzana", "km", "nacional", "highway", "lote", "quan", "phuong":
		return true
	default:
		return false
	}
}

// isLegalForm knows the words that end the name of a business.
func isLegalForm(text string) bool {
	switch text {
	case "sl", "slu", "sa", "oy", "oyj", "ab", "ky", "gmbh", "ag", "kg", "ltd", "inc", "llc", "sarl", "sas", "srl":
		return true
	default:
		return false
	}
}

// isFiller knows the words that say nothing of where a place is.
func isFiller(text string) bool {
	switch text {
	case "sn", "cp", "cedex", "tp":
		return true
	default:
		return false
	}
}

// countryCode knows the commoner countries by name.
func countryCode(text string) string {
	switch text {
	case "espana", "spain", "espanya", "spanien", "espagne", "taybannha":
		return "es"
	case "portugal":
		return "pt"
	case "france", "francia", "frankreich":
		return "fr"
	case "italia", "italy", "italie":
		return "it"
	case "deutschland", "germany", "alemania", "allemagne":
		return "de"
	case "osterreich", "austria":
		return "at"
	case "schweiz", "suisse", "switzerland":
		return "ch"
	case "nederland", "netherlands":
		return "nl"
	case "belgie", "belgique", "belgium":
		return "be"
	case "uk", "unitedkingdom", "england":
		return "gb"
	case "ireland":
		return "ie"
	case "suomi", "finland", "finlandia":
		return "fi"
	case "sverige", "sweden":
		return "se"
	case "polska", "poland":
		return "pl"
	case "monaco":
		return "mc"
	case "vietnam":
		return "vn"
	case "usa", "unitedstates":
		return "us"
	case "mexico":
		return "mx"
	case "argentina":
		return "ar"
	case "colombia":
		return "co"
	case "chile":
		return "cl"
	case "peru":
		return "pe"
	case "brasil", "brazil":
		return "br"
	default:
		return ""
	}
}
