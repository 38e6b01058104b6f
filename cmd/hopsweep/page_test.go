package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/hopsweep/hopsweep/internal/credentials"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func (l *lab) tokenText(role string) string {
	token, err := credentials.ReadToken(l.tokenFile(role))
	must(l.t, err)
	return token.Text()
}

func TestPageLetsInOnlyReaders(t *testing.T) {
	t.Parallel()
	l, other := &lab{t: t, dir: t.TempDir()}, newLab(t)
	l.start(anyPorts + " --log-level debug")
	b := l.openPage()
	paste := func(text string) {
		b.do(chromedp.Focus(chromedp.CSS("#token")))
		_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
		must(t, err)
		b.do(chromedp.KeyEvent(kb.Enter))
	}
	paste(other.tokenText("reader"))
	b.shows("#trouble", "the token is not this coordinator's")
	b.pickToken(l.tokenFile("worker"))
	b.shows("#trouble", "the worker token cannot do this: use reader.token")
	paste("合言葉")
	b.shows("#trouble", "the token is not this coordinator's")
	b.pickToken(l.tokenFile("admin"))
	b.shows("#sweeps", "There is no sweep yet")
	b.click("#sign-out")
	b.shows("form", "Sign in")
	sameText(t, b.value(`document.querySelector("#sweeps").textContent`), "")

	token := l.tokenText("reader")
	paste(" " + token[:70] + "\n " + token[70:])
	b.shows("#workers", "No worker is connected")
	kept := b.value(`JSON.stringify([location, history.state, document.cookie, localStorage, sessionStorage, document.body.outerHTML, document.querySelector("#token").value])`)
	if all := kept + b.requests.String() + l.coordinator.stdout.String() + l.coordinator.stderr.String(); strings.Contains(all, token[:20]) {
		t.Errorf("a token is in\n%s", all)
	}

	l.coordinator.kill()
	b.shows("#trouble", "The coordinator does not answer")
	l.start(l.samePorts())
	eventually(t, "the warning to go", func() bool { return b.value(`document.querySelector("#trouble").textContent`) == "" })
	l.coordinator.kill()
	must(t, os.Remove(l.tokenFile("reader")))
	l.start(l.samePorts())
	b.shows("#trouble", "has been replaced")
	b.shows("form", "Sign in")
}

func TestPageFollowsASweep(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	b := l.openPage()
	l.submitEndless()
	b.pickToken(l.tokenFile("reader"))
	b.shows("#sweeps", "waiting")
	b.do(chromedp.Focus(chromedp.CSS("#find")), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.shows("#curves", "Curves appear with the first trials")

	l.worker("--host bench --kernel go")
	b.shows("#workers tbody", "bench")
	b.shows("#workers td", ",go,")
	b.shows("#sweeps", " left")
	first := b.figureAfter("")
	b.do(chromedp.Focus(chromedp.CSS("#scales a")))
	b.figureAfter(first)
	sameText(t, b.value("document.activeElement.text"), "auto")

	b.setWindow(browser.WindowStateMinimized)
	eventually(t, "the tab to be hidden", func() bool { return b.value("document.hidden") == "true" })
	asked := strings.Count(b.requests.String(), "/panels/")
	for range 3 {
		l.advances()
	}
	l.client("cancel endless").output()
	sameText(t, fmt.Sprint(strings.Count(b.requests.String(), "/panels/")), fmt.Sprint(asked))
	b.setWindow(browser.WindowStateNormal)
	b.shows("#curves", "cancelled")
	last := b.figureAfter("")
	b.click(`#curves a[href*="measure=ber"]`)
	b.shows(`#curves [aria-current="true"]`, "bit errors")
	b.figureAfter(last)
	b.click(`#scales a[href$="log=none"]`)
	b.shows(`#curves [aria-current="true"]`, "bit errors,linear")
	linear := b.figureAfter("")
	b.click(`#scales a[href$="log=y"]`)
	b.shows(`#curves [aria-current="true"]`, "bit errors,log")
	b.figureAfter(linear)
	b.click("#download")
	sameText(t, b.downloaded("endless.csv"), l.client("results endless --format csv").output())

	l.client("delete endless").output()
	b.shows("#curves", `there is no sweep "endless"`)
}

func TestPageDrawsASearch(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	b := l.openPage()
	l.worker("")
	want := l.client("submit --name c --search capacity --n 50,100 --precision 0.1 --wait --format csv").output()
	b.pickToken(l.tokenFile("reader"))
	b.click("#sweeps a")
	b.shows("#curves", "2 of 2 done")
	svg, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(b.figureAfter(""), "data:image/svg+xml;base64,"))
	if must(t, err); !strings.Contains(string(svg), "capacity") {
		t.Errorf("the figure is\n%s", svg)
	}
	b.click("#download")
	sameText(t, b.downloaded("c.csv"), want)
}

func TestPageKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	b := l.openPage()
	b.do(chromedp.EmulateViewport(360, 740))
	b.pickToken(l.tokenFile("reader"))
	const host = "<script>alert(1)</script>"
	l.worker("--host " + host)
	b.shows("#workers", host)
	api, long := pb.NewSweepServiceClient(l.dial("admin")), strings.Repeat("w", 200)
	for name, file := range map[string]string{
		"<script>":                   "script.csv",
		`"'><img src=x onerror=f()>`: "img_src_x_onerror_f.csv",
		"../100% é+容量 &log=y#?%2e":   "100_é_容量_log_y_2e.csv",
		"..":                         "sweep.csv",
		long:                         long + ".csv",
	} {
		_, err := api.CreateSweep(t.Context(), &pb.CreateSweepRequest{Sweep: name, Spec: &pb.Spec{N: "50", M: "5,10"}})
		must(t, err)
		b.shows("#sweeps b", name)
		b.click("#sweeps a")
		b.shows("#curves h2", name)
		b.figureAfter("")
		sameText(t, b.value(`document.querySelectorAll("main script, main img:not([alt])").length`), "0")
		sameText(t, b.value("document.documentElement.scrollWidth <= innerWidth"), "true")
		b.click("#download")
		sameText(t, parseCSV(t, b.downloaded(file))[1]["m"], "10")
		_, err = api.DeleteSweep(t.Context(), &pb.DeleteSweepRequest{Sweep: name})
		must(t, err)
		b.shows("#sweeps", "There is no sweep yet")
		b.shows("#curves", "there is no sweep")
	}
}

func fetch(t *testing.T, client *http.Client, method, url, token string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	must(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	must(t, err)
	if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("%s has the policy %q", url, policy)
	}
	return response.Status
}

func TestPageOverTLSGivesDataOnlyForAToken(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1, and of a client that trusts it
	defer lender.Close()
	l := &lab{t: t, dir: t.TempDir()}
	l.start(anyPorts + certificateFlags(t, lender.TLS.Certificates[0]))
	sameText(t, l.page, "https://"+l.pageAddress()+"/")
	l.client("submit --name s --n 9 --m 1").output()
	sameText(t, fetch(t, lender.Client(), http.MethodGet, l.page, ""), "200 OK")
	for _, path := range []string{"panels/sweeps", "panels/curves", "panels/workers", "results.csv"} {
		url := l.page + path + "?sweep=s"
		for token, want := range map[string]string{"": "401 Unauthorized", l.tokenText("worker"): "403 Forbidden", l.tokenText("reader"): "200 OK"} {
			sameText(t, fetch(t, lender.Client(), http.MethodGet, url, token), want)
		}
		sameText(t, fetch(t, lender.Client(), http.MethodPost, url, l.tokenText("admin")), "405 Method Not Allowed")
	}
}

func certificateFlags(t *testing.T, certificate tls.Certificate) string {
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	must(t, err)
	file := func(kind string, der []byte) string {
		return tempFile(t, "page.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	return " --http-cert " + file("CERTIFICATE", certificate.Certificate[0]) + " --http-key " + file("PRIVATE KEY", key)
}

func TestPageAddresses(t *testing.T) {
	t.Parallel()
	taken, text := newLab(t), tempFile(t, "text", "no certificate")
	for flags, want := range map[string]string{
		"--http " + taken.pageAddress():               "cannot serve the page on " + taken.pageAddress() + ", so give another --http HOST:PORT, or --http off",
		"--http 7702":                                 "give another --http HOST:PORT",
		"--http 192.0.2.1:0":                          "needs TLS: give --http-cert and --http-key",
		"--http-cert " + text:                         "go together",
		"--http-cert " + text + " --http-key " + text: "must be PEM files",
	} {
		start(t, "coordinator "+anyPorts+" --data "+t.TempDir()+" "+flags).refusal(want)
	}

	address, err := net.ResolveTCPAddr("tcp", taken.address)
	must(t, err)
	taken.coordinator.kill()
	taken.start(fmt.Sprintf("--listen %s --gossip %s --http off", taken.address, taken.gossip))
	taken.workers() // the coordinator serves, and so has said all that it will
	if said := taken.coordinator.stdout.String(); strings.Contains(said, "page") {
		t.Error(said)
	}

	// The default port may be free or not. Either way it is named.
	taken.coordinator.kill()
	start(t, fmt.Sprintf("coordinator --data %s --listen %s --gossip %s", taken.dir, taken.address, taken.gossip)).
		says(regexp.MustCompile(fmt.Sprintf(`(http://|page on )127.0.0.1:%d\b`, address.Port+2)))
}
