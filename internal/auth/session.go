package auth

import (
	"cmp"
	"context"
	"strings"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/page"
)

// SessionLifetime is how long a browser stays signed in.
const SessionLifetime = 30 * 24 * time.Hour

// Session is a key that a member holds in one browser.
type Session struct {
	ID        KeyID      `json:"id"`
	Member    MemberID   `json:"member_id"`
	Browser   string     `json:"browser" doc:"Its User-Agent"`
	CreatedAt clock.Time `json:"created_at"`
	ExpiresAt clock.Time `json:"expires_at"`
	Current   bool       `json:"current" doc:"Whether it made this request"`
	Secret    string     `json:"-"`
}

const sessionColumns = `id, member_id, name, created_at, expires_at`

func (s *Session) fields() []any {
	return []any{&s.ID, &s.Member, &s.Browser, &s.CreatedAt, &s.ExpiresAt}
}

// Visitor is where an attempt to sign in comes from.
type Visitor struct{ Address, Browser string }

// Credentials sign a member in.
type Credentials struct {
	Email    string `json:"email" maxLength:"200"`
	Password string `json:"password" maxLength:"200"`
}

func errCredentials(field string) error {
	return fault.Invalid(field, "the email address or the password is wrong").WithCode("wrong_password")
}

// verify blames field for a wrong password.
func (k *Keys) verify(ctx context.Context, from Visitor, email, password, field string) (Member, error) {
	email = foldEmail(email)
	if !k.throttle.allows(email, from, k.clock()) {
		return Member{}, fault.New(fault.KindThrottled, "there have been too many wrong passwords; wait a minute")
	}
	m, err := readMember(k.db.Reader(ctx), `email = $1 AND NOT disabled`, email)
	if err != nil && fault.As(err) == nil {
		return m, err
	}
	if right, err := k.matches(ctx, password, m.passwordHash); err != nil || !right {
		return m, cmp.Or(err, errCredentials(field))
	}
	k.throttle.forgive(email, from)
	return m, nil
}

// SignIn starts a session.
func (k *Keys) SignIn(ctx context.Context, from Visitor, c Credentials) (s Session, err error) {
	seen, err := k.verify(ctx, from, c.Email, c.Password, "password")
	if err != nil {
		return s, err
	}
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		if err := lockStaff(tx); err != nil {
			return err
		}
		m, err := readMember(tx, `id = $1 AND password_hash = $2 AND NOT disabled`, seen.ID, seen.passwordHash)
		if fault.As(err) != nil {
			return errCredentials("password") // it was changed meanwhile
		}
		if err == nil {
			s, err = k.startSession(tx, m, from)
		}
		return err
	})
	return s, err
}

func (k *Keys) startSession(tx *db.Tx, m Member, from Visitor) (Session, error) {
	browser := strings.ToValidUTF8(from.Browser[:min(len(from.Browser), 300)], "")
	key := Key{Role: m.Role, Name: browser, Merchant: m.Merchant, member: m.ID, expiresAt: k.clock().Add(SessionLifetime)}
	secret, err := k.Issue(tx, &key)
	return Session{key.ID, m.ID, browser, key.CreatedAt, key.expiresAt, true, secret}, err
}

func (k *Keys) endSessions(tx *db.Tx, id MemberID, spared KeyID) error {
	if err := tx.Exec(`DELETE FROM keys WHERE member_id = $1 AND id <> $2`, id, spared); err != nil {
		return err
	}
	return k.revoked(tx)
}

// Sessions lists the caller's own, or everyone's for an admin.
func (k *Keys) Sessions(ctx context.Context, caller Caller, r page.Request) (page.Of[Session], error) {
	after, err := page.After[KeyID](r)
	if err != nil {
		return page.Of[Session]{}, err
	}
	sessions, err := db.All(k.db.Reader(ctx), (*Session).fields, `SELECT `+sessionColumns+` FROM keys
		WHERE member_id IS NOT NULL AND ($1 OR member_id = $2) AND revoked_at = 0 AND expires_at > $3 AND id > $4 ORDER BY id LIMIT $5`,
		caller.Role == Admin, caller.Member, k.clock(), after, r.Limit+1)
	if err != nil {
		return page.Of[Session]{}, err
	}
	for i := range sessions {
		sessions[i].Current = sessions[i].ID == caller.Key
	}
	return page.Cut(r, sessions, func(s Session) KeyID { return s.ID })
}

// EndSession signs a browser out: the caller's own, which may be written "current", or for an admin anyone's.
func (k *Keys) EndSession(ctx context.Context, caller Caller, id KeyID) (s Session, err error) {
	if id == "current" {
		id = caller.Key
	}
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		s, err = db.One(tx, (*Session).fields, `DELETE FROM keys WHERE id = $1 AND member_id IS NOT NULL AND ($2 OR member_id = $3) RETURNING `+sessionColumns,
			id, caller.Role == Admin, caller.Member)
		if err != nil {
			return db.Found(err, "session")
		}
		return k.revoked(tx)
	})
	s.Current = id == caller.Key
	return s, err
}
