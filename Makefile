VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
GOLANGCI_LINT ?= .tools/lint/bin/golangci-lint
GOLANGCI_LINT_VERSION := 2.12.2

GOOS := $(shell go env GOOS)
GOARCH := $(shell go env GOARCH)
BINARY := bin/runnel$(shell go env GOEXE)
RELEASE := runnel-$(VERSION)-$(GOOS)-$(GOARCH)
VSIX := dist/$(RELEASE).vsix
VSIX_TARGET := $(subst windows,win32,$(GOOS))-$(subst amd64,x64,$(GOARCH))
# An extension's version must be x.y.z. For any other, the one in package.json stands.
VSIX_VERSION := $(shell echo '$(VERSION)' | sed -n 's/^v\{0,1\}\([0-9]*\.[0-9]*\.[0-9]*\)$$/\1 --no-update-package-json/p')
EXTENSION := vscode-extension

# Go caches packages by their flags, so one set for every command, the linter's too, compiles each package once.
export GOFLAGS := -trimpath $(shell go env GOFLAGS)
# `make lint` runs vet.
TEST := go test -vet=off -timeout 30m $(TEST_FLAGS)

.PHONY: build demo tools test test-race test-real test-engines test-editors lint bench corpus install vsix dist

build:
	go build -ldflags "-s -w -X main.version=$(VERSION)" -o $(BINARY) ./cmd/runnel

demo: build
	rm -rf bin/demo
	$(BINARY) init bin/demo
	$(BINARY) lsp check --project-dir bin/demo
	$(BINARY) build --project-dir bin/demo
	$(BINARY) lineage member_activity.total_fines --project-dir bin/demo

test:
	$(TEST) ./...

# The detector itself allocates, so counts of allocations are left to `make test`.
test-race:
	$(TEST) -race -skip Allocations ./incremental ./lsp ./lsp/live ./runner ./runner/schedule ./runner/job

test-real: test-engines test-editors

# All of `make test`, and what it skips for want of a server or of dbt. TEST_FLAGS=-short spares Trino the long cases.
test-engines:
	.ci/real/all $(TEST) ./...

test-editors: vsix
	RUNNEL_NVIM=nvim RUNNEL="$(CURDIR)/$(BINARY)" .ci/real/editors $(TEST) -run Neovim ./lsp/endtoend
	VSIX="$(CURDIR)/$(VSIX)" RUNNEL="$(CURDIR)/$(BINARY)" .ci/real/editors npm --prefix $(EXTENSION) run e2e

lint: $(GOLANGCI_LINT) $(EXTENSION)/node_modules
	$(GOLANGCI_LINT) run ./... ./testdata/projects
	npm --prefix $(EXTENSION) run lint

# Installs what the other targets would install as they go, and sees that each server starts.
tools: $(GOLANGCI_LINT) $(EXTENSION)/node_modules
	.ci/real/editors .ci/real/all true

.tools/lint/bin/golangci-lint:
	micromamba create -q -y -p "$(CURDIR)/.tools/lint" -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) >/dev/null

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json
	npm --prefix $(EXTENSION) ci
	touch $@

# make bench DBT=dbt SQB=sqb PYTHON=python3 PROJECT=../shop SUITES="cold typing"
bench: build
	go run ./cmd/bench -runnel $(BINARY) -dbt "$(DBT)" -dbt2 "$(DBT2)" -sqb "$(SQB)" -python "$(PYTHON)" \
		$(if $(PROJECT),-project "$(PROJECT)") $(BENCH_FLAGS) $(SUITES)

# make corpus FOLDER=../projects CORPUS_FLAGS="-plant 10"
corpus:
	go run ./cmd/corpus $(CORPUS_FLAGS) "$(FOLDER)"

install: build
	mkdir -p "$(PREFIX)/bin"
	install $(BINARY) "$(PREFIX)/bin/"

vsix: build $(EXTENSION)/node_modules
	mkdir -p dist $(EXTENSION)/bin
	cp $(BINARY) $(EXTENSION)/bin/
	npm --prefix $(EXTENSION) run package -- $(VSIX_VERSION) --target $(VSIX_TARGET) -o ../$(VSIX)

dist: vsix
	mkdir -p dist/$(RELEASE)
	cp -R $(BINARY) README.md CHANGELOG.md LICENSE docs dist/$(RELEASE)/
	tar -C dist -czf dist/$(RELEASE).tar.gz $(RELEASE)
	rm -r dist/$(RELEASE)
