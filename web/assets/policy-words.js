// The wording of policy.js. It describes dispatch/match, and must change when that does.
import { words } from "./language.js";

export const policyWords = words({
  title: ["How orders are offered", "Cómo se ofrecen los pedidos", "Cách mời nhận đơn"],
  lead: [
    "A program proposes which driver is offered each order. It aims to deliver soon, with little driving. It does not rate drivers, and it never penalises anyone. The figures here are the ones in force now.",
    "Un programa propone a qué repartidor se ofrece cada pedido. Busca entregar pronto y con poco recorrido. No puntúa a las personas ni penaliza a nadie. Las cifras de esta página son las vigentes ahora.",
    "Một chương trình đề xuất tài xế được mời nhận từng đơn, nhằm giao sớm và ít phải di chuyển. Chương trình không chấm điểm tài xế và không bao giờ phạt ai. Các con số ở đây là những con số đang áp dụng.",
  ],

  used: ["What data is used", "Qué datos se usan", "Dữ liệu được dùng"],
  usedDriver: [
    "Of each driver: their latest position, vehicle and capacity, the stops that they still have, the start and planned end of their shift, when they last had an offer, and whether they have passed on this same order.",
    "De cada repartidor: su última posición, vehículo y capacidad, las paradas que le quedan, el inicio y el fin previsto de su turno, cuándo recibió su última oferta y si ya ha dejado pasar ese mismo pedido.",
    "Về tài xế: vị trí mới nhất, loại xe và sức chứa, các điểm dừng còn lại, giờ bắt đầu và giờ dự kiến hết ca, lần cuối được mời, và việc họ đã bỏ qua chính đơn này hay chưa.",
  ],
  usedOrder: [
    "Of each order: who sends it, its two addresses, when it is ready, its time windows and the vehicles allowed.",
    "De cada pedido: quién lo envía, sus dos direcciones, cuándo está listo, sus franjas horarias y los vehículos admitidos.",
    "Về đơn hàng: người gửi, hai địa chỉ, giờ sẵn sàng, khung giờ và các loại xe được phép.",
  ],
  usedTravel: [
    "Travel times, estimated for each kind of vehicle from the map and the whole fleet's trips. They are the same for everyone with that vehicle.",
    "Los tiempos de viaje, estimados para cada tipo de vehículo con el mapa y los viajes de toda la flota. Son iguales para todos los que usan ese vehículo.",
    "Thời gian di chuyển, ước tính cho từng loại xe từ bản đồ và các chuyến đi của cả đội. Mọi người dùng cùng loại xe đều được tính như nhau.",
  ],

  unused: ["What is not used", "Qué datos no se usan", "Dữ liệu không được dùng"],
  unusedText: [
    "A driver's own speed, how many offers they accept, past lateness, ratings, complaints, absences, seniority, pay, name, age, sex or nationality. Nor the order's price. No profile of a driver is built.",
    "La velocidad de cada persona, cuántas ofertas acepta, retrasos anteriores, valoraciones, quejas, ausencias, antigüedad, salario, nombre, edad, sexo o nacionalidad. Tampoco el precio del pedido. No se elabora ningún perfil del repartidor.",
    "Tốc độ riêng của tài xế, tỷ lệ nhận đơn, các lần trễ trước đây, đánh giá, khiếu nại, ngày nghỉ, thâm niên, lương, tên, tuổi, giới tính hay quốc tịch. Giá của đơn cũng không. Không có hồ sơ đánh giá nào được lập về tài xế.",
  ],

  candidates: ["Who is considered", "A quién se tiene en cuenta", "Ai được xét"],
  candidatesText: ["A driver can be offered an order if all of this is true:", "Un repartidor puede recibir un pedido si se cumple todo esto:", "Tài xế có thể được mời khi đáp ứng tất cả các điều sau:"],
  onShift: ["They are on shift, and their phone has reported in the last {silence}.", "Está en turno y su móvil no lleva más de {silence} sin dar señal.", "Đang trong ca và điện thoại có gửi tín hiệu trong {silence} vừa qua."],
  inReach: ["They are within {radius} of the pickup, in a straight line.", "Está a {radius} o menos de la recogida, en línea recta.", "Cách điểm lấy hàng không quá {radius} theo đường thẳng."],
  suitable: ["Their vehicle is allowed for the order, they have room for it, and no long round to finish first.", "Su vehículo está admitido para el pedido, tiene hueco y no le queda antes una ruta larga.", "Loại xe được phép cho đơn đó, còn chỗ và không còn lộ trình dài phải đi trước."],
  noOffer: ["They have no other offer open.", "No tiene otra oferta abierta.", "Không có lời mời nào khác đang mở."],
  shortlist: [
    "Where there are many, those who could be at the pickup soonest are compared.",
    "Si son muchos, se compara a quienes podrían llegar antes a la recogida.",
    "Nếu có nhiều người, những ai có thể đến điểm lấy hàng sớm nhất sẽ được so sánh.",
  ],

  compared: ["How drivers are compared", "Cómo se compara", "Cách so sánh tài xế"],
  comparedText: [
    "Each way of sharing out the waiting orders is given a cost, and the one with the lowest total is chosen. So the nearest driver may be kept for another order that needs them more. The cost belongs to the trip, never to the person.",
    "Cada forma de repartir los pedidos en espera tiene un coste, y se elige la de menor coste total. Por eso, quien está más cerca puede quedar reservado para otro pedido que le necesita más. El coste es del viaje, nunca de la persona.",
    "Mỗi cách chia các đơn đang chờ được tính một chi phí, và cách có tổng thấp nhất sẽ được chọn. Vì vậy tài xế gần nhất có thể được dành cho đơn khác cần họ hơn. Chi phí này tính cho chuyến đi, không phải cho con người.",
  ],
  counted: ["What is counted", "Qué se cuenta", "Yếu tố được tính"],
  points: ["Cost", "Coste", "Chi phí"],
  delay: ["Each minute that a recipient waits", "Cada minuto que espera un destinatario", "Mỗi phút người nhận phải chờ"],
  approach: ["Each minute of the way to the pickup", "Cada minuto de camino a la recogida", "Mỗi phút đi đến điểm lấy hàng"],
  carrying: ["Each minute from there to the last door", "Cada minuto desde allí hasta la última entrega", "Mỗi phút từ đó đến điểm giao cuối"],
  scarcity: ["Added to those two when drivers are scarce, at most", "Se suma a esos dos si faltan repartidores, como máximo", "Cộng thêm vào hai mục trên khi thiếu tài xế, tối đa"],
  lateness: ["Each minute past the end of a time window", "Cada minuto de retraso sobre una franja horaria", "Mỗi phút trễ so với khung giờ"],
  doubt: ["Holding an order for a driver who is still busy, for each minute that it has waited", "Reservar un pedido a quien sigue ocupado, por cada minuto que lleva esperando", "Giữ đơn cho tài xế còn đang bận, tính cho mỗi phút đơn đã chờ"],
  unserved: ["Leaving an order without a driver for now, on top of its trip", "Dejar un pedido sin repartidor por ahora, además de su viaje", "Tạm để một đơn chưa có tài xế, ngoài chi phí chuyến đi"],
  ageing: ["Added to that for each minute that it has waited, so that none is forgotten", "Se suma a lo anterior por cada minuto que lleva esperando, para que ninguno se quede atrás", "Cộng thêm cho mỗi phút đơn đã chờ, để không đơn nào bị bỏ quên"],
  doors: [
    "The plan allows {pickup} at a pickup and {dropoff} at a drop-off. These are estimates, not targets.",
    "Se calculan {pickup} por recogida y {dropoff} por entrega. Son estimaciones, no objetivos.",
    "Kế hoạch dự trù {pickup} ở điểm lấy hàng và {dropoff} ở điểm giao. Đây là ước tính, không phải chỉ tiêu.",
  ],

  ahead: ["Looking ahead", "Previsión", "Tính trước"],
  aheadText: [
    "The plan includes orders that will be ready within {horizon}, which count for less the later they are. It also includes busy drivers, from the time and place at which they will finish.",
    "El plan incluye los pedidos que estarán listos en menos de {horizon}, que pesan menos cuanto más falta. También incluye a quienes están ocupados, desde la hora y el lugar en que terminarán.",
    "Kế hoạch gồm cả các đơn sẽ sẵn sàng trong vòng {horizon}; đơn càng muộn càng ít được ưu tiên. Tài xế đang bận cũng được tính, từ thời điểm và nơi họ sẽ xong việc.",
  ],
  aheadOffer: [
    "An offer goes out {lead} before its driver has to leave, or as soon as the order is ready, provided that they have room. Until then the plan can change.",
    "La oferta se envía {lead} antes de que haya que salir, o en cuanto el pedido está listo, siempre que el repartidor tenga hueco. Hasta entonces el plan puede cambiar.",
    "Lời mời được gửi {lead} trước khi tài xế cần xuất phát, hoặc ngay khi đơn sẵn sàng, miễn là tài xế còn chỗ. Trước lúc ấy kế hoạch vẫn có thể thay đổi.",
  ],

  bundles: ["Several orders in one offer", "Varios pedidos en una oferta", "Nhiều đơn trong một lời mời"],
  bundlesText: [
    "Up to {bundle} orders from the same sender and pickup are offered together when that lowers the total cost, they fit the driver's capacity, and none would miss its window. They are accepted or declined together.",
    "Se ofrecen juntos hasta {bundle} pedidos del mismo remitente y punto de recogida si así baja el coste total, caben en la capacidad del repartidor y ninguno se sale de su franja. Se aceptan o se rechazan juntos.",
    "Tối đa {bundle} đơn cùng người gửi và điểm lấy hàng được mời chung khi việc đó giảm tổng chi phí, vừa sức chứa của tài xế và không đơn nào lỡ khung giờ. Các đơn được nhận hoặc từ chối cùng nhau.",
  ],
  noBundles: ["Each automatic offer has one order.", "Cada oferta automática lleva un solo pedido.", "Mỗi lời mời tự động chỉ có một đơn."],

  fairness: ["Among equals", "En igualdad de condiciones", "Khi ngang nhau"],
  fairnessText: [
    "Of two drivers who are about as well placed, the one who has gone longer without an offer goes first. That is counted from their last offer, whatever their answer, or from the start of their shift. It outweighs at most {fairness} of a recipient's wait.",
    "Entre dos repartidores casi igual de bien situados, va primero quien lleva más tiempo sin ofertas. Se cuenta desde su última oferta, fuera cual fuera la respuesta, o desde el inicio del turno. Esta ventaja equivale como máximo a {fairness} de espera del destinatario.",
    "Giữa hai tài xế thuận tiện gần như nhau, ai lâu hơn chưa được mời sẽ được ưu tiên. Thời gian tính từ lời mời gần nhất, dù trả lời thế nào, hoặc từ đầu ca. Ưu tiên này tương đương tối đa {fairness} chờ của người nhận.",
  ],

  windows: ["Time windows", "Franjas horarias", "Khung giờ"],
  windowsText: [
    "No pickup is planned before the order is ready, and no drop-off before its window opens. An order that nobody can deliver in time is still offered. Being late has no effect on a driver's later offers.",
    "No se planifica una recogida antes de que el pedido esté listo, ni una entrega antes de que empiece su franja. Si nadie puede llegar a tiempo, el pedido se ofrece igualmente. Un retraso no afecta a las siguientes ofertas del repartidor.",
    "Không lên kế hoạch lấy hàng trước khi đơn sẵn sàng, hay giao trước khi khung giờ bắt đầu. Đơn không ai giao kịp vẫn được mời. Việc đến trễ không ảnh hưởng đến các lời mời sau của tài xế.",
  ],

  shiftEnd: ["The end of a shift", "El final del turno", "Cuối ca"],
  shiftEndText: [
    "If a shift has a planned end, an order is offered only when its drop-off is expected before then. A driver can end their shift at any time.",
    "Si el turno tiene una hora de fin prevista, solo se ofrecen pedidos cuya entrega se espera antes de esa hora. El repartidor puede terminar su turno en cualquier momento.",
    "Nếu ca có giờ kết thúc dự kiến, đơn chỉ được mời khi dự kiến giao xong trước giờ đó. Tài xế có thể kết thúc ca bất cứ lúc nào.",
  ],

  declining: ["Declining, or not answering", "Rechazar o no responder", "Từ chối hoặc không trả lời"],
  decliningText: [
    "A driver has {ttl} to answer. If they decline or the time runs out, that order goes to someone else. Once everyone who is free or nearly so has been asked, it waits {pause} and goes round again.",
    "Hay {ttl} para responder. Si se rechaza o se agota el tiempo, ese pedido pasa a otra persona. Cuando se ha preguntado a todos los que están libres o a punto de estarlo, espera {pause} y se vuelve a ofrecer.",
    "Tài xế có {ttl} để trả lời. Nếu từ chối hoặc hết giờ, đơn đó chuyển sang người khác. Khi đã hỏi hết những người đang rảnh hoặc sắp rảnh, đơn chờ {pause} rồi được mời lại.",
  ],
  noPenalty: [
    "There is no automatic penalty, no score and no block. The answer is written in the order's history, which staff can read.",
    "No hay penalización automática, puntuación ni bloqueo. La respuesta queda en el historial del pedido, que la oficina puede consultar.",
    "Không có hình phạt tự động, không chấm điểm và không bị chặn. Câu trả lời được ghi vào lịch sử của đơn, văn phòng có thể xem.",
  ],

  people: ["People have the last word", "La última palabra es de las personas", "Con người quyết định cuối cùng"],
  peopleText: [
    "Staff can offer, assign, reassign or take back any order, whatever the program proposes. The order's history says who did.",
    "La oficina puede ofrecer, asignar, reasignar o retirar cualquier pedido, proponga lo que proponga el programa. El historial del pedido indica quién lo hizo.",
    "Văn phòng có thể mời, phân công, đổi tài xế hoặc thu hồi bất kỳ đơn nào, bất kể chương trình đề xuất gì. Lịch sử của đơn ghi rõ ai đã làm.",
  ],
  record: [
    "Every automatic offer keeps the drivers who came closest, their times and why one was chosen. Staff can look this up when someone asks about an offer.",
    "Cada oferta automática guarda a los repartidores que quedaron más cerca, sus tiempos y el motivo de la elección. La oficina puede consultarlo si alguien pregunta por una oferta.",
    "Mỗi lời mời tự động đều lưu các tài xế sát nhất, thời gian của họ và lý do lựa chọn. Văn phòng có thể tra cứu khi có người hỏi về một lời mời.",
  ],

  positions: ["Positions", "Posiciones", "Vị trí"],
  positionsText: [
    "They are recorded only during a shift, kept for {n} day, and then deleted.|They are recorded only during a shift, kept for {n} days, and then deleted.",
    "Solo se registran durante el turno, se guardan {n} día y después se borran.|Solo se registran durante el turno, se guardan {n} días y después se borran.",
    "Chỉ được ghi trong ca, lưu {n} ngày rồi xóa.",
  ],

  law: [
    "In Spain, workers' representatives have a right to be informed of these parameters and rules (Estatuto de los Trabajadores, art. 64.4.d).",
    "La representación de las personas trabajadoras tiene derecho a ser informada de estos parámetros y reglas (art. 64.4.d del Estatuto de los Trabajadores).",
    "Tại Tây Ban Nha, đại diện người lao động có quyền được thông tin về các tham số và quy tắc này (Estatuto de los Trabajadores, điều 64.4.d).",
  ],
});
