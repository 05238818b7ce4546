package kube

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	_ "k8s.io/client-go/plugin/pkg/client/auth" // the identity providers that kubectl has
	"k8s.io/client-go/rest"
)

const (
	// loginTimeouts is how many request timeouts a login may take. A person may have to type a code.
	loginTimeouts = 9
	// retryLoginAfter keeps a login that has failed from being started again for each cluster that shares it.
	retryLoginAfter = 30 * time.Second
)

// logins runs a kubeconfig's logins one at a time, because each may open a browser or ask at the terminal.
type logins struct {
	turn   sync.Mutex
	failed map[string]failedLogin
}

type failedLogin struct {
	err error
	at  time.Time
}

// Login renews the client's credentials if they have expired. A request would do so too, but within its own deadline.
func (c *Client) Login() error {
	if c.login == nil {
		return nil
	}
	return c.login()
}

// prepare returns the function that logs a user in, or nil if the user needs no login.
func (l *logins) prepare(user string, config *rest.Config) (func() error, error) {
	shared := user
	switch exec := config.ExecProvider; {
	case config.AuthProvider != nil:
		// client-go keeps one provider for each address. A refresh token may be good only once, so the user's name
		// stands for the address, and all of the user's clusters share one provider.
		provider, err := rest.GetAuthProvider(user, config.AuthProvider, config.AuthConfigPersister)
		if err != nil {
			return nil, err
		}
		config.AuthProvider = nil
		config.Wrap(provider.WrapTransport)
	case exec == nil:
		return nil, nil
	case exec.ProvideClusterInfo:
		shared += " " + config.Host
	default:
		shared = fmt.Sprint(exec.Command, exec.Args, exec.Env) // client-go shares the credentials of equal commands
	}
	// client-go fetches credentials on a request's way out, so a request that goes nowhere is a login.
	credentials, err := rest.HTTPWrappersForConfig(config, nowhere{})
	limit := loginTimeouts * config.Timeout
	return func() error { return l.run(shared, credentials, limit) }, err
}

func (l *logins) run(shared string, credentials http.RoundTripper, limit time.Duration) error {
	l.turn.Lock()
	defer l.turn.Unlock()
	if last := l.failed[shared]; time.Since(last.at) < retryLoginAfter {
		return last.err
	}
	_, err := Within(context.Background(), limit, func(context.Context) (bool, error) {
		response, err := credentials.RoundTrip(&http.Request{Header: http.Header{}})
		if err != nil {
			return false, err
		}
		return true, response.Body.Close()
	})
	if err != nil {
		err = fmt.Errorf("log in: %w", err)
		l.failed[shared] = failedLogin{err, time.Now()}
	}
	return err
}

// nowhere answers every request by itself.
type nowhere struct{}

func (nowhere) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}
