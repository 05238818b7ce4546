name: verify-kind

on:
  workflow_dispatch:
  push:
    branches: [main]
    paths:
      - .github/workflows/verify-kind.yml
      - Makefile
      - go.mod
      - cmd/fleetgen/internal/cli/verify.go
      - pkg/gen/verify/**
      - pkg/gen/internal/agones/**
      - pkg/gen/internal/cluster/**
      - regions/**
      - out/**
  pull_request:
    paths:
      - .github/workflows/verify-kind.yml
      - Makefile
      - go.mod
      - cmd/fleetgen/internal/cli/verify.go
      - pkg/gen/verify/**
      - pkg/gen/internal/agones/**
      - pkg/gen/internal/cluster/**
      - regions/**
      - out/**

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
      # Go's checksum database vouches for both.
      - name: Install kind and helm
        run: |
          go install sigs.k8s.io/kind@v0.32.0
          go install helm.sh/helm/v4/cmd/helm@v4.2.0
      # The example's images do not exist, so public ones stand in.
      - name: Verify out/ on kind
        run: go run ./cmd/fleetgen verify --backend kind --stand-ins --format github --junit verify-kind.xml
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: verify-kind
          path: verify-kind.xml
