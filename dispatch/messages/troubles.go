package messages

import (
	"cmp"
	"context"
	"strings"

	"reparto/dispatch"
	"reparto/internal/clock"
	"reparto/internal/disk"
	"reparto/queue"
)

const (
	ordersListed = 20
	// The disk is low this many default reserves short of the reserve, where uploads stop.
	earlyWarning = 2
)

var (
	unacceptedSubject = phrase{"Orders that no driver has taken: %d", "Pedidos que ningún repartidor acepta: %d", "Đơn chưa có tài xế nhận: %d"}
	unacceptedText    = phrase{"Assign them by hand, or put more drivers on shift.", "Asígnalos a mano o pon más repartidores de turno.", "Hãy giao thủ công hoặc thêm tài xế vào ca."}
	unacceptedLine    = phrase{"%s, created %s", "%s, creado el %s", "%s, tạo lúc %s"}
	unacceptedMore    = phrase{"And %d more.", "Y %d más.", "Và %d đơn khác."}

	growingSubject = phrase{"The photo backlog keeps growing", "La cola de fotos no deja de crecer", "Hàng đợi ảnh liên tục tăng"}
	growingText    = phrase{
		"Photos waiting: %d. A day brings more than the workers can do. Raise their number to at least %d.",
		"Fotos en espera: %d. Cada día llegan más de las que se pueden procesar. Sube el número de procesos al menos a %d.",
		"Số ảnh đang chờ: %d. Mỗi ngày có nhiều ảnh hơn mức xử lý được. Hãy tăng số luồng xử lý lên ít nhất %d.",
	}
	stalledSubject = phrase{"Photos are not being processed", "Las fotos no se están procesando", "Ảnh không được xử lý"}
	stalledText    = phrase{
		"Photos waiting: %d, the oldest for %.0f min. None is lost. The server's log gives the cause.",
		"Fotos en espera: %d, la más antigua desde hace %.0f min. No se ha perdido ninguna. La causa está en el registro del servidor.",
		"Số ảnh đang chờ: %d, ảnh cũ nhất đã chờ %.0f phút. Không ảnh nào bị mất. Nhật ký máy chủ có ghi nguyên nhân.",
	}

	diskSubject = phrase{"The server's disk is nearly full", "El disco del servidor está casi lleno", "Ổ đĩa máy chủ sắp đầy"}
	diskText    = phrase{
		"%d MB are free in %s. Below %d MB, photos are refused. Free some space, enlarge the disk, or keep photos for less time.",
		"Quedan %d MB libres en %s. Por debajo de %d MB se rechazan las fotos. Libera espacio, amplía el disco o guarda las fotos menos tiempo.",
		"Còn trống %d MB trong %s. Dưới %d MB, ảnh sẽ bị từ chối. Hãy giải phóng dung lượng, mở rộng ổ đĩa hoặc rút ngắn thời gian lưu ảnh.",
	}
)

func (p *Post) unaccepted(ctx context.Context) (t trouble, err error) {
	w := p.wording("")
	lines := []string{w.of(unacceptedText)}
	var id, reference string
	var created clock.Time
	// The first condition is the index's.
	err = p.DB.Reader(ctx).Each([]any{&id, &reference, &created}, func() error {
		if t.causes = append(t.causes, id); len(t.causes) <= ordersListed {
			lines = append(lines, w.of(unacceptedLine, cmp.Or(oneLine(reference, 60), id), w.moment(created))+"\n"+p.Desk.PublicURL+"/console/orders/"+id)
		}
		return nil
	}, `SELECT id, reference, created_at FROM orders WHERE attention <> '[]' AND attention LIKE $1 ORDER BY id`, `%"`+string(dispatch.Unaccepted)+`"%`)
	if more := len(t.causes) - ordersListed; more > 0 {
		lines = append(lines, w.of(unacceptedMore, more))
	}
	t.letter = letter{subject: w.of(unacceptedSubject, len(t.causes)), body: strings.Join(lines, "\n\n")}
	return t, err
}

func (p *Post) photoBacklog(ctx context.Context) (trouble, error) {
	b, err := p.Photos.Backlog(ctx)
	if err != nil {
		return trouble{}, err
	}
	return p.backlogTrouble(b), nil
}

func (p *Post) backlogTrouble(b queue.Backlog) trouble {
	w, waiting := p.wording(""), b.Pending+b.Running
	var l letter
	switch b.Outlook {
	case queue.Growing:
		l = letter{subject: w.of(growingSubject), body: w.of(growingText, waiting, *b.WorkersForDay)}
	case queue.Stalled:
		l = letter{subject: w.of(stalledSubject), body: w.of(stalledText, waiting, b.OldestAge/60)}
	default:
		return trouble{}
	}
	l.body += "\n\n" + p.Desk.PublicURL + "/console/photos"
	return trouble{[]string{"backlog"}, l}
}

// lowDisk never asks the database. Reaching the reserve is a cause of its own, and so is told without waiting for a reminder.
func (p *Post) lowDisk(measure func(dir string) (free, total uint64, err error)) func(context.Context) (trouble, error) {
	return func(context.Context) (trouble, error) {
		free, total, err := measure(p.DataDir)
		reserve, w := max(disk.Reserve(total), p.Photos.Reserve(total)), p.wording("")
		if err != nil || free >= reserve+earlyWarning*disk.Reserve(total) {
			return trouble{}, err
		}
		t := trouble{[]string{"low"}, letter{subject: w.of(diskSubject), body: w.of(diskText, free/1e6, p.DataDir, reserve/1e6)}}
		if free <= reserve {
			t.causes = append(t.causes, "at the reserve")
		}
		return t, nil
	}
}
