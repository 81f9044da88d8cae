package town

import "strings"

// stretch is as much of a street as goes by one name, or anything else with a name.
type stretch struct {
	kind    string
	start   junction
	heading heading
}

// stretch returns where the street through j took its name, and how many blocks ago. Names change at the river.
func (j junction) stretch(h heading) (start junction, blocks int) {
	blocks = [...]int{east: mod(j.x-westBank-1, 16), north: mod(j.y+12, 24), southEast: mod(j.x-3, 20)}[h]
	return j.step(h, -blocks), blocks
}

// name gives each stretch the next name that is free.
func (t *town) name(kind string, j junction, h heading) string {
	key := stretch{kind, j, h}
	if kind != "Barrio" && kind != "Parque" {
		key.start, _ = j.stretch(h)
	}
	if t.names[key] == "" {
		t.names[key] = kind + " " + dedication(len(t.names))
	}
	return t.names[key]
}

const (
	things = "del Naranjo,de la Aurora,de los Alfareros,del Jazmín,de la Muralla,de las Golondrinas,del Molino,de la Seda," +
		"de los Plateros,del Almendro,de la Fuente,de las Cigüeñas,del Mirador,de la Vendimia,de los Olivos,del Azahar," +
		"de la Campana,de las Acacias,del Barquero,de la Estrella,de los Curtidores,del Romero,de la Alberca,de las Huertas," +
		"del Laurel,de la Imprenta,de los Faroles,del Granado,de la Concordia,de las Adelfas,del Carbón,de la Cerámica," +
		"de los Navegantes,del Limonero,de la Espiga,de las Palomas,del Aljibe,de la Guitarra,de los Tintoreros,del Ciprés," +
		"de la Veleta,de las Moreras,del Telar,de la Alhóndiga,de los Cedros,del Poniente,de la Primavera,de las Salinas," +
		"del Ruiseñor,de la Herrería,de los Geranios,del Mercado,de la Lavanda,de las Carretas,del Abanico,de la Atalaya," +
		"de los Juncos,del Reloj,de la Biblioteca,de las Gardenias,del Yunque,de la Noria,de los Poetas,del Castaño," +
		"de la Libertad,de las Jacarandas,del Horizonte,de la Almazara,de los Vencejos,del Tomillo,de la Cantera,de las Encinas"
	forenames = "Amalia,Benito,Carmen,Diego,Elvira,Fermín,Gloria,Hernán,Irene,Jacinto,Leonor,Mateo,Nieves,Octavio,Pilar,Ramón," +
		"Soledad,Tomás,Úrsula,Vicente,Adela,Baltasar,Celia,Dámaso,Eugenia,Fabián,Gracia,Hilario,Isabel,Joaquín,Lorenza"
	surnames = "Aguilar,Barroso,Cabrera,Delgado,Escobar,Figueroa,Gallardo,Hidalgo,Ibáñez,Jurado,Lozano,Maldonado,Navarro,Ocaña," +
		"Pacheco,Quintero,Robledo,Salcedo,Trujillo,Urbina,Valverde,Zamora,Arévalo,Bermúdez,Cifuentes,Domínguez,Espinosa," +
		"Fajardo,Garrido,Heredia,Izquierdo,Jiménez,Ledesma,Montoya,Nogales,Olmedo,Peñalver,Quiroga,Rosales,Sandoval,Tejada"
)

// dedication is different for every n. Once the things run out come people, with as many surnames as it takes.
func dedication(n int) string {
	pick := func(list string) string {
		words := strings.Split(list, ",")
		word := words[n%len(words)]
		n /= len(words)
		return word
	}
	count := strings.Count(things, ",") + 1
	if n < count {
		return pick(things)
	}
	n -= count
	name := []string{"de", pick(forenames), pick(surnames)}
	for n > 0 {
		name = append(name, pick(surnames))
	}
	return strings.Join(name, " ")
}
