package render

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"reparto/internal/child"
)

const developing child.Work = "REPARTO_RENDER_CHILD"

func init() { developing.Serve(answerParent) }

// answer is what a child writes to its standard output.
type answer struct {
	Developed developed
	Unusable  *Unusable
}

func developInChild(ctx context.Context, original []byte, _ header) (developed, error) {
	var output bytes.Buffer
	var a answer
	err := developing.Run(ctx, original, &output)
	if err == nil {
		err = gob.NewDecoder(&output).Decode(&a)
	}
	if err != nil {
		return developed{}, fmt.Errorf("decode a photo in a child process: %w", err)
	}
	if a.Unusable != nil {
		return developed{}, a.Unusable
	}
	return a.Developed, nil
}

func answerParent(original []byte, output io.Writer) error {
	h, err := readHeader(bytes.NewReader(original))
	if err != nil {
		return err
	}
	debug.SetMemoryLimit(h.memory)
	answers := make(chan answer)
	go func() {
		d, err := develop(context.Background(), original, h)
		unusable, _ := errors.AsType[*Unusable](err)
		answers <- answer{d, unusable}
	}()
	go func() {
		awaitHeapAbove(budget)
		answers <- answer{Unusable: &Unusable{"the image takes far more memory to decode than its header says"}}
	}()
	return gob.NewEncoder(output).Encode(<-answers)
}

// awaitHeapAbove catches a file whose header understates what is coded in it.
func awaitHeapAbove(limit uint64) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > limit {
			return
		}
	}
}
