// The words that every page must use alike.
import { words } from "./language.js";

export const common = words({
  cancel: ["Cancel", "Cancelar", "Hủy"],
  close: ["Close", "Cerrar", "Đóng"],
  save: ["Save", "Guardar", "Lưu"],
  saved: ["Saved", "Guardado", "Đã lưu"],
  edit: ["Edit", "Editar", "Sửa"],
  copy: ["Copy", "Copiar", "Sao chép"],
  copied: ["Copied", "Copiado", "Đã sao chép"],
  retry: ["Try again", "Reintentar", "Thử lại"],
  loading: ["Loading…", "Cargando…", "Đang tải…"],
  failed: ["This could not be loaded", "No se ha podido cargar", "Không tải được nội dung này"],
  language: ["Language", "Idioma", "Ngôn ngữ"],
  theme: ["Appearance", "Apariencia", "Giao diện"],
  system: ["Automatic", "Automática", "Tự động"],
  light: ["Light", "Clara", "Sáng"],
  dark: ["Dark", "Oscura", "Tối"],
  name: ["Name", "Nombre", "Tên"],
  email: ["Email", "Correo electrónico", "Email"],
  phone: ["Phone", "Teléfono", "Điện thoại"],
  address: ["Address", "Dirección", "Địa chỉ"],
  order: ["Order", "Pedido", "Đơn hàng"],
  merchant: ["Merchant", "Comercio", "Cửa hàng"],
  driver: ["Driver", "Repartidor", "Tài xế"],
  pickup: ["Pickup", "Recogida", "Lấy hàng"],
  dropoff: ["Drop-off", "Entrega", "Giao hàng"],
  break: ["Break", "Descanso", "Giờ nghỉ"],
  vehicleOf: ["{name}'s vehicle", "Vehículo de {name}", "Xe của {name}"],
  onShift: ["On shift", "En turno", "Đang trong ca"],
  offShift: ["Off shift", "Fuera de turno", "Ngoài ca"],
  parcels: ["{n} parcel|{n} parcels", "{n} bulto|{n} bultos", "{n} kiện"],
});

export const states = words({
  pending: ["Waiting", "En espera", "Đang chờ"],
  offered: ["Offered", "Ofrecido", "Đã mời"],
  accepted: ["To collect", "Por recoger", "Chờ lấy hàng"],
  picked_up: ["On the way", "En camino", "Đang giao"],
  delivered: ["Delivered", "Entregado", "Đã giao"],
  failed: ["Failed", "Fallido", "Giao không thành"],
  returned: ["Returned", "Devuelto", "Đã hoàn trả"],
  cancelled: ["Cancelled", "Cancelado", "Đã hủy"],
});

export const vehicles = words({
  foot: ["On foot", "A pie", "Đi bộ"],
  bicycle: ["Bicycle", "Bicicleta", "Xe đạp"],
  moped: ["Moped", "Moto", "Xe máy"],
  car: ["Car", "Coche", "Ô tô"],
  van: ["Van", "Furgoneta", "Xe tải nhỏ"],
});

export const failures = words({
  nobody_home: ["Nobody home", "Ausente", "Không có ai ở nhà"],
  refused: ["Refused", "Rechazado", "Khách từ chối nhận"],
  wrong_address: ["Wrong address", "Dirección incorrecta", "Sai địa chỉ"],
  no_access: ["No access", "Sin acceso", "Không vào được"],
  nothing_to_collect: ["Nothing to collect", "Nada que recoger", "Không có hàng để lấy"],
  damaged: ["Damaged", "Dañado", "Hàng bị hỏng"],
  recalled: ["Recalled", "Retirado por la oficina", "Văn phòng thu hồi"],
});

export const proofs = words({
  photo: ["Photo", "Foto", "Ảnh"],
  signature: ["Signature", "Firma", "Chữ ký"],
  name: ["Receiver's name", "Nombre de quien recibe", "Tên người nhận"],
  pin: ["PIN", "PIN", "Mã PIN"],
  scan: ["Scan of each parcel", "Escaneo de cada bulto", "Quét từng kiện"],
});

/** A parcel's last scan. */
export const scanSteps = words({
  in: ["At the depot", "En el almacén", "Tại kho"],
  load: ["Loaded", "Cargado", "Đã lên xe"],
  deliver: ["Scanned at the door", "Escaneado en la puerta", "Đã quét tại cửa"],
});

/** The flags that scans and proof raise. */
export const proofFlags = words({
  pin_mismatch: ["Wrong PIN", "PIN incorrecto", "Sai mã PIN"],
  pin_locked: ["PIN locked", "PIN bloqueado", "Mã PIN bị khóa"],
  proof_missing: ["Proof missing", "Falta la prueba", "Thiếu bằng chứng"],
  parcel_missing: ["Parcel missing", "Falta un bulto", "Thiếu kiện"],
});

/** By the API's code. */
export const problems = words({
  offline: ["There is no connection to the server.", "No hay conexión con el servidor.", "Không có kết nối đến máy chủ."],
  internal_server_error: ["The server failed. Try again.", "El servidor ha fallado. Inténtalo de nuevo.", "Máy chủ gặp lỗi. Hãy thử lại."],
  unavailable: ["The server is busy. Try again in a moment.", "El servidor está ocupado. Inténtalo en un momento.", "Máy chủ đang bận. Hãy thử lại sau giây lát."],
  unauthenticated: ["You have been signed out.", "Tu sesión se ha cerrado.", "Bạn đã bị đăng xuất."],
  forbidden: ["Only an admin can do this.", "Solo un administrador puede hacerlo.", "Chỉ quản trị viên mới làm được việc này."],
  not_found: ["This does not exist, or no longer does.", "No existe, o ya no existe.", "Mục này không tồn tại hoặc không còn nữa."],
  invalid: ["Check this value.", "Revisa este valor.", "Hãy kiểm tra giá trị này."],
  too_large: ["The file is too large.", "El archivo es demasiado grande.", "Tệp quá lớn."],
  insufficient_storage: ["The server's disk is full.", "El disco del servidor está lleno.", "Ổ đĩa của máy chủ đã đầy."],
  too_many_requests: ["Too many attempts. Wait a minute.", "Demasiados intentos. Espera un minuto.", "Thử quá nhiều lần. Hãy đợi một phút."],
  wrong_password: ["The email or the password is wrong.", "El correo o la contraseña no son correctos.", "Email hoặc mật khẩu không đúng."],
  password_short: ["Use at least 10 characters.", "Usa al menos 10 caracteres.", "Hãy dùng ít nhất 10 ký tự."],
  email_taken: ["Someone already has this email.", "Ya hay alguien con este correo.", "Đã có người dùng email này."],
  invalid_link: ["This link is wrong, used or expired. Ask for a new one.", "Este enlace es incorrecto, ya se ha usado o ha caducado. Pide otro.", "Liên kết này sai, đã dùng hoặc hết hạn. Hãy xin liên kết mới."],
  invalid_code: ["This code is wrong, used or expired. Ask the office for a new one.", "Este código es incorrecto, ya se ha usado o ha caducado. Pide otro a la oficina.", "Mã này sai, đã dùng hoặc hết hạn. Hãy xin văn phòng mã mới."],
  last_admin: ["The company needs at least one admin.", "La empresa necesita al menos un administrador.", "Công ty cần ít nhất một quản trị viên."],
  member_disabled: ["This account is disabled.", "Esta cuenta está desactivada.", "Tài khoản này đã bị vô hiệu hóa."],
  invalid_state: ["The order has moved on, so this can no longer be done.", "El pedido ha cambiado de estado y ya no se puede hacer.", "Đơn hàng đã đổi trạng thái nên không thể làm việc này nữa."],
  version_mismatch: ["Someone has changed this meanwhile.", "Alguien lo ha cambiado mientras tanto.", "Có người vừa thay đổi mục này."],
  not_holder: ["This order is no longer yours. The office has your report.", "Este pedido ya no es tuyo. La oficina tiene tu aviso.", "Đơn này không còn là của bạn. Văn phòng đã nhận báo cáo của bạn."],
  over_capacity: ["The driver has no room.", "El repartidor no tiene hueco.", "Tài xế đã hết chỗ."],
  driver_busy: ["The driver has another offer open.", "El repartidor tiene otra oferta abierta.", "Tài xế đang có lời mời khác."],
  off_shift: ["The driver is not on shift.", "El repartidor no está en turno.", "Tài xế không trong ca."],
  offer_expired: ["The offer has run out.", "La oferta ha caducado.", "Lời mời đã hết hạn."],
  offer_withdrawn: ["The offer was withdrawn.", "La oferta se ha retirado.", "Lời mời đã bị rút lại."],
  offer_accepted: ["The offer has already been accepted.", "La oferta ya se ha aceptado.", "Lời mời đã được nhận."],
  nothing_to_plan: ["No order is waiting for a round on that day.", "Ningún pedido espera ruta ese día.", "Không có đơn nào chờ xếp tuyến vào ngày đó."],
  no_depot: ["The company has no depot yet.", "La empresa aún no tiene almacén.", "Công ty chưa có kho."],
  name_taken: ["There is already a merchant with this name.", "Ya hay un comercio con este nombre.", "Đã có cửa hàng mang tên này."],
  bad_barcode: ["This is not one of our barcodes. Check the digits.", "Este código no es de los nuestros. Revisa los dígitos.", "Đây không phải mã vạch của công ty. Hãy kiểm tra các chữ số."],
  unknown_parcel: ["No parcel has this barcode.", "Ningún bulto tiene este código.", "Không có kiện nào mang mã vạch này."],
  wrong_parcel: ["This parcel belongs to another order or driver.", "Este bulto es de otro pedido o de otro repartidor.", "Kiện này thuộc đơn khác hoặc tài xế khác."],
  parcels_missing: ["Some parcels have not been scanned.", "Faltan bultos por escanear.", "Còn kiện chưa được quét."],
  proof_required: ["The proof that this order requires is missing.", "Falta la prueba de entrega que exige este pedido.", "Còn thiếu bằng chứng mà đơn này yêu cầu."],
  wrong_pin: ["The PIN is wrong.", "El PIN no es correcto.", "Mã PIN không đúng."],
  pin_locked: ["Too many wrong PINs. Call the office.", "Demasiados PIN incorrectos. Llama a la oficina.", "Nhập sai mã PIN quá nhiều lần. Hãy gọi văn phòng."],
  idempotency_key_reused: ["Your first try did reach the server. Reload the page to see what was recorded.", "El primer intento sí llegó al servidor. Recarga la página para ver qué se registró.", "Lần gửi đầu đã đến máy chủ. Hãy tải lại trang để xem nội dung đã ghi."],
  over_balance: ["That is more than is owed.", "Es más de lo que se debe.", "Số tiền này lớn hơn số còn nợ."],
  private_address: ["This is not a public address. An admin can allow private ones in the settings.", "No es una dirección pública. Un administrador puede permitir las privadas en los ajustes.", "Đây không phải địa chỉ công khai. Quản trị viên có thể cho phép địa chỉ nội bộ trong phần cài đặt."],
  too_many_webhooks: ["There are ten webhooks already. Delete one first.", "Ya hay diez webhooks. Elimina uno antes.", "Đã có mười webhook. Hãy xóa bớt một cái."],
  too_many_photos: ["This order has too many photos.", "Este pedido tiene demasiadas fotos.", "Đơn này có quá nhiều ảnh."],
});
