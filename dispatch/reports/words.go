package reports

import (
	"strings"

	"reparto/dispatch/reports/table"
)

var words = map[string]table.Words{
	"statements": {"Statements", "Liquidaciones", "Bảng kê"},
	"lines":      {"Orders", "Pedidos", "Đơn hàng"},
	"drivers":    {"Drivers", "Repartidores", "Tài xế"},
	"service":    {"Service", "Servicio", "Chất lượng"},
	"cash":       {"Cash", "Efectivo", "Tiền mặt"},

	"merchant":       {"Merchant", "Comercio", "Cửa hàng"},
	"company":        {"Own orders", "Pedidos propios", "Đơn của công ty"},
	"from":           {"From", "Desde", "Từ ngày"},
	"to":             {"To", "Hasta", "Đến ngày"},
	"currency":       {"Currency", "Moneda", "Tiền tệ"},
	"delivered":      {"Delivered", "Entregados", "Đã giao"},
	"returned":       {"Returned", "Devueltos", "Đã hoàn"},
	"parcels":        {"Parcels", "Bultos", "Số kiện"},
	"charged":        {"Charged", "Portes", "Tiền cước"},
	"unpriced":       {"Without a price", "Sin precio", "Chưa có giá"},
	"cash_due":       {"Cash due", "Reembolso", "Tiền thu hộ"},
	"cash_collected": {"Cash collected", "Reembolso cobrado", "Đã thu hộ"},
	"owed_at_start":  {"Owed at the start", "Saldo inicial", "Nợ đầu kỳ"},
	"collected":      {"Collected", "Cobrado", "Đã thu"},
	"paid_out":       {"Paid out", "Pagado al comercio", "Đã trả cửa hàng"},
	"owed_at_end":    {"Owed at the end", "Saldo final", "Nợ cuối kỳ"},

	"day":           {"Working day", "Jornada", "Ngày làm việc"},
	"time":          {"Time", "Fecha y hora", "Thời điểm"},
	"reference":     {"Reference", "Referencia", "Mã tham chiếu"},
	"state":         {"State", "Estado", "Trạng thái"},
	"was_delivered": {"Delivered", "Entregado", "Đã giao"},
	"was_returned":  {"Returned", "Devuelto", "Đã hoàn"},
	"price":         {"Price", "Precio", "Giá"},
	"order":         {"Order", "Pedido", "Đơn"},

	"driver":     {"Driver", "Repartidor", "Tài xế"},
	"shifts":     {"Shifts", "Turnos", "Số ca"},
	"hours":      {"Hours", "Horas", "Số giờ"},
	"forgotten":  {"Shifts left open", "Turnos sin cerrar", "Ca quên kết thúc"},
	"km":         {"Kilometres", "Kilómetros", "Số km"},
	"unmeasured": {"Shifts not measured", "Turnos sin medir", "Ca chưa đo"},

	"on_time":            {"On time", "A tiempo", "Đúng giờ"},
	"late":               {"Late", "Con retraso", "Trễ"},
	"on_time_rate":       {"On time (%)", "A tiempo (%)", "Đúng giờ (%)"},
	"attempted":          {"Attempted", "Intentados", "Đã đi giao"},
	"first_attempt":      {"First attempt", "Al primer intento", "Giao lần đầu"},
	"first_attempt_rate": {"First attempt (%)", "Al primer intento (%)", "Giao lần đầu (%)"},

	"kind":        {"Kind", "Tipo", "Loại"},
	"handed_in":   {"Handed in", "Entregado en oficina", "Đã nộp"},
	"written_off": {"Written off", "Dado por perdido", "Đã xóa nợ"},
	"amount":      {"Amount", "Importe", "Số tiền"},
	"note":        {"Note", "Nota", "Ghi chú"},
	"recorded":    {"Recorded", "Anotado", "Ghi lúc"},
	"entry":       {"Entry", "Apunte", "Bút toán"},
	"reverses":    {"Reverses", "Anula", "Đảo bút toán"},
	"actor":       {"Recorded by", "Anotado por", "Người ghi"},
}

// newTable takes its title and its headings, which are separated by spaces, from words.
func newTable(title string, p Period, headings string, rows func(add func(...any) error) error) table.Table {
	t := table.Table{Name: title + "-" + string(p.From) + "-" + string(p.To), Title: words[title], Rows: rows}
	for heading := range strings.FieldsSeq(headings) {
		t.Headings = append(t.Headings, words[heading])
	}
	return t
}
