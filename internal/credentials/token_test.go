package credentials

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var example = Token{
	Role: Worker, Secret: "SECRET2SECRET3SECRET4SECRE", CA: []byte("a certificate"), Addresses: []string{"127.0.0.1:7070"},
	Gossip: []string{"127.0.0.1:7071"}, GossipKey: []byte("a key of thirty-two random bytes"),
}

// FuzzParseToken takes a token's content, damaged or not. An error is always the same, so it tells nothing.
func FuzzParseToken(f *testing.F) {
	content, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(example.Text(), tokenPrefix))
	f.Add(content, "\ufeff", "\r\n")
	f.Add(content, "Bearer ", "=")
	f.Add([]byte(`{"role":"root","secret":"x"}`), " ", "")
	f.Add([]byte(`{"role":"admin","secret":""}`), "", "")
	f.Fuzz(func(t *testing.T, content []byte, before, after string) {
		token, err := ParseToken(before + tokenPrefix + base64.RawURLEncoding.EncodeToString(content) + after)
		if err != nil {
			if err.Error() != "it is not a whole hopsweep token" {
				t.Fatalf("the error is %v", err)
			}
			return
		}
		if !slices.Contains(Roles, token.Role) || token.Secret == "" {
			t.Fatalf("%+v passes", token)
		}
		if again, err := ParseToken(token.Text()); err != nil || fmt.Sprint(again) != fmt.Sprint(token) {
			t.Fatalf("%+v came back as %+v, %v", token, again, err)
		}
	})
}

// FuzzWrappedToken checks that a token is read however mail has wrapped it, and that no message then shows it.
func FuzzWrappedToken(f *testing.F) {
	f.Add("", uint16(1000), []byte{0})
	f.Add("cannot open ", uint16(32), []byte{0})
	f.Add("--seed=", uint16(36), []byte{1, 0, 2})
	f.Add("", uint16(0), []byte{2})
	f.Fuzz(func(t *testing.T, before string, extraWidth uint16, spaces []byte) {
		var gap string
		for _, space := range spaces {
			gap += string("\n\r \t"[space%4])
		}
		text, lines := example.Text(), []string{}
		for line := range slices.Chunk([]byte(text), 40+int(extraWidth)) {
			lines = append(lines, string(line))
		}
		wrapped := strings.Join(lines, gap)
		if token, err := ParseToken(wrapped); err != nil || token.Text() != text {
			t.Fatalf("%q gives %+v, %v", wrapped, token, err)
		}
		for _, format := range []string{"%s%s: the cause", "%s%q: the cause", "%s%.50q: the cause"} {
			message := Redact(fmt.Sprintf(format, before, wrapped))
			if !strings.HasSuffix(message, ": the cause") {
				t.Fatalf("%q has lost its end", message)
			}
			const telling = 12 // characters
			for at := range len(text) - telling {
				if piece := text[at : at+telling]; strings.Contains(message, piece) && !strings.Contains(before+text[:telling], piece) {
					t.Fatalf("%q shows %s", message, piece)
				}
			}
		}
	})
}
