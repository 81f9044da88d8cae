package photos_test

import (
	"bytes"
	"image/jpeg"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/internal/page"
	"reparto/internal/sample"
	"reparto/internal/testkit"
	"reparto/photos"
)

func TestReadyPhotoHasTwoCopiesAndNoOriginal(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		file := sample.Photo(1, 2000, 500)
		p := r.upload(file)
		r.clock.Advance(time.Minute)
		r.run()

		p = r.await(p)
		require.Equal(t, photos.Ready, p.State)
		require.Equal(t, time.Minute, p.ProcessedAt.Sub(p.ReceivedAt))
		for size, want := range map[photos.Size][]int{photos.Image: {1600, 400}, photos.Thumbnail: {320, 80}} {
			config, err := jpeg.DecodeConfig(bytes.NewReader(r.read(p, size)))
			require.NoError(t, err)
			require.Equal(t, want, []int{config.Width, config.Height})
		}
		require.Zero(t, r.status().Pending+r.status().Running)

		require.Equal(t, p, r.upload(file), "a late repeat gets the ready photo")
		require.ElementsMatch(t, copiesOf(p.ID), r.stored())
	})
}

func TestUndecodableFileFailsKeepsItsOriginalAndBlocksNothing(t *testing.T) {
	r, file := newRig(t), small(1)
	cut, sound := r.upload(file[:len(file)-200]), r.upload(file)
	r.run()
	require.Equal(t, photos.Ready, r.await(sound).State)

	cut = r.await(cut)
	require.Equal(t, photos.Failed, cut.State)
	require.Contains(t, cut.Cause, "cannot be decoded")
	require.FileExists(t, r.original(cut))
	_, err := r.Read(t.Context(), cut, photos.Thumbnail)
	require.Equal(t, "photo_failed", refusal(t, err).Code)

	r.exec(`DELETE FROM river_job`) // as River does after a day
	require.Equal(t, 1, r.status().Failed)
}

func TestOnlyAFailedPhotoCanBeRetried(t *testing.T) {
	onEveryStore(t, func(t *testing.T, r *rig) {
		p := r.upload(small(1))
		r.door.remove(originalOf(p.ID))
		r.run()
		require.Contains(t, r.await(p).Cause, "missing")
		require.Equal(t, 1, r.count("photos WHERE state = 'failed' AND work_ms > 0 AND processed_at > 0"))

		r.door.put(originalOf(p.ID), small(1))
		again, err := r.Retry(t.Context(), p.ID)
		require.NoError(t, err)
		require.Equal(t, p, again)
		require.Equal(t, photos.Ready, r.await(p).State)
		require.Equal(t, 1, r.count("photos WHERE work_ms > 0"))
		_, err = r.Retry(t.Context(), p.ID)
		require.Equal(t, "invalid_state", refusal(t, err).Code)
	})
}

func TestListPagesThroughOneStateOldestFirst(t *testing.T) {
	r := newRig(t)
	ready, failed, pending := r.oneOfEach()
	r.clock.Advance(time.Second)
	later := r.upload(small(4))
	for state, want := range map[photos.State][]photos.Photo{
		"": {ready, failed, pending, later}, photos.Pending: {pending, later}, photos.Failed: {failed}, photos.Expired: nil,
	} {
		var all []photos.Photo
		for filter, more := (photos.Filter{State: state, Request: page.Request{Limit: 1}}), true; more; more = filter.Cursor != "" {
			found, err := r.List(t.Context(), filter)
			require.NoError(t, err)
			all, filter.Cursor = append(all, found.Items...), found.NextCursor
		}
		require.Equal(t, want, all, state)
	}
}

func TestJobThatRunsAgainChangesNothing(t *testing.T) {
	r := newRig(t)
	r.run()
	p := r.await(r.upload(small(1)))
	image := r.read(p, photos.Image)
	completed := func() bool { return r.count("river_job WHERE state = 'completed'") == 1 }
	again := func() photos.Photo {
		testkit.Eventually(t, "the job has ended", completed)
		r.exec(`UPDATE river_job SET state = 'available', finalized_at = NULL`)
		testkit.Eventually(t, "the job has ended again", completed)
		return r.await(p)
	}

	r.exec(`UPDATE photos SET state = 'pending', processed_at = 0`)
	require.Equal(t, p, again(), "after a crash between deleting the original and recording it")
	r.clock.Advance(time.Minute)
	require.Equal(t, p, again(), "after a crash between recording it and ending the job")
	require.Equal(t, image, r.read(p, photos.Image))
}

func TestPhotoThatKeepsKillingTheServerFails(t *testing.T) {
	r := newRig(t)
	p := r.upload(small(1))
	// What five crashes leave behind; the queue's own tests crash for real.
	r.exec(`UPDATE river_job SET attempt = 5`)
	r.exec(`INSERT INTO suspects (job_id, starts) SELECT id, 3 FROM river_job`)
	r.run()

	p = r.await(p)
	require.Equal(t, photos.Failed, p.State)
	require.Contains(t, p.Cause, "the server stopped")
	require.FileExists(t, r.original(p))
}

// takenAt adds an EXIF block that holds only a capture time, with no offset.
func takenAt(file []byte, when string) []byte {
	exif := "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" + // points to the next directory
		"\x00\x01\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" + when + "\x00"
	return slices.Concat(file[:2], []byte{0xff, 0xe1, 0, byte(len(exif) + 2)}, []byte(exif), file[2:])
}

func TestCaptureTimeIsReadInTheCompanysZoneAndOutlivesTheOriginal(t *testing.T) {
	r := newRig(t)
	r.run()
	p := r.await(r.upload(takenAt(small(1), "2027:03:15 10:30:00")))
	require.Equal(t, "2027-03-15T09:30:00.000Z", p.TakenAt.String())

	r.exec(`UPDATE photos SET state = 'failed'`) // so that the next run finds only the copies
	_, err := r.Retry(t.Context(), p.ID)
	require.NoError(t, err)
	require.Equal(t, p, r.await(p))
}
