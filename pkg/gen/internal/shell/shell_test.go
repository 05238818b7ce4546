package shell

import "testing"

func TestKubectlKeepsNamesAsText(t *testing.T) {
	got := Kubectl("it's $HOME", "-n", "arn:aws:eks/eu-1", "")
	if want := `kubectl --context 'it'\''s $HOME' -n arn:aws:eks/eu-1 ''`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCommandQuotesOnlyWhatNeedsIt(t *testing.T) {
	got := Command("rm", "/tmp/a b", "it's", "a$b", "/x-1")
	if want := `rm '/tmp/a b' 'it'\''s' 'a$b' /x-1`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
