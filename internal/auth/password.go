package auth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"reparto/internal/db"
	"reparto/internal/fault"
)

const (
	linkLifetime     = 72 * time.Hour
	shortestPassword = 10
)

// hashPassword uses Argon2id at the cost that OWASP names first. Passwords are
// normalised, since keyboards differ in how they compose an accent.
func (k *Keys) hashPassword(ctx context.Context, field, password string) (string, error) {
	if utf8.RuneCountInString(password) < shortestPassword {
		return "", fault.Invalid(field, "use at least %d characters, such as three words", shortestPassword).WithCode("password_short")
	}
	if err := k.hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer k.hashing.Release(1)
	return argon2id.CreateHash(norm.NFKC.String(password), &argon2id.Params{Memory: 46 << 10, Iterations: 1, Parallelism: 1, SaltLength: 16, KeyLength: 32})
}

// matches takes as long when there is no hash, so that its time does not tell who has an account.
func (k *Keys) matches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := k.hashPassword(ctx, "", "there is no such account")
		return false, err
	}
	if err := k.hashing.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer k.hashing.Release(1)
	return argon2id.ComparePasswordAndHash(norm.NFKC.String(password), hash)
}

// setPassword spends the member's link, and ends every session but one.
func (k *Keys) setPassword(tx *db.Tx, id MemberID, hash string, spared KeyID) error {
	if err := tx.Exec(`UPDATE staff SET password_hash = $2, link_expires_at = 0 WHERE id = $1`, id, hash); err != nil {
		return err
	}
	return k.endSessions(tx, id, spared)
}

func errLink() error {
	return fault.Invalid("token", "this link is wrong, used or expired; ask for a new one").WithCode("invalid_link")
}

// SetupLink returns the link that creates the owner, or nothing once there is an admin.
// It lasts until it is used, or this process ends.
func (k *Keys) SetupLink(ctx context.Context, publicURL string) (string, error) {
	if owned, err := hasAdmin(k.db.Reader(ctx)); err != nil || owned {
		return "", err
	}
	return publicURL + "/console/setup#" + k.setupSecret, nil
}

func hasAdmin(tx *db.Tx) (bool, error) {
	return db.Value[bool](tx, `SELECT count(*) > 0 FROM staff WHERE role = 'admin' AND password_hash <> ''`)
}

// PasswordChoice sets a password by a link.
type PasswordChoice struct {
	Token    string `json:"token" maxLength:"100" doc:"What follows the # in the link"`
	Password string `json:"password" maxLength:"200" doc:"At least 10 characters"`
}

// Owner is the first account.
type Owner struct {
	PasswordChoice
	Name  string `json:"name" minLength:"1" maxLength:"200"`
	Email string `json:"email" minLength:"1" maxLength:"200"`
}

// SetUp creates the owner, and signs them in.
func (k *Keys) SetUp(ctx context.Context, from Visitor, o Owner) (s Session, err error) {
	if subtle.ConstantTimeCompare([]byte(o.Token), []byte(k.setupSecret)) == 0 {
		return s, errLink()
	}
	hash, err := k.hashPassword(ctx, "password", o.Password)
	if err != nil {
		return s, err
	}
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		if err := lockStaff(tx); err != nil {
			return err
		}
		if owned, err := hasAdmin(tx); err != nil || owned {
			return cmp.Or(err, errLink())
		}
		m, err := k.addMember(tx, NewMember{Name: o.Name, Email: o.Email, Role: Admin})
		if err == nil {
			s, err = k.startWith(tx, m, hash, from)
		}
		return err
	})
	return s, err
}

// ChoosePassword spends a link, and signs its member in.
func (k *Keys) ChoosePassword(ctx context.Context, from Visitor, c PasswordChoice) (s Session, err error) {
	linked := func(tx *db.Tx) (Member, error) {
		m, err := readMember(tx, `link_hash = $1 AND link_expires_at > $2 AND NOT disabled`, Hash(c.Token), k.clock())
		if fault.As(err) != nil {
			err = errLink()
		}
		return m, err
	}
	// Anyone may call this, so nothing dear is done until the link is known to be real.
	if _, err := linked(k.db.Reader(ctx)); err != nil {
		return s, err
	}
	hash, err := k.hashPassword(ctx, "password", c.Password)
	if err != nil {
		return s, err
	}
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		if err := lockStaff(tx); err != nil {
			return err
		}
		m, err := linked(tx)
		if err == nil {
			s, err = k.startWith(tx, m, hash, from)
		}
		return err
	})
	return s, err
}

func (k *Keys) startWith(tx *db.Tx, m Member, passwordHash string, from Visitor) (Session, error) {
	if err := k.setPassword(tx, m.ID, passwordHash, ""); err != nil {
		return Session{}, err
	}
	tx.AfterCommit(func() { k.throttle.forgive(m.Email, from) })
	return k.startSession(tx, m, from)
}

// PasswordChange replaces a password that its member still knows.
type PasswordChange struct {
	Current  string `json:"current" maxLength:"200"`
	Password string `json:"password" maxLength:"200" doc:"At least 10 characters"`
}

// ChangePassword ends the member's other sessions.
func (k *Keys) ChangePassword(ctx context.Context, caller Caller, from Visitor, c PasswordChange) (Member, error) {
	m, err := k.Member(ctx, caller)
	if err != nil {
		return m, err
	}
	if _, err := k.verify(ctx, from, m.Email, c.Current, "current"); err != nil {
		return m, err
	}
	hash, err := k.hashPassword(ctx, "password", c.Password)
	if err != nil {
		return m, err
	}
	return m, k.db.Write(ctx, func(tx *db.Tx) error {
		if err := lockStaff(tx); err != nil {
			return err
		}
		return k.setPassword(tx, m.ID, hash, caller.Key)
	})
}
