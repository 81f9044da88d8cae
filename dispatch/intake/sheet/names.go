package sheet

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// longestHeader, in bytes, bounds the work spent on a cell that is no name.
const longestHeader = 150

// plain is text in lower case, without accents.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case r == 'đ':
			return 'd'
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return r
	}, norm.NFKD.String(text))
}

// fold keeps the letters and digits of a header's words, so that "C.P." is
// "cp" and "Fecha de entrega" is "fechaentrega".
func fold(text string) string {
	if len(text) > longestHeader {
		return text
	}
	var key strings.Builder
	for word := range strings.FieldsFuncSeq(plain(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word != "de" && word != "del" && word != "of" {
			key.WriteString(word)
		}
	}
	if key.Len() == 0 {
		return strings.TrimSpace(text)
	}
	return key.String()
}

// A rank settles which of two columns gives a field.
const (
	rankLoose    = iota // a name that may mean something else
	rankUsual           // "Fecha"
	rankDelivery        // "Fecha de entrega"
	rankManual
)

// meaning is what a header says of its column.
type meaning struct {
	field   Field
	rank    int
	billing bool
}

// names are folded headers. One that starts with "?" is loose.
var names = index(map[Field]string{
	Reference: "reference referencia ref order pedido orderid ordername orderref orderreference idpedido refpedido referenciapedido codigopedido " +
		"externalid madon madonhang mathamchieu ?albaran ?tracking ?expedición ?mavandon",
	Name: "name fullname nombre nombrecompleto nombreyapellidos nombreapellidos nombreyapellido recipient destinatario destinataria consignee consignatario " +
		"receiver receptor ten hoten hovaten nguoinhan ?customer ?cliente ?client ?contact ?contacto ?personacontacto ?khachhang",
	FirstName: "firstname givenname forename",
	LastName:  "lastname surname familyname apellido apellidos",
	Company:   "company companyname business businessname empresa nombreempresa razonsocial congty",
	Phone: "phone telephone tel mobile mobilephone cell cellphone telefono telf tlf tfno tlfno tfn movil telefonomovil telmovil celular whatsapp " +
		"telefonofijo fijo phone1 phone2 telefono1 telefono2 dienthoai sodienthoai sdt",
	Email:    "email mail correo correoe correoelectronico direccioncorreo direccioncorreoelectronico direccionemail diachiemail thudientu",
	Language: "language lang locale languagecode wpmllanguage idioma lengua ngonngu",
	Address: "address address1 addressline1 address12 addr street street1 streetaddress fulladdress direccion direccion1 direccioncompleta direccionlinea1 " +
		"direccion1y2 direccion12 dir domicilio calle calleynumero diachi ?destination ?destino ?dropoff",
	Number:   "streetnumber housenumber numerocalle portal sonha",
	Floor:    "floor piso planta pisopuerta pisoypuerta tang",
	Address2: "address2 addressline2 street2 apartment apt unit suite direccion2 direccionlinea2 puerta escalera bloque phuong phuongxa quan quanhuyen",
	Postcode: "postcode postalcode zip zipcode zippostalcode postal cp codigopostal codpostal cpostal mabuuchinh mabuudien",
	City:     "city town citytown towncity locality poblacion ciudad localidad ?municipio thanhpho tinhthanh tinhthanhpho",
	Lat:      "lat latitude latitud vido",
	Lon:      "lon lng long longitude longitud kinhdo",
	LatLon:   "coordinates coords coordenadas latlon latlng latlong gps toado",
	CashDue: "cashdue cash cod codamount cashondelivery amountdue tocollect amounttocollect cashtocollect reembolso contrareembolso contrarreembolso " +
		"importereembolso importecontrareembolso importecontrarreembolso acobrar importeacobrar totalacobrar cobrar cobro efectivo contraentrega " +
		"thuho tienthuho tiencod",
	Date:     "date fecha ngay ?day ?dia",
	After:    "after from completeafter deliverafter earliest start starttime timefrom windowstart desde horadesde horainicio inicio despues apartir tugio",
	Before:   "before until completebefore deliverbefore latest end endtime timeto windowend deadline ?to hasta horahasta horafin fin antes horalimite dengio",
	Slot:     "timeslot slot window timewindow franja franjahoraria horario tramo tramohorario khunggio ?time ?hours ?hora ?gio",
	Parcels:  "parcels packages pieces boxes parcelcount bultos bulto paquetes cajas sokien kien",
	WeightKg: "weight weightkg weightkgs totalweight kg kgs kilos peso pesokg pesokgs pesototal khoiluong khoiluongkg trongluong trongluongkg cannang",
	WeightG:  "weightg weightgrams grams pesog pesogr pesogramos gramos khoiluongg khoiluonggram trongluongg",
	Notes: "notes note comments comment instructions remarks taskdetails addressdescription notas nota observaciones obs observación comentarios " +
		"comentario instrucciones indicaciones ghichu",

	Status:        "status orderstatus financialstatus fulfillmentstatus paymentstatus estado estadopedido estadopago",
	CancelledAt:   "cancelledat",
	PaymentMethod: "paymentmethod paymentmethodtitle metodopago formapago titulometodopago",
	Total:         "total ordertotal ordertotalamount amount importe importetotal totalpedido importetotalpedido tongtien",
	Balance:       "outstandingbalance",
	Refunded:      "refundedamount orderrefundamount",
	Currency:      "currency ordercurrency moneda",
	TaskType:      "type tasktype",
})

func index(lists map[Field]string) map[string]meaning {
	all := map[string]meaning{}
	for field, list := range lists {
		for name := range strings.FieldsSeq(plain(list)) {
			if loose, ok := strings.CutPrefix(name, "?"); ok {
				all[loose] = meaning{field: field, rank: rankLoose}
			} else {
				all[name] = meaning{field: field, rank: rankUsual}
			}
		}
	}
	return all
}

var pickupFields = map[Field]Field{
	Name: PickupName, Phone: PickupPhone, Address: PickupAddress, Postcode: PickupPostcode, City: PickupCity,
	Lat: PickupLat, Lon: PickupLon, Slot: PickupSlot, Notes: PickupNotes,
}

// qualifiers are the words that may stand before or after a name, and what they make of it.
var qualifiers = []struct {
	words []string
	apply func(meaning) meaning
}{
	{strings.Fields("pickup collection sender origin recogida remitente origen layhang nguoigui"), func(m meaning) meaning {
		return meaning{field: pickupFields[m.field], rank: m.rank}
	}},
	{strings.Fields("billing billto facturacion"), func(m meaning) meaning {
		if m.field == Email { // most shops keep no other
			return meaning{field: Email, rank: rankLoose}
		}
		if !m.field.in(addressFields) && !m.field.in(nameFields) && m.field != Phone {
			return meaning{}
		}
		return meaning{field: m.field, rank: m.rank, billing: true}
	}},
	{strings.Fields("shipping shipto delivery dropoff recipient receiver destination envio entrega reparto destinatario destino giaohang giao nguoinhan nhanhang"),
		func(m meaning) meaning {
			if !m.field.in(Fields()) || m.billing { // "Shipping amount" is not the total
				return meaning{}
			}
			return meaning{field: m.field, rank: rankDelivery}
		}},
	{strings.Fields("customer contact address cliente contacto khachhang number numero num no n eur euros usd vnd"), func(m meaning) meaning { return m }},
}

var brackets = regexp.MustCompile(`\(.*\)|\[.*\]`)

// recognise says what a header means by itself. It has no field if it is unknown.
func recognise(header string) meaning {
	if len(header) > longestHeader {
		return meaning{}
	}
	key := fold(header)
	if key == "id" || key == "codigo" { // but not "Customer ID"
		return meaning{field: Reference, rank: rankLoose}
	}
	m := lookUp(key, 2)
	if m.field == "" && strings.ContainsAny(header, "([") {
		// A hint, as in "Fecha (dd/mm/aaaa)". A weight's would be a unit that is not known.
		if m = lookUp(fold(brackets.ReplaceAllString(header, "")), 2); m.field == WeightKg {
			return meaning{}
		}
		m.rank = rankLoose
	}
	return m
}

func lookUp(key string, depth int) meaning {
	if m, ok := names[key]; ok || depth == 0 {
		return m
	}
	for _, q := range qualifiers {
		for _, word := range q.words {
			rest, ok := strings.CutPrefix(key, word)
			if !ok {
				rest, ok = strings.CutSuffix(key, word)
			}
			if !ok {
				continue
			}
			if m := lookUp(rest, depth-1); m.field != "" {
				return q.apply(m)
			}
		}
	}
	return meaning{}
}
