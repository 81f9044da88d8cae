package photos_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/settings"
	"reparto/photos"
	"reparto/queue"
)

const day = 24 * time.Hour

// oneOfEach leaves a ready, a failed and a pending photo, and the queue paused.
func (r *rig) oneOfEach() (ready, failed, pending photos.Photo) {
	r.run()
	ready, failed = r.await(r.upload(small(1))), r.await(r.upload(truncated()))
	_, err := r.queue.Change(r.t.Context(), photos.QueueName, queue.Changes{Paused: new(true)})
	require.NoError(r.t, err)
	return ready, failed, r.upload(small(3))
}

func (r *rig) expireAfter(days string) {
	_, err := r.config.Settings.Change(r.t.Context(), settings.Changes{"photo_retention_days": json.RawMessage(days)})
	require.NoError(r.t, err)
	require.NoError(r.t, r.Expire(r.t.Context()))
}

// sweep takes every file for old.
func (r *rig) sweep() error { return r.Sweep(r.t.Context(), time.Now().Add(day)) }

func TestRetentionDeletesFilesKeepsRecordsAndSparesThePending(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		ready, failed, pending := r.oneOfEach()
		r.clock.Advance(400 * day)
		require.NoError(t, r.Expire(t.Context()))
		require.Len(t, r.stored(), 4, "retention is off by default")
		r.expireAfter("400")
		require.Len(t, r.stored(), 4, "none is older than that yet")

		r.expireAfter("399")
		require.Equal(t, []string{originalOf(pending.ID)}, r.stored())
		ready.State, failed.State = photos.Expired, photos.Expired
		require.Equal(t, []photos.Photo{ready, failed, pending}, []photos.Photo{r.get(ready), r.get(failed), r.get(pending)})
		_, err := r.Read(t.Context(), ready, photos.Image)
		require.Equal(t, "photo_expired", refusal(t, err).Code)
		_, err = r.Retry(t.Context(), failed.ID)
		require.Equal(t, "invalid_state", refusal(t, err).Code)

		require.Equal(t, ready, r.upload(small(1)), "a late repeat does not bring it back")
		require.Len(t, r.stored(), 1)
	})
}

func TestSweeperDeletesOnlyOldStraysOfItsOwnMaking(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		ready, failed, pending := r.oneOfEach()
		expired, unknown := r.upload(small(4)), ids.New[photos.ID]("pho")
		r.exec(`UPDATE photos SET state = 'expired' WHERE id = '` + string(expired.ID) + `'`)
		strays := slices.Concat([]string{originalOf(unknown), originalOf(ready.ID)}, copiesOf(unknown), copiesOf(expired.ID))
		spared := slices.Concat(copiesOf(pending.ID), copiesOf(failed.ID), []string{
			"notes.txt", "originals/holiday.jpg", "originals/pho_short", originalOf(unknown) + ".bak",
			"originals/saved/" + string(unknown), "copies/" + string(unknown) + ".image.jpg",
		})
		for _, name := range slices.Concat(strays, spared) {
			r.door.put(name, []byte("x"))
		}
		local := folderDoor{t, r.dir}
		local.put("drafts/draft-123", nil)
		local.put("drafts/draft-letter.txt", nil)

		all := r.stored()
		for _, chore := range r.Chores() {
			require.NoError(t, chore.Do(t.Context()))
		}
		require.ElementsMatch(t, all, r.stored(), "all of them are young")
		require.Contains(t, local.names(), "drafts/draft-123")

		require.NoError(t, r.sweep())
		require.NotContains(t, local.names(), "drafts/draft-123")
		local.remove("drafts/draft-letter.txt")
		require.ElementsMatch(t, slices.Concat(spared, copiesOf(ready.ID), []string{originalOf(failed.ID), originalOf(pending.ID)}), r.stored())
	})
}

func TestSweeperReachesEveryStrayOfAGreatMany(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		p := r.upload(small(1))
		for range 520 { // more than one batch
			r.door.put(originalOf(ids.New[photos.ID]("pho")), nil)
		}
		require.NoError(t, r.sweep())
		require.Equal(t, []string{originalOf(p.ID)}, r.stored())
	})
}

func TestSweeperSparesAnUploadThatHasNoRowYet(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		p, err := r.Receive(t.Context(), order, bytes.NewReader(small(1)), func(*db.Tx) (func(photos.Photo) error, error) {
			return nil, r.sweep()
		})
		require.NoError(t, err)
		require.Equal(t, []string{originalOf(p.ID)}, r.stored())
	})
}

func TestSweeperTouchesNothingInAStoreThatChangedHands(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		theirs := originalOf(ids.New[photos.ID]("pho"))
		r.door.put(theirs, nil)
		r.door.put("database-id", []byte("db_other"))
		require.ErrorContains(t, r.sweep(), "belongs to the database db_other")
		require.Equal(t, []string{theirs}, r.stored())
	})
}
