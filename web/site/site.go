// Package site owns what the pages share on the server: their files, their
// templates, and the headers that keep them to this origin.
package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
)

// mapLibrary is there only if make has fetched it.
const mapLibrary = "assets/vendor/maplibre-gl.mjs"

// Site serves a tree of files under a URL that changes with their content, so browsers keep them for good and never mix two versions.
type Site struct {
	files     map[string]file
	paths     []string
	base      string
	templates *template.Template
}

type file struct {
	contentType string
	plain       []byte
	packed      func() []byte
}

func contentType(name string) string {
	return map[string]string{
		".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
		".svg": "image/svg+xml", ".png": "image/png", ".txt": "text/plain; charset=utf-8", ".wasm": "application/wasm",
	}[path.Ext(name)]
}

// New reads the tree, and parses its HTML files as templates named by their paths. It panics on a fault in them, as they are part of the program.
func New(tree fs.FS) *Site {
	s, digest := &Site{files: map[string]file{}}, sha256.New()
	s.templates = template.New("").Funcs(template.FuncMap{"static": s.URL, "modules": func(dirs ...string) []string { return s.URLs(".js", dirs...) }})
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		digest.Write(append([]byte(name), content...))
		if kind := contentType(name); kind != "" {
			s.files[name], s.paths = file{kind, content, sync.OnceValue(func() []byte { return pack(content) })}, append(s.paths, name)
		} else if err == nil && path.Ext(name) == ".html" {
			_, err = s.templates.New(name).Parse(string(content))
		}
		return err
	})
	if err != nil {
		panic(err)
	}
	s.base = "/static/" + hex.EncodeToString(digest.Sum(nil)[:6]) + "/"
	return s
}

func pack(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content) // to memory
	_ = w.Close()
	return packed.Bytes()
}

// URL is where a file of the tree is served.
func (s *Site) URL(name string) string { return s.base + name }

// URLs lists the files with an ending that lie directly in some folders.
func (s *Site) URLs(ending string, dirs ...string) (urls []string) {
	for _, name := range s.paths {
		if strings.HasSuffix(name, ending) && slices.Contains(dirs, path.Dir(name)) {
			urls = append(urls, s.URL(name))
		}
	}
	return urls
}

// HasMapLibrary reports whether pages can draw a map.
func (s *Site) HasMapLibrary() bool { return s.files[mapLibrary].plain != nil }

// Mount adds the route for the files.
func (s *Site) Mount(e *echo.Echo) {
	e.GET("/static/*", func(c echo.Context) error {
		name, current := strings.CutPrefix(c.Request().URL.Path, s.base)
		if !current {
			return echo.ErrGone // so a page can tell that it is out of date from a library that the build lacks
		}
		f, known := s.files[name]
		if !known {
			return echo.ErrNotFound
		}
		header := c.Response().Header()
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
		header.Set("Vary", "Accept-Encoding")
		header.Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'") // what a worker runs under
		if strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") && f.contentType != "image/png" {
			header.Set("Content-Encoding", "gzip")
			return c.Blob(http.StatusOK, f.contentType, f.packed())
		}
		return c.Blob(http.StatusOK, f.contentType, f.plain)
	})
}

// Render answers with a page. It may load nothing from another host, but for images from tileOrigin if that is given.
// WebAssembly is allowed for the barcode decoder.
func (s *Site) Render(c echo.Context, status int, name string, data any, tileOrigin string) error {
	var page bytes.Buffer
	if err := s.templates.ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; worker-src 'self'; manifest-src 'self'; "+
		"img-src 'self' data: blob: "+tileOrigin+"; connect-src 'self' "+tileOrigin+"; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
	header.Set("Referrer-Policy", "strict-origin") // a path may be a secret
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("X-Robots-Tag", "noindex")
	return c.HTMLBlob(status, page.Bytes())
}
