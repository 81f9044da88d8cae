package messages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/net/http/httpguts"

	"reparto/internal/fault"
)

// Gateway describes the HTTP request that sends one SMS. Any fixed value in it may be a credential, so each is kept secret.
type Gateway struct {
	URL           string            `json:"url" minLength:"1" maxLength:"1000" doc:"With no query or password, which have their own fields"`
	Method        string            `json:"method,omitempty" enum:"POST,PUT,GET" doc:"By default POST"`
	Username      string            `json:"username,omitempty" maxLength:"200" doc:"For basic authentication"`
	Password      string            `json:"password,omitempty" maxLength:"1000" doc:"Answered as ********, which keeps it when sent back; so is every header, and every value with neither {to} nor {text}"`
	Headers       map[string]string `json:"headers,omitempty" maxProperties:"30"`
	Query         map[string]string `json:"query,omitempty" maxProperties:"30"`
	Form          map[string]string `json:"form,omitempty" maxProperties:"30" doc:"The body, as a form"`
	JSON          map[string]any    `json:"json,omitempty" maxProperties:"30" doc:"The body, as JSON; it may be nested"`
	Updates       []Kind            `json:"updates" required:"false" enum:"on_its_way,failed,new_day,delivered" maxItems:"4" doc:"What recipients are sent; by default on_its_way and failed"`
	EvenWithEmail bool              `json:"even_with_email,omitempty" doc:"Also send an update that goes by email"`
}

// A rewriter is given a value with its path, such as form.To.
type rewriter func(path, value string) string

// withFields returns a copy with each text of the query and the body rewritten.
func (g Gateway) withFields(change rewriter) *Gateway {
	g.Query, g.Form, g.JSON = rewriteMap("query", g.Query, change), rewriteMap("form", g.Form, change), rewriteMap("json", g.JSON, change)
	return &g
}

// withSecrets returns a copy with each secret rewritten.
func (g Gateway) withSecrets(change rewriter) *Gateway {
	if g.Password != "" {
		g.Password = change("password", g.Password)
	}
	g.Headers = rewriteMap("headers", g.Headers, change)
	return g.withFields(func(path, value string) string {
		if strings.Contains(value, "{to}") || strings.Contains(value, "{text}") {
			return value
		}
		return change(path, value)
	})
}

func rewriteMap[V any](path string, values map[string]V, change rewriter) map[string]V {
	changed := make(map[string]V, len(values))
	for name, value := range values {
		changed[name], _ = rewrite(fmt.Sprintf("%s.%q", path, name), value, change).(V) // a null stays one
	}
	return changed
}

func rewrite(path string, value any, change rewriter) any {
	switch value := value.(type) {
	case string:
		return change(path, value)
	case map[string]any:
		return rewriteMap(path, value, change)
	case []any:
		changed := make([]any, len(value))
		for i := range value {
			changed[i] = rewrite(fmt.Sprint(path, ".", i), value[i], change)
		}
		return changed
	}
	return value
}

func (g Gateway) secrets() map[string]string {
	byPath := map[string]string{}
	g.withSecrets(func(path, value string) string { byPath[path] = value; return value })
	return byPath
}

// replacing checks g and fills in its defaults.
func (g Gateway) replacing(old *Gateway) (_ *Gateway, err error) {
	g.Method = cmp.Or(g.Method, http.MethodPost)
	if g.Updates == nil {
		g.Updates = []Kind{OnItsWay, AttemptFailed}
	}
	if err := g.check(); err != nil {
		return nil, err
	}
	var stored map[string]string
	if old != nil && old.URL == g.URL {
		stored = old.secrets()
	}
	whole := g.withSecrets(func(path, value string) string {
		if value != Mask {
			return value
		}
		value, kept := stored[path]
		if field, _, _ := strings.Cut(path, "."); !kept {
			err = errRetype(field)
		}
		return value
	})
	return whole, err
}

func (g Gateway) check() error {
	var to, text bool
	g.withFields(func(_, value string) string {
		to, text = to || strings.Contains(value, "{to}"), text || strings.Contains(value, "{text}")
		return value
	})
	for name, value := range g.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.Invalid("headers", "give each header a name with no spaces, and a value of one line")
		}
	}
	switch address, err := url.Parse(g.URL); {
	case err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "":
		return fault.Invalid("url", "give an address that starts with https:// or http://")
	case address.User != nil || strings.ContainsAny(g.URL, "?#{}"):
		return fault.Invalid("url", "give the address alone; put what follows the ? in query, and any login in username and password")
	case g.Password != "" && g.Username == "":
		return fault.Invalid("username", "give the name that goes with the password")
	case len(g.Form) > 0 && len(g.JSON) > 0:
		return fault.Invalid("json", "give the body as a form or as JSON, not both")
	case g.Method == http.MethodGet && len(g.Form)+len(g.JSON) > 0:
		return fault.Invalid("method", "a GET has no body; choose POST, or put the fields in query")
	case !to || !text:
		return fault.Invalid("form", "put {to} and {text} among the values of form, json or query")
	}
	return nil
}

// e164 is empty for what is no phone number. Letters are kept from the library, which would dial them.
func e164(text, country string) string {
	number, err := phonenumbers.Parse(text, country)
	if err != nil || phonenumbers.IsAlphaNumber(text) || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return ""
	}
	return phonenumbers.Format(number, phonenumbers.E164)
}

func (g Gateway) request(ctx context.Context, to, text string) (*http.Request, error) {
	blanks := strings.NewReplacer("{to}", to, "{text}", text)
	filled := g.withFields(func(_, value string) string { return blanks.Replace(value) })
	body, mediaType := encode(filled.Form), "application/x-www-form-urlencoded"
	if len(g.JSON) > 0 {
		encoded, err := json.Marshal(filled.JSON)
		if err != nil {
			return nil, err
		}
		body, mediaType = string(encoded), "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, g.Method, g.URL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = encode(filled.Query)
	if body != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	if g.Username != "" {
		request.SetBasicAuth(g.Username, g.Password)
	}
	for name, value := range g.Headers {
		request.Header.Set(name, value)
	}
	return request, nil
}

func encode(fields map[string]string) string {
	values := url.Values{}
	for name, value := range fields {
		values.Set(name, value)
	}
	return values.Encode()
}

func (g Gateway) send(ctx context.Context, client *http.Client, to, text string) *failure {
	secrets := []string{base64Of(g.Username + ":" + g.Password), g.Password}
	for _, value := range g.secrets() {
		for _, part := range append(strings.Fields(value), value) { // a token may come back without its "Bearer"
			if len(part) > 3 { // hiding every "1" would leave nothing to read
				secrets = append(secrets, part)
			}
		}
	}
	request, err := g.request(ctx, to, text)
	if err != nil {
		return failed("the gateway's request could not be made", err.Error(), true, secrets)
	}
	answer, err := client.Do(request)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return failed("the gateway could not be reached", err.Error(), false, secrets)
	}
	defer answer.Body.Close()
	said, _ := io.ReadAll(io.LimitReader(answer.Body, 64<<10)) // the status decides
	status := answer.StatusCode
	if status/100 == 2 {
		return nil
	}
	passing := status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
	return failed(fmt.Sprint("the gateway answered ", status), string(said), !passing, secrets)
}
