package messages

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// failure is why a message did not go. Its cause holds no secret.
type failure struct {
	cause string
	final bool // trying again would change nothing
}

// detailMark parts our own summary of a cause from the other side's words, which only staff read.
const detailMark = ": "

// failed hides the secrets in detail, since a server may repeat what it was sent.
func failed(summary, detail string, final bool, secrets []string) *failure {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		quoted, _ := json.Marshal(secret) // a string always can be
		for _, form := range []string{secret, url.QueryEscape(secret), string(quoted[1 : len(quoted)-1])} {
			detail = strings.ReplaceAll(detail, form, Mask)
		}
	}
	if detail = oneLine(detail, 300); detail != "" {
		summary += detailMark + detail
	}
	return &failure{summary, final}
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// oneLine makes anyone's text fit for a header or a line of a letter.
func oneLine(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), most)])
}
