package auth

import (
	"cmp"
	"context"
	"net/mail"
	"strings"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
)

// MemberID identifies a member of staff.
type MemberID string

// Member is a person who signs in to the console: one of the staff, or of a merchant's people.
type Member struct {
	ID        MemberID     `json:"id"`
	Name      string       `json:"name"`
	Email     string       `json:"email"`
	Role      Role         `json:"role" enum:"admin,dispatcher,merchant"`
	Merchant  ids.Merchant `json:"merchant_id,omitempty"`
	Disabled  bool         `json:"disabled"`
	Invited   bool         `json:"invited" doc:"Has not yet chosen a password"`
	CreatedAt clock.Time   `json:"created_at"`
	Link      string       `json:"link,omitempty" doc:"Where they choose a password. It works once, for 3 days, and is shown only when it is made"`

	passwordHash string
}

const memberColumns = `id, name, email, role, merchant_id, disabled, password_hash = '', created_at, password_hash`

func (m *Member) fields() []any {
	return []any{&m.ID, &m.Name, &m.Email, &m.Role, db.Null(&m.Merchant), &m.Disabled, &m.Invited, &m.CreatedAt, &m.passwordHash}
}

func readMember(tx *db.Tx, where string, args ...any) (Member, error) {
	m, err := db.One(tx, (*Member).fields, `SELECT `+memberColumns+` FROM staff WHERE `+where, args...)
	return m, db.Found(err, "member of staff")
}

// lockStaff makes changes to the staff take turns, so that none can leave the company with no admin or two owners.
func lockStaff(tx *db.Tx) error {
	_, err := tx.Advance("staff", 1)
	return err
}

// NewMember asks for an account.
type NewMember struct {
	Name     string       `json:"name" minLength:"1" maxLength:"200"`
	Email    string       `json:"email" minLength:"1" maxLength:"200" doc:"What they sign in with. Admins get alerts there, once email is set up"`
	Role     Role         `json:"role" enum:"admin,dispatcher,merchant"`
	Merchant ids.Merchant `json:"merchant_id,omitempty" maxLength:"100" doc:"With the role merchant: whose login it is"`
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func (k *Keys) addMember(tx *db.Tx, n NewMember) (Member, error) {
	m := Member{ID: ids.New[MemberID]("stf"), Name: strings.TrimSpace(n.Name), Email: foldEmail(n.Email), Role: n.Role, Merchant: n.Merchant, Invited: true, CreatedAt: k.clock()}
	if m.Name == "" {
		return m, fault.Invalid("name", "give the person's name")
	}
	if address, err := mail.ParseAddress(m.Email); err != nil || address.Address != m.Email {
		return m, fault.Invalid("email", "give an address such as ana@example.com")
	}
	if (m.Role == Merchant) != (m.Merchant != "") || m.Merchant != "" && fault.As(MerchantExists(tx, m.Merchant)) != nil {
		return m, fault.Invalid("merchant_id", "a login with the role merchant, and no other, needs the id of a merchant")
	}
	added, err := tx.Count(`INSERT INTO staff (id, name, email, role, merchant_id, disabled, created_at, password_hash, link_expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, '', 0) ON CONFLICT (email) DO NOTHING`, m.ID, m.Name, m.Email, m.Role, db.Null(&m.Merchant), false, m.CreatedAt)
	if err == nil && added == 0 {
		err = fault.Invalid("email", "someone already signs in with this address").WithCode("email_taken")
	}
	return m, err
}

// Invite adds a member, who chooses a password at the link.
func (k *Keys) Invite(ctx context.Context, publicURL string, n NewMember) (Member, error) {
	return k.withLink(ctx, publicURL, func(tx *db.Tx) (Member, error) { return k.addMember(tx, n) })
}

// Recover makes a new link for the member with an id or an email address. The old password works until the link is used.
func (k *Keys) Recover(ctx context.Context, publicURL, who string) (Member, error) {
	return k.withLink(ctx, publicURL, func(tx *db.Tx) (Member, error) {
		m, err := readMember(tx, `id = $1 OR email = $1`, foldEmail(who))
		if err == nil && m.Disabled {
			err = fault.Conflict("member_disabled", "this account is disabled; an admin must enable it first")
		}
		return m, err
	})
}

func (k *Keys) withLink(ctx context.Context, publicURL string, member func(*db.Tx) (Member, error)) (Member, error) {
	return once.WriteSecret(ctx, k.db, member, func(tx *db.Tx, m *Member, _ bool) error {
		secret, hash := NewSecret("")
		m.Link = publicURL + "/console/password#" + secret
		return tx.Exec(`UPDATE staff SET link_hash = $2, link_expires_at = $3 WHERE id = $1`, m.ID, hash, k.clock().Add(linkLifetime))
	})
}

// MemberFilter chooses whose people are listed.
type MemberFilter struct {
	Merchant ids.Merchant `query:"merchant_id" maxLength:"100" doc:"List this merchant's logins in place of the staff"`
	page.Request
}

// Staff lists the members, oldest first.
func (k *Keys) Staff(ctx context.Context, f MemberFilter) (page.Of[Member], error) {
	r := f.Request
	after, err := page.After[MemberID](r)
	if err != nil {
		return page.Of[Member]{}, err
	}
	members, err := db.All(k.db.Reader(ctx), (*Member).fields, `SELECT `+memberColumns+` FROM staff
		WHERE coalesce(merchant_id, '') = $3 AND id > $1 ORDER BY id LIMIT $2`, after, r.Limit+1, f.Merchant)
	if err != nil {
		return page.Of[Member]{}, err
	}
	return page.Cut(r, members, func(m Member) MemberID { return m.ID })
}

// Member returns the person behind a session.
func (k *Keys) Member(ctx context.Context, caller Caller) (Member, error) {
	return readMember(k.db.Reader(ctx), `id = $1`, caller.Member)
}

// MemberChanges corrects an account.
type MemberChanges struct {
	Name     string `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Role     Role   `json:"role,omitempty" enum:"admin,dispatcher"`
	Disabled *bool  `json:"disabled,omitempty"`
}

// ChangeMember ends the sessions, and any link to a new password, of someone who is disabled or given another role.
func (k *Keys) ChangeMember(ctx context.Context, _ Caller, id MemberID, c MemberChanges) (m Member, err error) {
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		if err := lockStaff(tx); err != nil {
			return err
		}
		if m, err = readMember(tx, `id = $1`, id); err != nil {
			return err
		}
		if m.Merchant != "" && c.Role != "" {
			return fault.Invalid("role", "a merchant's login cannot join the staff; invite the person under another address")
		}
		was := m
		if m.Name, m.Role = cmp.Or(strings.TrimSpace(c.Name), m.Name), cmp.Or(c.Role, m.Role); c.Disabled != nil {
			m.Disabled = *c.Disabled
		}
		if err := tx.Exec(`UPDATE staff SET name = $2, role = $3, disabled = $4 WHERE id = $1`, id, m.Name, m.Role, m.Disabled); err != nil || m.Role == was.Role && m.Disabled == was.Disabled {
			return err
		}
		admins, err := db.Value[int](tx, `SELECT count(*) FROM staff WHERE role = 'admin' AND NOT disabled AND password_hash <> ''`)
		if err == nil && admins == 0 && was.Role == Admin && !was.Disabled && !was.Invited {
			return fault.Conflict("last_admin", "the company would have no admin left; make another first")
		}
		return cmp.Or(err, tx.Exec(`UPDATE staff SET link_expires_at = 0 WHERE id = $1 AND password_hash <> ''`, id), k.endSessions(tx, id, ""))
	})
	return m, err
}

// Names returns the names of those owners that are members, merchants or keys.
func Names(tx *db.Tx, owners []string) (map[string]string, error) {
	var args db.Args
	var id, name string
	names, wanted := map[string]string{}, db.In(tx, "id", &args, owners)
	return names, tx.Each([]any{&id, &name}, func() error { names[id] = name; return nil },
		`SELECT id, name FROM staff WHERE `+wanted+` UNION ALL SELECT id, name FROM merchants WHERE `+wanted+` UNION ALL SELECT id, name FROM keys WHERE `+wanted, args...)
}
