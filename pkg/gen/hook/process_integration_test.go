//go:build integration

package hook

import (
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"
)

// hookProcess is the real binary, running as a Job's pod would.
type hookProcess struct {
	hookStage
	cmd *exec.Cmd
	log string
}

func (s hookStage) typedJob(job hookObject) (typed batchv1.Job) {
	s.Helper()
	s.must(runtime.DefaultUnstructuredConverter.FromUnstructured(job.Object, &typed))
	return typed
}

// token returns a token of the Job's account. It fails if the sync has not made that account yet.
func (s hookStage) token(job hookObject) string {
	s.Helper()
	request := s.parse(`{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: %s}}`,
		s.typedJob(job).Spec.Template.Spec.ServiceAccountName)
	issued, err := s.resource("v1", "ServiceAccount").Create(s.Context(), request, metav1.CreateOptions{}, "token")
	s.must(err)
	token, _, _ := unstructured.NestedString(issued.Object, "status", "token")
	return token
}

func (s hookStage) start(job hookObject) hookProcess {
	s.Helper()
	return s.startVia(s.admin.Host, job)
}

// startVia runs a Job's arguments with its account's token. It only shortens the interval between polls.
func (s hookStage) startVia(address string, job hookObject, more ...string) hookProcess {
	s.Helper()
	dir := s.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	s.must(clientcmd.WriteToFile(clientapi.Config{
		Clusters:       map[string]*clientapi.Cluster{"test": {Server: address, CertificateAuthorityData: s.admin.CAData}},
		AuthInfos:      map[string]*clientapi.AuthInfo{"test": {Token: s.token(job)}},
		Contexts:       map[string]*clientapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, kubeconfig))
	args := slices.Concat(s.typedJob(job).Spec.Template.Spec.Containers[0].Args, []string{"--interval=100ms"}, more)
	p := hookProcess{hookStage: s, log: filepath.Join(dir, "log")}
	p.cmd = exec.CommandContext(s.Context(), s.binary, args...)
	log, err := os.Create(p.log)
	s.must(err)
	defer func() { s.must(log.Close()) }()
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = []string{"KUBECONFIG=" + kubeconfig}, log, log
	s.must(p.cmd.Start())
	return p
}

func (p hookProcess) output() string {
	data, err := os.ReadFile(p.log)
	p.must(err)
	return string(data)
}

// await blocks until the hook has printed a text.
func (p hookProcess) await(text string) {
	p.Helper()
	for limit := time.Now().Add(time.Minute); !strings.Contains(p.output(), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			p.Fatalf("never printed %q:\n%s", text, p.output())
		}
	}
}

// ends requires an exit code, and texts in the output.
func (p hookProcess) ends(code int, texts ...string) {
	p.Helper()
	_ = p.cmd.Wait() // the exit code says the same
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("exit code %d, want %d:\n%s", got, code, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			p.Errorf("did not print %q:\n%s", text, p.output())
		}
	}
}

// outageProxy passes loopback connections on to the test's API server, except while it is down.
type outageProxy struct {
	address string

	mu   sync.Mutex
	down bool
	open []net.Conn
}

func (s hookStage) proxy() *outageProxy {
	s.Helper()
	server, err := url.Parse(s.admin.Host)
	s.must(err)
	listener, err := (&net.ListenConfig{}).Listen(s.Context(), "tcp", "127.0.0.1:0")
	s.must(err)
	p := &outageProxy{address: "https://" + listener.Addr().String()}
	s.Cleanup(func() {
		_ = listener.Close()
		p.setDown(true)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if upstream, err := (&net.Dialer{}).DialContext(s.Context(), "tcp", server.Host); err == nil {
				p.join(client, upstream)
			}
		}
	}()
	return p
}

func (p *outageProxy) join(client, upstream net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = append(p.open, client, upstream)
	p.cut()
	if !p.down {
		go func() { _, _ = io.Copy(client, upstream) }()
		go func() { _, _ = io.Copy(upstream, client) }()
	}
}

func (p *outageProxy) setDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = down
	p.cut()
}

func (p *outageProxy) cut() {
	for ; p.down && len(p.open) > 0; p.open = p.open[1:] {
		_ = p.open[0].Close()
	}
}
