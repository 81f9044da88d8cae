package recipient

// languages are in the order of each entry of the catalogue.
func languages() []Language {
	return []Language{{"en", "English"}, {"es", "Español"}, {"vi", "Tiếng Việt"}}
}

// catalogue has a headline under the name of each state, and any sentence for it under that name and "_more".
func catalogue() map[string][3]string {
	return map[string][3]string{
		"title":          {"Your delivery", "Tu entrega", "Đơn giao hàng của bạn"},
		"language":       {"Language", "Idioma", "Ngôn ngữ"},
		"gone":           {"This link has expired", "Este enlace ha caducado", "Liên kết này đã hết hạn"},
		"gone_more":      {"Or it was copied wrongly. Ask the sender about your order.", "O se ha copiado mal. Pregunta por tu pedido al remitente.", "Hoặc đã bị chép sai. Hãy hỏi người gửi về đơn hàng của bạn."},
		"pending":        {"We have your order", "Tenemos tu pedido", "Chúng tôi đã nhận đơn của bạn"},
		"pending_more":   {"The time will show here once it has a driver.", "Verás aquí la hora en cuanto tenga repartidor.", "Giờ giao sẽ hiện ở đây khi đơn có tài xế."},
		"accepted":       {"%s will collect your order", "%s va a recoger tu pedido", "%s sẽ đến lấy đơn của bạn"},
		"picked_up":      {"%s has your order", "%s ya tiene tu pedido", "%s đã lấy đơn của bạn"},
		"picked_up_more": {"The map will show when yours is the next stop.", "Verás el mapa cuando la tuya sea la próxima parada.", "Bản đồ sẽ hiện khi điểm tiếp theo là của bạn."},
		"next":           {"%s is on the way to you", "%s va de camino", "%s đang trên đường đến chỗ bạn"},
		"delivered":      {"Delivered", "Entregado", "Đã giao hàng"},
		"failed":         {"We could not deliver it", "No hemos podido entregarlo", "Chúng tôi chưa giao được hàng"},
		"failed_more":    {"If there is another attempt, it will show here.", "Si hay otro intento, lo verás aquí.", "Nếu có lần giao tiếp theo, thông tin sẽ hiện ở đây."},
		"again":          {"Your delivery has a new day", "Tu entrega tiene nueva fecha", "Đơn của bạn có ngày giao mới"},
		"again_more":     {"The time will show here on the day.", "Ese día verás aquí la hora.", "Giờ giao sẽ hiện ở đây vào ngày đó."},
		"next_attempt":   {"Next attempt", "Próximo intento", "Lần giao tiếp theo"},
		"weekdays":       {"Sunday,Monday,Tuesday,Wednesday,Thursday,Friday,Saturday", "Domingo,Lunes,Martes,Miércoles,Jueves,Viernes,Sábado", "Chủ nhật,Thứ Hai,Thứ Ba,Thứ Tư,Thứ Năm,Thứ Sáu,Thứ Bảy"},
		"day_layout":     {"2 Jan", "2/1", "2/1"},
		"returning":      {"It is going back to the sender", "Se va a devolver al remitente", "Hàng đang được trả về người gửi"},
		"returning_more": {"Ask the sender if you still want it.", "Si aún lo quieres, habla con el remitente.", "Nếu vẫn muốn nhận, hãy liên hệ người gửi."},
		"pin":            {"Your delivery PIN", "Tu PIN de entrega", "Mã PIN nhận hàng của bạn"},
		"pin_more":       {"Tell it to the driver at the door, and not before. It proves that the order reached you.", "Díselo al repartidor en la puerta, y no antes. Demuestra que el pedido te ha llegado.", "Chỉ đọc mã cho tài xế khi nhận hàng. Mã này xác nhận đơn đã đến tay bạn."},
		"returned":       {"Returned to the sender", "Devuelto al remitente", "Đã hoàn trả cho người gửi"},
		"cancelled":      {"This delivery was cancelled", "Esta entrega se ha cancelado", "Đơn giao hàng này đã bị hủy"},
		"expected":       {"Expected", "Llegada prevista", "Dự kiến đến"},
		"progress":       {"Progress", "Progreso", "Tiến trình"},
		"step_received":  {"Received", "Recibido", "Đã nhận đơn"},
		"step_collected": {"Collected", "Recogido", "Đã lấy hàng"},
		"step_delivered": {"Delivered", "Entregado", "Đã giao"},
		"to_come":        {"not yet", "pendiente", "chưa"},
		"from":           {"From", "De", "Từ"},
		"reference":      {"Reference", "Referencia", "Mã đơn"},
		"driver":         {"Driver", "Repartidor", "Tài xế"},
		"cash":           {"To pay in cash", "A pagar en efectivo", "Trả bằng tiền mặt"},
		"photo":          {"The photo taken at the delivery", "La foto tomada en la entrega", "Ảnh chụp lúc giao hàng"},
		"door":           {"Your door", "Tu puerta", "Địa chỉ của bạn"},
		"as_of":          {"As of %s.", "Actualizado a las %s.", "Cập nhật lúc %s."},
		"refresh":        {"Refresh", "Actualizar", "Làm mới"},
	}
}
