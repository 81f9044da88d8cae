package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"
)

// patience only keeps a broken server from hanging a benchmark.
const patience = 2 * time.Minute

// wire is one kept-alive HTTP connection. It costs a fraction of net/http's
// client, whose CPU would be taken from the server under test.
type wire struct {
	conn    net.Conn
	host    string
	reader  *bufio.Reader
	request []byte
	answer  bytes.Buffer
}

func dialWire(ctx context.Context, address string) (*wire, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &wire{conn: conn, host: address, reader: bufio.NewReader(conn)}, nil
}

// send returns an answer that is good until the next call.
func (w *wire) send(method string, target []byte, key string, body []byte) (status int, answer []byte, err error) {
	r := append(append(append(w.request[:0], method...), ' '), target...)
	r = append(append(r, " HTTP/1.1\r\nHost: "...), w.host...)
	r = append(append(r, "\r\nAuthorization: Bearer "...), key...)
	if body != nil {
		r = strconv.AppendInt(append(r, "\r\nContent-Type: application/json\r\nContent-Length: "...), int64(len(body)), 10)
	}
	w.request = append(append(r, "\r\n\r\n"...), body...)
	if err := w.conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return 0, nil, err
	}
	if _, err := w.conn.Write(w.request); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(w.reader, nil)
	if err != nil {
		return 0, nil, err
	}
	w.answer.Reset()
	_, err = w.answer.ReadFrom(response.Body)
	return response.StatusCode, w.answer.Bytes(), errors.Join(err, response.Body.Close())
}

func (w *wire) close() error { return w.conn.Close() }
