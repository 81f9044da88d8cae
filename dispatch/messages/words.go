package messages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"reparto/dispatch"
	"reparto/internal/clock"
)

// letter is a message in words. It is plain text, so nobody's text can become markup.
type letter struct {
	subject, body string
	short         string // for SMS
}

// phrase is a format in English, Spanish and Vietnamese.
type phrase [3]string

var languages = []string{"en", "es", "vi"}

// The short forms keep to the GSM alphabet, since one letter outside it cuts an SMS from 160 characters to 70.
var updateWords = map[Kind]struct{ subject, short phrase }{
	OnItsWay: {
		phrase{"Your order is on its way", "Tu pedido va de camino", "Đơn hàng của bạn đang được giao"},
		phrase{"Your order is on its way.", "Tu pedido va de camino.", "Don hang cua ban dang duoc giao."},
	},
	AttemptFailed: {
		phrase{"We could not deliver your order", "No hemos podido entregar tu pedido", "Chúng tôi chưa giao được đơn hàng của bạn"},
		phrase{"We could not deliver your order.", "No pudimos entregar tu pedido.", "Chua giao duoc don hang cua ban."},
	},
	NewDay: {
		phrase{"Your order has a new delivery day", "Tu pedido tiene nueva fecha de entrega", "Đơn hàng của bạn có ngày giao mới"},
		phrase{"Your delivery has moved.", "Tu entrega ha cambiado.", "Don hang cua ban doi ngay giao."},
	},
	Delivered: {
		phrase{"Your order has been delivered", "Tu pedido se ha entregado", "Đơn hàng của bạn đã được giao"},
		phrase{"Your order has been delivered.", "Tu pedido se ha entregado.", "Don hang cua ban da duoc giao."},
	},
}

var (
	dayLayout   = phrase{"Mon 2 Jan", "02/01", "02/01"}
	shortDay    = phrase{"New day: %s.", "Nueva fecha: %s.", "Ngay moi: %s."}
	senderLine  = phrase{"From: %s", "De: %s", "Người gửi: %s"}
	orderLine   = phrase{"Reference: %s", "Referencia: %s", "Mã đơn: %s"}
	timeLine    = phrase{"When: %s", "Cuándo: %s", "Thời gian: %s"}
	dayLine     = phrase{"New delivery day: %s", "Nueva fecha de entrega: %s", "Ngày giao mới: %s"}
	afterLine   = phrase{"Not before: %s", "No antes de: %s", "Không trước: %s"}
	beforeLine  = phrase{"Due by: %s", "Previsto antes de: %s", "Dự kiến trước: %s"}
	linkLine    = phrase{"See your delivery:", "Consulta tu entrega:", "Xem đơn hàng của bạn:"}
	pinLinkLine = phrase{"The driver will ask for the PIN on this page:", "El repartidor te pedirá el PIN de esta página:", "Tài xế sẽ hỏi mã PIN trên trang này:"}

	trialSubject = phrase{"A trial from Reparto", "Prueba de Reparto", "Thư thử từ Reparto"}
	trialText    = phrase{"Reparto can send you messages.", "Reparto puede enviarte mensajes.", "Reparto gui duoc tin nhan cho ban."}
)

// wording writes for one reader.
type wording struct {
	language int
	zone     *time.Location
}

// wording uses the language given, else the configured one, else the country's, else English.
func (p *Post) wording(chosen string) wording {
	company := p.Settings.Get()
	spoken, _ := language.Make("und-" + company.Country).Base()
	return wording{max(0, slices.Index(languages, cmp.Or(chosen, p.setup.Load().Language, spoken.String()))), company.Location()}
}

func (w wording) of(p phrase, values ...any) string { return fmt.Sprintf(p[w.language], values...) }

func (w wording) day(t clock.Time) string { return t.UTC().In(w.zone).Format(dayLayout[w.language]) }

func (w wording) moment(t clock.Time) string { return w.day(t) + t.UTC().In(w.zone).Format(", 15:04") }

func (p *Post) updateLetter(m Message, o *dispatch.Order, merchant string) letter {
	w, words, link, company := p.wording(o.Dropoff.Language), updateWords[m.Kind], p.Desk.Link(o), p.Settings.Get().Name
	l := letter{subject: w.of(words.subject), short: w.of(words.short)}
	lines := []string{l.subject + ".", ""}
	add := func(line phrase, value string) {
		if value = oneLine(value, 100); value != "" {
			lines = append(lines, w.of(line, value))
		}
	}
	add(senderLine, merchant)
	add(orderLine, o.Reference)
	if m.Kind == AttemptFailed || m.Kind == Delivered {
		add(timeLine, w.moment(m.OccurredAt))
	}
	if m.Day != "" {
		day := w.day(m.Day.At(0, w.zone))
		add(dayLine, day)
		l.short += " " + w.of(shortDay, day)
	}
	invitation := linkLine
	if m.Kind == OnItsWay {
		if o.Dropoff.After > p.Clock() {
			add(afterLine, w.moment(o.Dropoff.After))
		}
		if o.Dropoff.Before > p.Clock() {
			add(beforeLine, w.moment(o.Dropoff.Before))
		}
		if slices.Contains(o.Proof, dispatch.ByPIN) {
			invitation = pinLinkLine
		}
	}
	lines = append(lines, "", w.of(invitation), link+"?lang="+languages[w.language], "", oneLine(company, 100))
	l.body, l.short = strings.Join(lines, "\n"), l.short+" "+link
	if name := oneLine(cmp.Or(company, merchant), 24); name != "" {
		l.short = name + ": " + l.short
	}
	return l
}
