package messages

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	netmail "net/mail"
	"net/textproto"
	"regexp"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"reparto/internal/fault"
	"reparto/internal/outbound"
)

const smtpTimeout = 20 * time.Second

// Relay is the SMTP server that takes the company's email.
type Relay struct {
	Host        string `json:"host" minLength:"1" maxLength:"253"`
	Port        int    `json:"port,omitempty" minimum:"1" maximum:"65535" doc:"By default 587 for starttls, 465 for tls and 25 for none"`
	Security    string `json:"security,omitempty" enum:"starttls,tls,none" doc:"By default starttls, which the server must then offer"`
	Certificate string `json:"certificate,omitempty" maxLength:"20000" doc:"PEM, to trust in place of the system's authorities"`
	Username    string `json:"username,omitempty" maxLength:"200"`
	Password    string `json:"password,omitempty" maxLength:"1000" doc:"Answered as ********, which keeps it when sent back"`
	From        string `json:"from" maxLength:"200" doc:"An address; the company's name is shown beside it"`
	Updates     []Kind `json:"updates" required:"false" enum:"on_its_way,failed,new_day,delivered" maxItems:"4" doc:"What recipients are sent; by default all"`
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

// replacing checks r and fills in its defaults.
func (r Relay) replacing(old *Relay) (*Relay, error) {
	r.Security = cmp.Or(r.Security, "starttls")
	r.Port = cmp.Or(r.Port, map[string]int{"starttls": 587, "tls": 465, "none": 25}[r.Security])
	if r.Updates == nil {
		r.Updates = []Kind{OnItsWay, AttemptFailed, NewDay, Delivered}
	}
	switch {
	case !hostName.MatchString(r.Host):
		return nil, fault.Invalid("host", "give only a name or an IPv4 address, such as smtp.example.com")
	case !isEmail(r.From):
		return nil, fault.Invalid("from", "give only an address, such as deliveries@example.com")
	case r.Certificate != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(r.Certificate)):
		return nil, fault.Invalid("certificate", "give a certificate as PEM, from its BEGIN CERTIFICATE line to its END")
	case r.Password != "" && r.Username == "":
		return nil, fault.Invalid("username", "give the name that goes with the password")
	case r.Password != Mask:
	case old == nil || old.Host != r.Host || old.Port != r.Port || old.Security != r.Security || old.Certificate != r.Certificate:
		return nil, errRetype("password")
	default:
		r.Password = old.Password
	}
	return &r, nil
}

// isEmail takes one bare address, so never a list, a name or a line break.
func isEmail(text string) bool {
	address, err := netmail.ParseAddress(text)
	return err == nil && address.Address == text && len(text) <= 254
}

func (r *Relay) send(ctx context.Context, id ID, company, to string, l letter) *failure {
	if !isEmail(to) {
		return &failure{cause: "this is not an email address", final: true}
	}
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(&netmail.Address{Name: oneLine(company, 100), Address: r.From})
	msg.ToMailAddress(&netmail.Address{Address: to})
	msg.Subject(oneLine(l.subject, 200))
	// The same on every try, so that a mailbox can drop a repeat.
	msg.SetMessageIDWithValue(string(id) + r.From[strings.LastIndex(r.From, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, l.body)

	err := r.transmit(ctx, msg)
	if err == nil || msg.IsDelivered() {
		return nil
	}
	code := 0
	if refusal, ok := errors.AsType[*mail.SendError](err); ok {
		code = refusal.ErrorCode()
	} else if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		code = refusal.Code
	}
	summary := "the mail server could not be used"
	if code != 0 {
		summary = "the mail server refused it"
	}
	secrets := []string{r.Password, base64Of(r.Password), base64Of("\x00" + r.Username + "\x00" + r.Password)}
	return failed(summary, err.Error(), code >= 500, secrets)
}

func (r *Relay) transmit(ctx context.Context, msg *mail.Msg) error {
	ctx, hangUp := context.WithTimeout(ctx, 2*smtpTimeout)
	defer hangUp()
	secure := &tls.Config{ServerName: r.Host, MinVersion: tls.VersionTLS12}
	if r.Certificate != "" {
		secure.RootCAs = x509.NewCertPool()
		secure.RootCAs.AppendCertsFromPEM([]byte(r.Certificate))
	}
	dialer := outbound.Dialer(outbound.Nearby)
	dial, policy, logins := dialer.DialContext, mail.NoTLS, []mail.SMTPAuthType{mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthCramMD5}
	switch r.Security {
	case "starttls":
		policy = mail.TLSMandatory
	case "tls":
		dial = (&tls.Dialer{NetDialer: dialer, Config: secure}).DialContext
	default:
		logins = []mail.SMTPAuthType{mail.SMTPAuthCramMD5, mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc}
	}
	options := []mail.Option{
		mail.WithTLSPolicy(policy), mail.WithTLSConfig(secure), mail.WithPort(r.Port), mail.WithTimeout(smtpTimeout),
		mail.WithDialContextFunc(func(dialing context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(dialing, network, address)
			if err == nil { // the library leaves it open after a failed greeting or login
				context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		}),
	}
	if r.Username != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(logins...), mail.WithUsername(r.Username), mail.WithPassword(r.Password))
	}
	client, err := mail.NewClient(r.Host, options...)
	if err != nil {
		return err
	}
	return client.DialAndSendWithContext(ctx, msg)
}
