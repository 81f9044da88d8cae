package messages

import (
	"context"

	"reparto/internal/auth"
	"reparto/internal/fault"
)

const (
	setupName = "setup"
	// Mask stands for a secret in an answer. In a request it keeps the stored one.
	Mask = "********"
)

// Channel is a way to reach someone.
type Channel string

// The channels.
const (
	Email Channel = "email"
	SMS   Channel = "sms"
)

// Setup is how messages are sent. A channel that is absent is off.
type Setup struct {
	Preferences
	Email *Relay   `json:"email,omitempty"`
	SMS   *Gateway `json:"sms,omitempty"`
}

// Preferences hold for every channel.
type Preferences struct {
	Language  string   `json:"language,omitempty" enum:"en,es,vi" doc:"For alerts, and recipients who have none; by default the country's"`
	AlertsTo  []string `json:"alerts_to,omitempty" maxItems:"20" doc:"By default the admins"`
	AlertsOff bool     `json:"alerts_off,omitempty"`
}

// Setup returns the setup with its secrets masked.
func (p *Post) Setup(context.Context, auth.Caller, struct{}) (Setup, error) {
	return p.setup.Load().masked(), nil
}

func (s Setup) masked() Setup {
	if s.Email != nil && s.Email.Password != "" {
		s.Email = new(*s.Email)
		s.Email.Password = Mask
	}
	if s.SMS != nil {
		s.SMS = s.SMS.withSecrets(func(_, _ string) string { return Mask })
	}
	return s
}

func (p *Post) change(ctx context.Context, edit func(*Setup) error) (Setup, error) {
	p.changing.Lock()
	defer p.changing.Unlock()
	setup := *p.setup.Load()
	if err := edit(&setup); err != nil {
		return Setup{}, err
	}
	if err := p.store(ctx, setupName, &setup); err != nil {
		return Setup{}, err
	}
	p.setup.Store(&setup)
	return setup.masked(), nil
}

// SetPreferences replaces them.
func (p *Post) SetPreferences(ctx context.Context, _ auth.Caller, wanted Preferences) (Setup, error) {
	for _, address := range wanted.AlertsTo {
		if !isEmail(address) {
			return Setup{}, fault.Invalid("alerts_to", "%.80q is not an email address; give each as name@example.com", address)
		}
	}
	return p.change(ctx, func(s *Setup) error { s.Preferences = wanted; return nil })
}

// SetEmail turns email on, or changes how it is sent.
func (p *Post) SetEmail(ctx context.Context, _ auth.Caller, r Relay) (Setup, error) {
	return p.change(ctx, func(s *Setup) (err error) { s.Email, err = r.replacing(s.Email); return err })
}

// SetSMS turns SMS on, or changes how it is sent.
func (p *Post) SetSMS(ctx context.Context, _ auth.Caller, g Gateway) (Setup, error) {
	return p.change(ctx, func(s *Setup) (err error) { s.SMS, err = g.replacing(s.SMS); return err })
}

// RemoveEmail turns email off, and forgets its secret.
func (p *Post) RemoveEmail(ctx context.Context, _ auth.Caller, _ struct{}) (Setup, error) {
	return p.change(ctx, func(s *Setup) error { s.Email = nil; return nil })
}

// RemoveSMS turns SMS off, and forgets its secrets.
func (p *Post) RemoveSMS(ctx context.Context, _ auth.Caller, _ struct{}) (Setup, error) {
	return p.change(ctx, func(s *Setup) error { s.SMS = nil; return nil })
}

// errRetype keeps a secret from being read by pointing its channel at another server.
func errRetype(field string) error {
	return fault.Invalid(field, "type the value in place of %s: a stored one is kept only under the same name, for the same server", Mask)
}
