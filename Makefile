FLEETGEN := go run ./cmd/fleetgen
TOOLS := tools/with-tools
# The sample studio's images do not exist, so kind runs stand-ins for them.
VERIFY_FLAGS ?= --stand-ins

DOWNLOADED_CRDS := $(CURDIR)/.tools/crds
# Tests run in their own folders, so the path has to be absolute.
override CRD_DIR := $(abspath $(or $(CRD_DIR),$(DOWNLOADED_CRDS)))
export CRD_DIR

.PHONY: crds build hook-image test test-apply test-controllers test-containers verify-kind generate check docs lint bench snapshot

# fleetgen runs no Kustomize plugin, and without support for them the linker can drop far more code.
build: ## Build bin/fleetgen.
	go build -tags kustomize_disable_go_plugin_support -o bin/fleetgen ./cmd/fleetgen

# REPO and TAG reach the shell as variables, so that any text in them stays text.
hook-image: export REPO := $(REPO)
hook-image: export TAG := $(or $(TAG),$(shell git describe --tags --always 2>/dev/null),dev)
hook-image: ## Push the hook image to REPO, for amd64 and arm64, and print the hookImage line.
	@go -C tools/hook-image run . -repo "$$REPO" -tag "$$TAG"

test: ## Run the tests that need only Go.
	go test ./...

test-apply: crds ## Run the tests that need a real API server or stock tools, and apply out/.
	$(TOOLS) go test -tags integration -timeout 30m ./...
	go -C tools/hook-image test -timeout 30m ./...
	$(TOOLS) $(FLEETGEN) verify --backend apiserver --crds "$(CRD_DIR)"

# RUN picks scenarios by a regular expression, and PARALLEL is how many run at once.
RUN ?= .
PARALLEL ?= 10
test-controllers: build crds ## Run releases under the real Agones and Argo CD. Needs CONTROLLERS_DIR and redis-server.
	CONTROLLERS_DIR="$(abspath $(CONTROLLERS_DIR))" PATH="$(CURDIR)/bin:$$PATH" $(TOOLS) go test -tags controllers \
		-v -count 1 -timeout 40m -parallel $(PARALLEL) -run '$(value RUN)' ./pkg/gen/internal/testing/controllertest

# Each package starts a node of its own, so they run one after the other.
test-containers: build crds ## Run releases and verify on a real kubelet. Needs root, CONTROLLERS_DIR and containerd.
	CGO_ENABLED=0 go build -tags containers -o bin/test-game ./pkg/gen/internal/testing/containertest/game
	go -C tools/hook-image build -tags containers -o "$(CURDIR)/bin/" . ./registry
	CONTROLLERS_DIR="$(abspath $(CONTROLLERS_DIR))" PATH="$(CURDIR)/bin:$$PATH" $(TOOLS) go test -tags containers \
		-v -count 1 -timeout 30m -p 1 -parallel 3 -run '$(value RUN)' \
		./pkg/gen/verify/internal/kind ./pkg/gen/internal/testing/containertest/...

crds: ## Download the upstream CRDs at their pinned checksums, unless CRD_DIR names a folder of them.
	$(if $(filter $(DOWNLOADED_CRDS),$(CRD_DIR)),go run ./pkg/gen/internal/cluster/apiserver/fetchcrds "$(CRD_DIR)")

verify-kind: ## Run out/ on a kind cluster. Needs Docker, kind and helm.
	$(FLEETGEN) verify --backend kind $(VERIFY_FLAGS)

generate: ## Regenerate out/ from regions/.
	$(FLEETGEN) generate

check: ## Fail if out/ has drifted.
	$(FLEETGEN) check

docs: ## Regenerate the command, schema and rule references.
	go test ./cmd/fleetgen/internal/cli -run TestReferences -update

lint: ## Lint the Go, the CUE and the workflows.
	go vet -tags integration,controllers,containers ./...
	$(TOOLS) golangci-lint run ./...
	$(TOOLS) sh -c "cd tools/hook-image && golangci-lint run ./..."
	$(TOOLS) cue vet ./schema ./regions
	$(TOOLS) cue fmt --check ./schema ./regions
	$(TOOLS) actionlint

# BENCH_FLAGS=-growth=false measures only the comparison with the peers.
bench: build crds ## Measure fleetgen beside its peers. Needs python3 with PyYAML.
	GOBIN="$(CURDIR)/.tools/bin" go install github.com/google/go-jsonnet/cmd/jsonnet@v0.22.0
	GOBIN="$(CURDIR)/.tools/bin" go install github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0
	PATH="$(CURDIR)/bin:$$PATH" $(TOOLS) go run ./tools/bench -crds "$(CRD_DIR)" $(BENCH_FLAGS)

snapshot: ## Build release archives into dist/. Needs GoReleaser 2.
	goreleaser release --snapshot --clean
