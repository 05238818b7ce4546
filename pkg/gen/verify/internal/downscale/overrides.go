package downscale

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
)

// The public images that stand in for a user's own.
const (
	standInGame  = "us-docker.pkg.dev/agones-images/examples/simple-game-server:0.43"
	standInOther = "registry.k8s.io/pause:3.10"
	standInUser  = 65532
)

// ParsedOverrides are the user's overrides, parsed. They remember which have matched something.
type ParsedOverrides struct {
	standIns bool
	// loaded are the images of --load, and running are those of every container that would run.
	loaded, running            []string
	images, args, env, secrets []*override
}

type override struct {
	flag, selector, value string
	used                  bool
}

// Parse checks the form of each override.
func Parse(o Overrides) (*ParsedOverrides, error) {
	var errs []error
	parse := func(flag, form string, texts []string, valid func(selector, value string) bool) (overrides []*override) {
		for _, text := range texts {
			selector, value, ok := strings.Cut(text, "=")
			if _, err := path.Match(selector, ""); err != nil || !ok || selector == "" || !valid(selector, value) {
				errs = append(errs, fmt.Errorf("%s %s: write %s", flag, selector, form))
			}
			overrides = append(overrides, &override{flag: flag, selector: selector, value: value})
		}
		return overrides
	}
	p := &ParsedOverrides{standIns: o.StandIns, loaded: o.Load}
	p.images = parse("--image", "WORKLOAD[/CONTAINER]=IMAGE or REPOSITORY=IMAGE", o.Images, func(_, image string) bool {
		return repository(image) != ""
	})
	p.args = parse("--arg", "WORKLOAD[/CONTAINER]=ARG", o.Args, func(_, _ string) bool { return true })
	p.env = parse("--env", "WORKLOAD[/CONTAINER]=NAME=VALUE", o.Env, func(_, pair string) bool {
		return strings.Index(pair, "=") > 0
	})
	p.secrets = parse("--secret", "SECRET/KEY=VALUE", o.Secrets, func(selector, _ string) bool {
		name, key, _ := strings.Cut(selector, "/")
		return name != "" && key != ""
	})
	for _, image := range o.Load {
		if repository(image) == "" {
			errs = append(errs, fmt.Errorf("--load %s: not an image name", image))
		}
	}
	return p, errors.Join(errs...)
}

// Unused names the overrides that matched nothing in any call of Apply.
func (p *ParsedOverrides) Unused() error {
	var errs []error
	for _, override := range slices.Concat(p.images, p.args, p.env, p.secrets) {
		if !override.used {
			errs = append(errs, fmt.Errorf("%s %s matches nothing that would run", override.flag, override.selector))
		}
	}
	ofChart := []string{"agones-controller", "agones-extensions", "agones-sdk"}
	for _, image := range p.loaded {
		if !hasImage(p.running, image) && !slices.Contains(ofChart, path.Base(repository(image))) {
			errs = append(errs, fmt.Errorf("--load %s: nothing would run that image; add --image WORKLOAD=%[1]s", image))
		}
	}
	return errors.Join(errs...)
}

// hasImage compares images as a node does, for which "game" is "docker.io/library/game:latest".
func hasImage(images []string, image string) bool {
	wanted, err := reference.ParseDockerRef(image)
	return err == nil && slices.ContainsFunc(images, func(other string) bool {
		named, err := reference.ParseDockerRef(other)
		return err == nil && named.String() == wanted.String()
	})
}

// repository returns an image's full name without tag or digest, or "" if it is no image name.
func repository(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return ""
	}
	return named.Name()
}

// container is one container and where it is.
type container struct {
	*corev1.Container
	workload   string
	main, game bool
}

func (o *override) selects(c container) bool {
	name := c.workload + "/" + c.Name
	if !strings.Contains(o.selector, "/") {
		if !c.main {
			return false
		}
		name = c.workload
	}
	matched, _ := path.Match(o.selector, name)
	return matched
}

// apply overrides one container and says what it changed, leaving out values, which may be secret.
func (p *ParsedOverrides) apply(c container) (changes []string) {
	image := ""
	for _, override := range p.images {
		if from := repository(override.selector); override.selects(c) || from != "" && from == repository(c.Image) {
			image, override.used = override.value, true
		}
	}
	if image == "" && p.standIns && !hasImage(p.loaded, c.Image) {
		image, changes = standIn(c), append(changes, c.Name+" is a stand-in, with no command, args or probes")
	}
	if image != "" {
		c.Image, changes = image, append(changes, "image of "+c.Name+" is "+image)
	}
	// The default for :latest is Always, which would ignore a loaded image.
	if hasImage(p.loaded, c.Image) && c.ImagePullPolicy != corev1.PullIfNotPresent {
		c.ImagePullPolicy, changes = corev1.PullIfNotPresent, append(changes, c.Name+" uses the loaded image")
	}
	var args []string
	for _, override := range p.args {
		if override.selects(c) {
			args, override.used = append(args, override.value), true
		}
	}
	if args != nil {
		c.Args, changes = args, append(changes, "args of "+c.Name+" replaced")
	}
	for _, override := range p.env {
		if override.selects(c) {
			name, value, _ := strings.Cut(override.value, "=")
			setEnv(c.Container, corev1.EnvVar{Name: name, Value: value})
			override.used, changes = true, append(changes, "env "+name+" of "+c.Name+" set")
		}
	}
	return changes
}

// OnlyStandIns reports whether a pod runs none of the user's images.
func OnlyStandIns(pod corev1.PodSpec) bool {
	return !slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), func(c corev1.Container) bool {
		return c.Image != standInGame && c.Image != standInOther
	})
}

func standIn(c container) (image string) {
	c.Command, c.Args, c.Lifecycle, c.WorkingDir = nil, nil, nil, ""
	c.LivenessProbe, c.ReadinessProbe, c.StartupProbe = nil, nil, nil
	c.ImagePullPolicy = corev1.PullIfNotPresent
	if !c.game {
		return standInOther
	}
	// The image gives its user by name, which a kubelet refuses under runAsNonRoot.
	c.SecurityContext = cmp.Or(c.SecurityContext, &corev1.SecurityContext{})
	c.SecurityContext.RunAsUser = new(int64(standInUser))
	return standInGame
}

// setEnv keeps a variable's place, as later ones may refer to it.
func setEnv(c *corev1.Container, variable corev1.EnvVar) {
	if i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == variable.Name }); i >= 0 {
		c.Env[i] = variable
		return
	}
	c.Env = append(c.Env, variable)
}

// Overrides are the user's changes for a test on kind, as typed on the command line.
//
// A SELECTOR is WORKLOAD, for its main container, or WORKLOAD/CONTAINER. Both parts may hold * and ?.
type Overrides struct {
	// StandIns replaces every container that Images does not name with a public one.
	StandIns bool
	// Load lists images to copy from the local Docker engine.
	Load []string
	// Images are SELECTOR=IMAGE or REPOSITORY=IMAGE.
	Images []string
	// Args are SELECTOR=ARG. Together they replace a container's args.
	Args []string
	// Env are SELECTOR=NAME=VALUE.
	Env []string
	// Secrets are SECRET/KEY=VALUE.
	Secrets []string
	// NodeImage replaces kind's pinned node image, and Chart the public Agones chart.
	NodeImage, Chart string
}

// Any reports whether anything is overridden.
func (o Overrides) Any() bool {
	return o.StandIns || o.NodeImage != "" || o.Chart != "" ||
		len(o.Load)+len(o.Images)+len(o.Args)+len(o.Env)+len(o.Secrets) > 0
}
