package ledger_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/ledger"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

func balances(c company.Caller) ledger.Balances {
	return company.Read[ledger.Balances](c.Get("/v1/cash"))
}

// TestLedgerAlwaysBalances keeps its own count of the coins in each pocket, from what people did and not from what the server said of it.
func TestLedgerAlwaysBalances(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		c, random := company.Start(t), rand.New(rand.NewPCG(seed, 10))
		drivers := []company.Driver{c.Hire(JSON{"capacity": 99}), c.Hire(JSON{"capacity": 99}), c.Hire(JSON{"capacity": 99})}
		shops := []company.Caller{c.NewKey(auth.Merchant, "A"), c.NewKey(auth.Merchant, "B"), c.Caller}
		type taking struct {
			order  ids.Order
			driver ids.Driver
		}
		taken, spoke, carried, merchants := map[taking]ledger.Money{}, map[taking]clock.Time{}, map[taking]bool{}, map[ids.Order]ids.Merchant{}
		var orders []ids.Order
		var movements, history []ledger.Entry
		lateTakings := 0
		for step := range 250 {
			c.Clock.Advance(time.Minute)
			if step%12 == 0 {
				shop := shops[random.IntN(3)]
				orders = append(orders, shop.ManualOrder(JSON{"cash_due": 100 * (1 + random.IntN(50))}))
				merchants[orders[len(orders)-1]] = c.Order(orders[len(orders)-1]).Merchant
			}
			o, d, amount := c.Order(orders[max(0, len(orders)-1-random.IntN(3))]), drivers[random.IntN(3)], ledger.Money(1+random.IntN(3000))
			own := taking{o.ID, d.ID}
			switch random.IntN(10) {
			case 0, 1, 2: // a hand-over, if it is under way
				if c.Act(o.ID, "assign", JSON{"driver_id": d.ID}).Refusal() == nil {
					carried[own] = true
					d.Act(o.ID, "pickup", nil)
				}
			case 3, 4, 5: // a phone syncs, twice, whether or not the order is still its driver's
				at := c.Now().Add(-time.Duration(random.IntN(9)) * time.Minute)
				report := JSON{"cash_collected": amount, "occurred_at": at}
				if answer := d.Act(o.ID, "deliver", report); answer.Refusal() == nil || carried[own] && (spoke[own] == 0 || taken[own] == 0 && at > spoke[own]) {
					taken[own], spoke[own] = amount, c.Now()
					lateTakings += min(1, answer.Status/400)
				}
				d.Act(o.ID, "deliver", report)
			case 6:
				if o.State == dispatch.Delivered {
					c.Act(o.ID, "correct", JSON{"state": "picked_up", "reason": "mis-tap"}).OK()
					taken[taking{o.ID, o.Driver}], spoke[taking{o.ID, o.Driver}] = 0, c.Now()
				}
			case 7:
				if c.Act(o.ID, "cash", JSON{"driver_id": d.ID, "cash_collected": amount, "reason": "counted"}).Refusal() == nil {
					taken[own], spoke[own] = amount, c.Now()
				}
			case 8:
				m := []JSON{{"kind": "handed_in", "driver_id": d.ID}, {"kind": "written_off", "driver_id": d.ID}, {"kind": "paid_out", "merchant_id": o.Merchant}}[random.IntN(3)]
				m["amount"], m["note"] = amount, "n"
				if answer := c.Post("/v1/cash/entries", m); answer.Status != http.StatusConflict {
					movements = append(movements, company.Read[ledger.Entry](answer))
				}
			default:
				if len(movements) > 0 {
					i := random.IntN(len(movements))
					path := "/v1/cash/entries/" + string(movements[i].ID) + "/reverse"
					c.Post(path, JSON{"reason": "wrong"}).OK()
					c.Post(path, JSON{"reason": "wrong"}).Conflict("invalid_state")
					movements = slices.Delete(movements, i, i+1)
				}
			}

			off := map[string]ledger.Money{} // the model, less the books
			for k, coins := range taken {
				off[string(k.driver)] += coins
				off["owed "+string(merchants[k.order])] += coins
			}
			for _, m := range movements {
				switch m.Kind {
				case ledger.PaidOut:
					off["office"], off["owed "+string(m.Merchant)] = off["office"]-m.Amount, off["owed "+string(m.Merchant)]-m.Amount
				case ledger.HandedIn:
					off["office"], off[string(m.Driver)] = off["office"]+m.Amount, off[string(m.Driver)]-m.Amount
				default:
					off["lost"], off[string(m.Driver)] = off["lost"]+m.Amount, off[string(m.Driver)]-m.Amount
				}
			}
			b := balances(c.Caller)
			off["office"], off["lost"] = off["office"]-b.Office, off["lost"]-b.WrittenOff
			sum := b.Office + b.WrittenOff
			for _, debt := range b.Drivers {
				off[string(debt.Driver)], sum = off[string(debt.Driver)]-debt.Amount, sum+debt.Amount
			}
			for _, debt := range b.Merchants {
				off["owed "+string(debt.Merchant)], sum = off["owed "+string(debt.Merchant)]-debt.Amount, sum-debt.Amount
			}
			require.Zero(t, sum)
			for account, difference := range off {
				require.Zero(t, difference, "seed %d, step %d, %s", seed, step, account)
			}
			if now := c.Order(o.ID); now.State == dispatch.Delivered {
				require.Equal(t, taken[taking{o.ID, drivers[0].ID}]+taken[taking{o.ID, drivers[1].ID}]+taken[taking{o.ID, drivers[2].ID}], *now.CashCollected)
			}
			if step%50 == 49 {
				entries := company.List[ledger.Entry](c.Caller, "/v1/cash/entries")
				require.Subset(t, entries, history, "no entry is changed or erased")
				history = entries
			}
		}
		assert.Positive(t, lateTakings)
	}
}

func TestDebtIsAsOldAsItsOldestUnpaidDoorAndOnlyItsPartiesSeeIt(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	d, shop, began := c.Hire(), c.NewKey(auth.Merchant, "Farmacia"), c.Now()
	for range 3 {
		id := shop.ManualOrder(JSON{"cash_due": 1000})
		c.Act(id, "assign", JSON{"driver_id": d.ID}).OK()
		d.Act(id, "pickup", nil).OK()
		d.Act(id, "deliver", JSON{"cash_collected": 1000}).OK()
		c.Clock.Advance(time.Hour)
	}
	c.Post("/v1/cash/entries", JSON{"kind": "handed_in", "driver_id": d.ID, "amount": 1500}).OK()
	assert.Equal(t, ledger.Balances{Drivers: []ledger.Debt{{Driver: d.ID, Name: "Lucía", Amount: 1500, Since: began.Add(time.Hour)}}, Merchants: []ledger.Debt{}}, balances(d.Caller))
	owed := balances(shop)
	assert.Equal(t, []any{0, ledger.Money(0), ledger.Money(3000), began}, []any{len(owed.Drivers), owed.Office, owed.Merchants[0].Amount, owed.Merchants[0].Since})
	c.Post("/v1/cash/entries", JSON{"kind": "paid_out", "merchant_id": owed.Merchants[0].Merchant, "amount": 3001}).Conflict("over_balance")

	assert.Len(t, company.List[ledger.Entry](shop, "/v1/cash/entries"), 3)
	for _, stranger := range []company.Caller{c.NewKey(auth.Merchant, "Óptica"), c.Hire().Caller} {
		assert.Empty(t, company.List[ledger.Entry](stranger, "/v1/cash/entries?driver_id="+string(d.ID)))
		assert.Equal(t, ledger.Balances{Drivers: []ledger.Debt{}, Merchants: []ledger.Debt{}}, balances(stranger))
	}
}
