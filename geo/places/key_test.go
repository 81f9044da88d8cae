package places_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reparto/geo/places"
)

func TestKeyJoinsSpellingsAndNeverBuildings(t *testing.T) {
	owners := map[string]string{}
	for _, spellings := range [][]string{
		{
			"Calle Sol 12", "c/ sol, 12", "C. SOL Nº 12", "Calle del Sol #12", "12 Calle Sol", "12, C/ Sol", "12 C/ Sol", "Calle Sol 12, 3º B", "Calle Sol 12 3ºB",
			"Calle Sol 12 bajo izq", "Calle Sol 12, 3B", "Calle Sol, n.º 12, piso 2, puerta C", "Calle Sol 12, esc. 2, 1º dcha.", "Calle Sol 12-3º", "Calle Sol 12, bajo A",
		},
		{"Calle Sol 12A", "Calle Sol 12 a", "Calle Sol 12-A, 2º", "12A Calle Sol"},
		{"Calle Sol 12B"}, {"Calle Sol 14"}, {"Calle Sol 12-14"}, {"Calle Sol 12/14"}, {"Calle Sol 12 bis", "Calle Sol 12bis"}, {"Calle Sol 1, 2"},
		{"Calle Sol 1578", "Calle Sol, 1.578"}, {"Calle Sol 1"},
		{"Plaza Sol 12", "Pza. del Sol 12"}, {"Calle Sal 12"}, {"Calle Sol"}, {"Calle Sol s/n", "C/ Sol S/N"},
		{"Calle Sol 12, Camas", "calle sol 12 3º B camas", "12 Calle Sol, Camas"}, {"Calle Sol 12, Sevilla"},
		{"Calle Sol 12, 41001", "Calle Sol 12, 2º, CP 41001"}, {"Calle Sol 12, 41002"}, {"Calle Sol 12, 1010"}, {"Calle Sol 12, 1020"},
		{"Calle Sol 12, bloque 1"}, {"Calle Sol 12, bloque 2"}, {"Calle Sol 12, Barrio Bajo"}, {"Calle Sol 12, Barrio"},
		{"Avenida de la Constitución 3", "Av constitución 3", "Avda. Constitución, 3"},
		{"Calle 2 de Mayo 14", "14 Calle 2 de Mayo", "C/ Dos de Mayo 14, 1º"}, {"Calle 2 de Mayo 16"}, {"Calle 3 de Mayo 14"},
		{"Calle 5 # 12-34"}, {"Calle 5 # 12-36"}, {"Carrera 7A # 14-20"}, {"Carrera 7A # 15-20"}, {"Calle 5 12"}, {"Calle 51 2"}, {"Sector 3, 2 A"}, {"Sector 3, 4 A"},
		{"Calle Puerta Real 3"}, {"Calle Real 3"}, {"Calle Bajo 3"}, {"Carretera A-4 km 12"}, {"Carretera A-4 km 14"},
		{"Hauptstraße 5", "Hauptstr. 5", "Haupt Strasse 5, 2. OG links"}, {"Hauptweg 5"},
		{"Annankatu 5 B 23", "Annank. 5 B 7", "annankatu 5b"}, {"Annankatu 5", "Annankatu 5 as. 3"}, {"Annantie 5"},
		{"Flat 3, 12 High St", "12 High Street", "12 High St Apt 4", "High Street 12, 2nd floor"}, {"12 High St North"}, {"12 High Road", "12 High Rd."},
		{"12 5th Avenue", "12 5th Ave"}, {"12 6th Avenue"}, {"Acme, 12 5th Avenue"}, {"Acme, 12 6th Avenue"}, {"12 N Main St"}, {"12 S Main St"},
		{"12 Lê Văn Sỹ", "Số 12 Le Van Sy"}, {"12 Đỗ Văn Sỹ"}, {"12/3 Lê Văn Sỹ"}, {"12 Lê Văn Sỹ, Quận 1"}, {"12 Lê Văn Sỹ, Quận 3"},
	} {
		key := places.Key(spellings[0])
		assert.NotEmpty(t, key)
		assert.Empty(t, owners[key], "%s has the key of another address", spellings[0])
		owners[key] = spellings[0]
		for _, spelling := range spellings[1:] {
			assert.Equal(t, key, places.Key(spelling), spelling)
		}
	}
	assert.Empty(t, places.Key(" ,#- "))
}
