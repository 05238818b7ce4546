# The image that the generated hook Jobs run. Push it, and name it in project.hookImage.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -tags kustomize_disable_go_plugin_support -trimpath -ldflags="-s -w" -o /fleetgen ./cmd/fleetgen

# The hooks talk only to their own API server, whose CA is mounted, so they need no other file.
FROM scratch
COPY --from=build /fleetgen /fleetgen
USER 65532:65532
ENTRYPOINT ["/fleetgen"]
